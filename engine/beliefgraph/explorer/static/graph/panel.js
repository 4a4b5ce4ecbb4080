// The graph with its controls: select, trace, expand, find and move by keyboard.

import { fill, h, svg } from "../dom.js";
import { badge, sourceLink, stored } from "../parts.js";
import { go, href, recordHref } from "../route.js";
import { count, kindName, number, plain, standing } from "../words.js";
import { layOut } from "./layout.js";
import { AT_A_TIME, connect, unfold } from "./model.js";
import { drawNode, drawRoute, legend, sizeOf } from "./shapes.js";
import { Viewport } from "./viewport.js";

const READABLE = 0.78;
const [LEAST_HEIGHT, MOST_OF_WINDOW] = [150, 0.5];

const address = (node) => (node.source ? href("source", { name: node.source.name }) : recordHref(node.id));

/** Everything that leads to the node, and everything that it leads to. */
function trace(node, routes) {
  const reach = (near, far) => {
    const onward = Map.groupBy(routes, (route) => route[near]);
    const found = new Set([node]);
    for (const at of found) for (const route of onward.get(at) ?? []) found.add(route[far]);
    return found;
  };
  const [before, after] = [reach("to", "from"), reach("from", "to")];
  return {
    nodes: new Set([...before, ...after]),
    routes: new Set(routes.filter((route) => before.has(route.to) || after.has(route.from))),
  };
}

