// The bar at the top: the namespace, the layer and the views.

import { fill, h, offer } from "./dom.js";
import { account, brand } from "./frame.js";
import { showShortcuts } from "./keyboard.js";
import { paged } from "./pages.js";
import { EVERY_LAYER } from "./place.js";
import { go, href, NO_LAYER } from "./route.js";
import { HERE, PAGE, PAGED, PAGING, PLACE } from "./selections.js";
import { layerName, number } from "./words.js";

const EVERYWHERE = "scope: $scope, layers: $every, asOf: $asOf";
const TALLIES = `query(${PLACE}, $every: [LayerChoice!]) {
  inbox(${EVERYWHERE}, first: 0) { totalCount }
  approvals: pendingApprovals(${EVERYWHERE}, first: 0) { totalCount }
  decisions(${HERE}, filter: { undermined: true, acknowledged: false }, first: 0) { totalCount }
  conflicts(${HERE}, open: true, kinds: [RECORDED, RIVAL_VALUES, SPLIT_VOTE, SUSPECTED], first: 0) { totalCount }
}`;
const LAYERS = `query($namespace: String!, ${PAGING}) {
  page: scopes(namespace: $namespace, ${PAGED}) { ${PAGE} nodes { agent user thread } }
}`;
const MORE_LAYERS = ["more", "More layers…"];
const ALL_LAYERS = ["{}", "All layers"];

function layerOption({ agent = null, user = null, thread = null }) {
  const name = layerName({ agent, user, thread });
  return [JSON.stringify(name ? { agent, user, thread } : { layer: "space" }), name || "Space only"];
}

export function topbar(me, tabs, status) {
  let tab = "inbox";
  let layers;
  const namespace = h("select", {
    "aria-label": "Namespace",
    onchange: () => go(href(tab, { ...NO_LAYER, ns: namespace.value, at: null })),
  });
  const layer = h("select", {
    "aria-label": "Layer",
    onchange() {
      if (layer.value === MORE_LAYERS[0]) return layers.grow();
      go(href(tab, { ...NO_LAYER, ...JSON.parse(layer.value) }));
    },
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

    layer.disabled = place.across;
    layer.title = place.across ? "This view covers every layer." : "";
    const [data, page] = await Promise.all([
      place.ask(TALLIES, { every: EVERY_LAYER }),
      paged(place, LAYERS, {}, 1000),
    ]);
    layers = page;
    const chosen = place.layers ? ALL_LAYERS : layerOption(place.scope);
    const options = new Map([
      ALL_LAYERS,
      ...page.nodes.map(layerOption),
      chosen,
      ...(page.pageInfo.hasNextPage ? [MORE_LAYERS] : []),
    ]);
    offer(layer, [...options], chosen[0]);
    for (const { name, link } of links)
      fill(link.lastChild, data[name]?.totalCount > 0 && number(data[name].totalCount));
  }

  return { element, show, mark };
}
