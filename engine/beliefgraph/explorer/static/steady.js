// Keeps the reader's place while the page is drawn again: under the pointer, in the focus and on Back.

const CONTROLS = "a, button, summary, [tabindex]";
// A touch's click comes a little after its release.
const CLICK_MILLISECONDS = 60;

let pressed;

/** Resolves once no control is held down. Replacing one then would swallow the click. */
export const released = () => pressed;

addEventListener("pointerdown", ({ target, button }) => {
  if (button !== 0 || !target.closest("main :is(a, button, summary, .track)")) return;
  pressed = new Promise((resolve) => {
    const ended = new AbortController();
    function end() {
      ended.abort();
      setTimeout(resolve, CLICK_MILLISECONDS);
    }
    for (const name of ["pointerup", "pointercancel", "contextmenu"])
      addEventListener(name, end, { signal: ended.signal });
  });
});

/** What makes a control the same one. Two buttons that both say Approve belong to different records. */
const identity = (control) =>
  JSON.stringify([
    control.closest("[data-id]")?.dataset.id,
    control.closest("section")?.querySelector("h1, h2")?.firstChild?.textContent,
    control.getAttribute("href"),
    control.textContent,
  ]);

export function steady(main) {
  const left = new Map();
  let focused, returning;

  function refocus() {
    if (!focused || focused.element.isConnected || document.activeElement !== document.body) return;
    const same = [...main.querySelectorAll(CONTROLS)].find((other) => identity(other) === focused.identity);
    (same ?? main).focus({ preventScroll: true });
  }

  history.scrollRestoration = "manual";
  main.addEventListener("focusin", ({ target }) => {
    if (target !== main) focused = { element: target, identity: identity(target) };
  });
  new MutationObserver(refocus).observe(document.body, { childList: true, subtree: true });
  addEventListener("hashchange", ({ oldURL, newURL }) => {
    left.set(oldURL, { top: scrollY, focused });
    returning = left.get(newURL);
  });

  /** Call it once a view is drawn. */
  return function restore() {
    if (!returning) return;
    scrollTo(0, returning.top);
    if (returning.focused && !returning.focused.element.isConnected) {
      focused = returning.focused;
      document.activeElement.blur();
      refocus();
    }
    returning = null;
  };
}