export function graphPanel(...controls) {
  let graph, layout, selected, direction, drawn, controlsOf;
  // Until the reader moves the drawing, it is fitted again whenever it changes.
  let moved = false;
  const opened = new Map();
  const drawing = svg("g");
  const frame = svg(
    "svg.frame",
    {
      tabindex: 0,
      role: "group",
      "aria-label": "Graph. Arrow keys move between nodes.",
      onclick,
      ondblclick,
      onkeydown,
    },
    drawing,
  );
  const viewport = new Viewport(frame, drawing);
  const tally = h("span.muted");
  const all = h("button", { onclick: toggleAll });
  const enlarger = h("button", { onclick: enlarge }, "Enlarge");
  const finder = h("input", {
    type: "search",
    placeholder: "Find in graph",
    "aria-label": "Find in graph",
    onkeydown: find,
  });
  const footer = h("div.graph-footer");
  const tool = (label, sign, onclick) =>
    h("button.step", { "aria-label": label, title: label, onclick }, sign);
  const element = h(
    "section.card.graph",
    h(
      "div.graph-tools",
      controls,
      tally,
      all,
      finder,
      h(
        "div.joined",
        tool("Zoom out", "−", () => zoom(0.8)),
        tool("Zoom in", "+", () => zoom(1.25)),
        h("button", { onclick: fitAll }, "Fit"),
        enlarger,
      ),
    ),
    frame,
    footer,
  );
  frame.addEventListener("wheel", (event) => (moved ||= event.defaultPrevented));
  element.addEventListener(
    "keydown",
    ({ key }) => key === "Escape" && element.matches(".enlarged") && enlarge(),
  );
  new ResizeObserver(() => layout && !moved && fitReadably()).observe(frame);

  const boxOf = (id) => layout.boxes.get(graph.get(id));
  const nodeAt = (event) => graph.get(event.target.closest(".node")?.dataset.id);

  /** How many nodes are folded away behind this one. */
  function folded(node) {
    const behind = new Set([node]);
    for (const { links } of behind) for (const { to } of links) if (!layout.boxes.has(to)) behind.add(to);
    return behind.size - 1;
  }

  function fitReadably() {
    const [root] = layout.boxes.values();
    viewport.fit(layout.bounds, READABLE, root.y);
  }

  function fitAll() {
    moved = true;
    viewport.fit(layout.bounds);
  }

  function zoom(factor) {
    moved = true;
    viewport.zoom(factor);
  }

  function enlarge() {
    moved = false;
    fill(enlarger, element.classList.toggle("enlarged") ? "Shrink" : "Enlarge");
  }

  /** Lays the graph out again, with the node `anchor` staying where it is on the screen. */
  function redraw(anchor) {
    const was = layout && [...layout.boxes.values()].find((box) => box.node.id === anchor);
    const focused = frame.contains(document.activeElement);
    const nodes = unfold(graph, opened);
    layout = layOut(nodes, sizeOf);
    for (const route of layout.routes) route.element = drawRoute(route);
    for (const box of layout.boxes.values()) box.element = drawNode(box, folded(box.node));
    fill(
      drawing,
      svg(
        "g",
        layout.routes.map((route) => route.element),
      ),
      svg(
        "g",
        [...layout.boxes.values()].map((box) => box.element),
      ),
    );

    const whole = nodes.length === graph.size;
    fill(
      tally,
      whole ? count(graph.size, "node") : `${number(nodes.length)} of ${count(graph.size, "node")}`,
    );
    fill(all, whole ? "Fold" : "Show all").hidden = whole && !opened.size;
    const { width, height } = layout.bounds;
    const needed = height * Math.max(READABLE, Math.min(viewport.size.width / width, 1)) + 56;
    frame.style.height = `${Math.max(LEAST_HEIGHT, Math.min(needed, innerHeight * MOST_OF_WINDOW))}px`;
    const now = boxOf(anchor);
    if (moved && was && now) viewport.pan((was.x - now.x) * viewport.scale, (was.y - now.y) * viewport.scale);
    else fitReadably();
    select(selected);
    if (focused) (boxOf(selected)?.element ?? frame).focus({ preventScroll: true });
  }

  function expand(node) {
    if (!folded(node)) return;
    opened.set(node.id, node.links.findIndex((link) => !layout.boxes.has(link.to)) + AT_A_TIME);
    moved = true;
    redraw(node.id);
  }

  function openAll() {
    for (const id of graph.keys()) opened.set(id, Infinity);
  }

  function toggleAll() {
    if (layout.boxes.size < graph.size) openAll();
    else opened.clear();
    moved = false;
    redraw();
  }

  function select(id) {
    const node = boxOf(id)?.node;
    selected = node?.id;
    const path = node && trace(node, layout.routes);
    frame.classList.toggle("tracing", Boolean(node));
    for (const route of layout.routes)
      route.element.classList.toggle("traced", Boolean(path?.routes.has(route)));
    for (const box of layout.boxes.values()) {
      box.element.classList.toggle("traced", Boolean(path?.nodes.has(box.node)));
      box.element.classList.toggle("selected", box.node === node);
    }
    fill(
      footer,
      node
        ? inspector(node)
        : h(
            "div.legend",
            legend([...layout.boxes.keys()]),
            h("span.hint", "Click to trace · double-click to open · drag to pan"),
          ),
    );
  }

  function inspector(node) {
    const quality = (node.evidence ?? node.warrant)?.quality;
    return h(
      "div.inspector",
      h("span.muted", kindName(node.kind)),
      badge(standing(node)),
      h("span.said", stored(node.warrant?.method ?? node.label)),
      quality && h("span.muted", plain(quality)),
      node.evidence && sourceLink(node.evidence.source),
      folded(node) > 0 && h("button", { onclick: () => expand(node) }, "Expand"),
      controlsOf(node),
      h("a.button", { href: address(node) }, "Open"),
    );
  }

  function visit(box) {
    moved = true;
    select(box.node.id);
    viewport.reveal(box);
  }

  function find(event) {
    const sought = finder.value.trim().toLowerCase();
    if (event.key !== "Enter" || !sought) return;
    const found = [...graph.values()].filter((node) =>
      `${node.id} ${node.label}`.toLowerCase().includes(sought),
    );
    if (!found.length)
      return fill(footer, h("div.inspector.muted", "No node in this graph has those words."));
    const next = found[(found.findIndex((node) => node.id === selected) + 1) % found.length];
    if (!layout.boxes.has(next)) {
      openAll();
      redraw();
    }
    visit(layout.boxes.get(next));
  }

  function onclick(event) {
    if (viewport.dragged) return void (moved = true);
    const node = nodeAt(event);
    if (event.target.closest(".fold")) expand(node);
    else if (node) visit(layout.boxes.get(node));
    else select(null);
  }

  function ondblclick(event) {
    if (nodeAt(event)) go(address(nodeAt(event)));
  }

  function neighbour(box, key) {
    if (key === "ArrowRight")
      return layout.boxes.get(layout.routes.find((route) => route.from === box.node)?.to);
    if (key === "ArrowLeft")
      return layout.boxes.get(layout.routes.find((route) => route.to === box.node)?.from);
    const column = box.column.filter((other) => other.node);
    return column[column.indexOf(box) + (key === "ArrowDown" ? 1 : -1)];
  }

  function onkeydown(event) {
    const box = boxOf(selected);
    const arrow = () => {
      const next = (box ? neighbour(box, event.key) : layout.boxes.values().next().value) ?? box;
      visit(next);
      next.element.focus({ preventScroll: true });
    };
    const act = event.key.startsWith("Arrow")
      ? arrow
      : {
          Enter: () => box && go(address(box.node)),
          e: () => box && expand(box.node),
          Escape: box && (() => select(null)),
          "+": () => zoom(1.25),
          "=": () => zoom(1.25),
          "-": () => zoom(0.8),
          0: fitAll,
        }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  /** `forward` draws what rests on the first node, and not what it rests on. */
  function show(subgraph, forward, controls) {
    controlsOf = controls;
    if (forward !== direction) {
      [direction, moved, selected] = [forward, false, null];
      opened.clear();
    }
    // Most commits don't touch this graph, and drawing it again would disturb a reader who is in it.
    const given = JSON.stringify([subgraph, forward]);
    if (given === drawn) return;
    drawn = given;
    graph = connect(subgraph, forward);
    redraw(selected ?? subgraph.nodes[0].id);
  }

  return { element, show };
}
