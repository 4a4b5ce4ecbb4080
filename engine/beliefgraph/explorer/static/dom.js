// Builds elements. A string child is always a text node, so stored text can never become markup.

function build(create, selector, children) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** `h("a.quiet", { href }, "text")`. Children may be nested in arrays, and false or null is skipped. */
export const h = (selector, ...children) => build((tag) => document.createElement(tag), selector, children);

export const svg = (selector, ...children) =>
  build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, children);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function debounced(milliseconds, act) {
  let timer;
  return (...given) => {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds, ...given);
  };
}

/** Shows a value in a control, unless the person is in the middle of changing it. */
export function reflect(control, value) {
  if (document.activeElement !== control) control.value = value ?? "";
}

/** Sets a menu's options, unless they are the same, since that would close it in the reader's hand. */
export function offer(select, options, chosen) {
  const signature = JSON.stringify(options);
  if (select.dataset.options !== signature) {
    fill(
      select,
      options.map(([value, label]) => h("option", { value }, label)),
    );
  }
  select.dataset.options = signature;
  select.value = chosen;
}
