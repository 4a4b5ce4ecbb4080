// Keys that work on every view.

import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { switchTheme } from "./frame.js";

const SHORTCUTS = [
  ["1 to 9, and 0", "Go to a view"],
  ["/", "Search"],
  ["j and k", "Next and previous record"],
  ["[ and ]", "One commit earlier or later"],
  ["n", "Return to now"],
  ["t", "Switch light and dark"],
  ["Arrows", "In a graph, move between nodes"],
  ["Enter and e", "In a graph, open or expand the node"],
  ["+, - and 0", "In a graph, zoom in, zoom out and fit"],
  ["?", "Show this list"],
];

export function showShortcuts() {
  const entries = SHORTCUTS.map(([keys, effect]) => [h("dt", h("kbd", keys)), h("dd", effect)]);
  openDialog("Keyboard shortcuts", h("dl.facts", entries));
}

function moveFocus(by) {
  const links = [...document.querySelectorAll("main a.record")].filter((link) => link.checkVisibility());
  links[Math.max(0, Math.min(links.indexOf(document.activeElement) + by, links.length - 1))]?.focus();
}

export function listenForKeys(time) {
  const actions = {
    "/": () => document.querySelector("main input[type=search]")?.focus(),
    j: () => moveFocus(1),
    k: () => moveFocus(-1),
    "[": () => time.step(-1),
    "]": () => time.step(1),
    n: time.toNow,
    t: switchTheme,
    "?": showShortcuts,
  };
  addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type=range], [type=checkbox]), select, textarea");
    if (typing && event.key === "Escape" && !event.target.value) event.target.blur();
    if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
    const tab =
      /^\d$/.test(event.key) && document.querySelectorAll(".topbar nav a")[(Number(event.key) || 10) - 1];
    if (!tab && !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    if (tab) tab.click();
    else actions[event.key]();
  });
}
