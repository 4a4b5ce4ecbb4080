// Turns a subgraph of the API into what is drawn: links that lead away from one root, folded to a readable size.

// These repeat a path through a warrant or a conflict, which is drawn.
const MIRRORS = ["DERIVED_FROM", "DEFEATED_BY", "SUPERSEDES", "CITES"];
// In Neo4j these point at the dependant. All others point at what it rests on.
const TOWARD_DEPENDANT = ["WARRANTS", "SUPPORTS", "CONTRADICTS"];
const AT_FIRST = 40;
export const AT_A_TIME = 24;

export const isJunction = (node) => node.kind === "WARRANT" || node.kind === "CONFLICT";

/** Nodes by id, each with its `links` to the nodes one step further from the root. */
export function connect({ nodes, edges }, forward) {
  const [root] = nodes;
  const starts = (kind) => new Set(edges.filter((edge) => edge.kind === kind).map((edge) => edge.source));
  // A warrant that only cites evidence adds nothing to that evidence's own edge.
  const citing = starts("CITES");
  const extracted = starts("EXTRACTED_FROM");
  const kept = nodes.filter((node) => node === root || node.warrant?.method || !citing.has(node.id));
  const graph = new Map(kept.map((node) => [node.id, { ...node, links: [] }]));
  const members = new Map();

  for (const { source, target, kind } of edges) {
    const [start, end] = [graph.get(source), graph.get(target)];
    if (!start || !end || MIRRORS.includes(kind) || (start.belief && end.belief)) continue;
    if (kind === "FROM" && extracted.has(source)) continue;
    if (kind === "INVOLVES") {
      members.set(start, [...(members.get(start) ?? []), end]);
      end.links.push({ to: start, kind });
      continue;
    }
    // An outcome is drawn after its action, whichever way the graph runs.
    const reversed =
      kind === "RESULT_OF" ? start.id !== root.id : TOWARD_DEPENDANT.includes(kind) !== forward;
    const [from, to] = reversed ? [end, start] : [start, end];
    from.links.push({ to, kind });
  }

  // A conflict leads from the member that is met first to the others.
  const reached = new Map([[graph.get(root.id), null]]);
  for (const [node, parent] of reached) {
    for (const member of members.get(node) ?? []) {
      if (member === parent) continue;
      member.links = member.links.filter((link) => link.to !== node);
      node.links.push({ to: member, kind: "INVOLVES" });
    }
    for (const { to } of node.links) if (!reached.has(to)) reached.set(to, node);
  }
  return new Map([...reached.keys()].map((node) => [node.id, node]));
}

/** The nodes to draw: the nearest ones, and those that the reader unfolded. `opened` is id to how many links. */
export function unfold(graph, opened) {
  const [root] = graph.values();
  const shown = new Set([root]);
  // A junction or a piece of evidence means little without what is behind it.
  function open(node, most) {
    for (const { to } of node.links.slice(0, most)) {
      if (shown.has(to)) continue;
      shown.add(to);
      if (isJunction(to) || ["EVIDENCE", "OBSERVATION"].includes(to.kind)) open(to, AT_A_TIME);
    }
  }
  for (const node of shown) if (shown.size < AT_FIRST) open(node, AT_A_TIME);
  for (const node of shown) open(node, opened.get(node.id) ?? 0);
  return [...shown];
}
