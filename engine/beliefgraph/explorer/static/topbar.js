// The bar at the top: the namespace, the layer and the views.

import { fill, h } from "./dom.js";
import { account, brand } from "./frame.js";
import { showShortcuts } from "./keyboard.js";
import { go, href } from "./route.js";
import { HERE, PLACE } from "./selections.js";
import { layerName, number } from "./words.js";

const OVERVIEW = `query($namespace: String!, ${PLACE}) {
  scopes(namespace: $namespace, first: 1000) { nodes { agent user thread } }
  approvals: pendingApprovals(${HERE}, first: 0) { totalCount }
  conflicts(${HERE}, open: true, first: 0) { totalCount }
}`;
const ALL_LAYERS = ["{}", "All layers"];
const NO_LAYER = { layer: null, agent: null, user: null, thread: null };

/** Sets a menu's options, unless they are the same, since that would close it in the reader's hand. */
function offer(select, options, chosen) {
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

function layerOption({ agent = null, user = null, thread = null }) {
  const name = layerName({ agent, user, thread });
  return [JSON.stringify(name ? { agent, user, thread } : { layer: "space" }), name || "Space only"];
}

export function topbar(me, tabs, status) {
  let tab = "beliefs";
  const namespace = h("select", {
    "aria-label": "Namespace",
    onchange: () => go(href(tab, { ...NO_LAYER, ns: namespace.value, at: null })),
  });
  const layer = h("select", {
    "aria-label": "Layer",
    onchange: () => go(href(tab, { ...NO_LAYER, ...JSON.parse(layer.value) })),
  });
  const links = Object.entries(tabs).map(([name, title]) => ({ name, link: h("a", title, h("span.tally")) }));
  const toConsole = h("a", "GraphQL console");
  const element = h(
    "header.topbar",
    brand(),
    h("div.where", namespace, layer),
    h(
      "nav",
      { "aria-label": "Views" },
      links.map(({ link }) => link),
    ),
    status,
    account(me, toConsole, h("button", { onclick: showShortcuts }, "Keyboard shortcuts")),
  );

  /** Marks the view that the page belongs to. */
  function mark(current) {
    tab = current;
    for (const { name, link } of links) link.ariaCurrent = name === tab ? "page" : null;
  }

  async function show(place) {
    const names = new Set(
      [...place.namespaces.map(({ name }) => name), place.scope.namespace].filter(Boolean),
    );
    offer(
      namespace,
      [...names].map((name) => [name, name]),
      place.scope.namespace,
    );
    namespace.hidden = layer.hidden = names.size === 0;
    for (const { name, link } of links) link.href = href(name);
    toConsole.href = `graphql${href("schema")}`;
    if (!place.scope.namespace) return;

    const data = await place.ask(OVERVIEW);
    const chosen = place.layers ? ALL_LAYERS : layerOption(place.scope);
    const options = new Map([
      ...(me.agent || me.user ? [] : [ALL_LAYERS]),
      ...data.scopes.nodes.map(layerOption),
      chosen,
    ]);
    offer(layer, [...options], chosen[0]);
    for (const { name, link } of links)
      fill(link.lastChild, data[name]?.totalCount > 0 && number(data[name].totalCount));
  }

  return { element, show, mark };
}
