// A transcript's log and its turns as places: finding one by its address, and naming its events.

import { Refusal } from "../api.js";
import { h } from "../dom.js";
import { stored } from "../parts.js";
import { EVERY_LAYER } from "../place.js";
import { href, NO_LAYER } from "../route.js";
import { LAYER } from "../selections.js";
import { plain } from "../words.js";

export const LOG = `id source turns eventCount recordedAt replacedSeq ${LAYER}`;
export const EVENT = "event { transcriptId turn kind tool command paths }";
const ONE = `query($scope: Scope!, $layers: [LayerChoice!], $asOf: AsOf, $log: ID!) {
  transcripts(scope: $scope, layers: $layers, asOf: $asOf, ids: [$log]) { nodes { ${LOG} } }
}`;

export async function namedLog(place) {
  const { log } = place.params;
  const [found] = (await place.ask(ONE, { log, layers: EVERY_LAYER })).transcripts.nodes;
  if (!found) throw new Refusal("There is no such transcript here.", "NOT_FOUND");
  return found;
}

export const turnOf = ({ params }, { turns }) =>
  Math.max(1, Math.min(Math.trunc(params.turn) || turns, turns));

/** The place inside a log, after `turn` if one is given. A replaced log is read as it was until then. */
export function inside(place, { scope, replacedSeq }, turn) {
  const asOf = { seq: replacedSeq ? replacedSeq - 1 : place.seq, turn };
  const ask = (query, variables) => place.ask(query, { scope, layers: null, asOf, ...variables });
  return { ...place, scope, layers: null, past: true, ask };
}

export const turnHref = (log, turn) => href("transcripts", { ...NO_LAYER, log, turn });

export function eventLink({ transcriptId, turn, kind, tool, command, paths }) {
  const what = command || [tool, ...paths].filter(Boolean).join(" ");
  return [
    h("a", { href: turnHref(transcriptId, turn) }, `turn ${turn}`),
    ", by ",
    what ? h("code", stored(what)) : `the ${plain(kind)}`,
  ];
}
