// A belief's page: why it stands as it does, its evidence on both sides, and what it holds up.

import { h } from "../dom.js";
import {
  badge,
  beliefRow,
  bothSides,
  decisionRow,
  facts,
  link,
  listed,
  meta,
  meter,
  row,
  section,
  when,
} from "../parts.js";
import { href } from "../route.js";
import { BELIEF, DECISION, EVIDENCE, HERE, LAYER, PLACE } from "../selections.js";
import { capital, count, layerName, marks, percent, plain, standings } from "../words.js";
import { supposeHref } from "./supposing.js";
import { explain } from "./why.js";

export const WARRANT =
  "id quality label valid withdrawn evidence { id } requires { id text truth } unless { id text truth }";
const ONE = `query(${PLACE}, $id: ID!) {
  belief(${HERE}, id: $id) {
    ${BELIEF} ${LAYER} name type subject predicate value lifecycle sensitivity actor recordedAt
    confidence evidenceCount calibrated
    evidence(first: 200) { totalCount nodes { ${EVIDENCE} } }
    warrants(first: 300) { nodes { ${WARRANT} } }
    conflicts(first: 20) { totalCount nodes { id kind open withdrawn description } }
    dependants(first: 20) { totalCount nodes { ${BELIEF} } }
  }
  decisions(${HERE}, filter: { reliesOn: $id }, first: 20, newestFirst: true) { totalCount nodes { ${DECISION} } }
}`;

export function warrantRow(warrant) {
  const named = (lead, beliefs) =>
    beliefs.length > 0 && [
      h("p.reason", lead),
      h(
        "ul.named",
        beliefs.map(({ id, text, truth }) => h("li", badge(truth), " ", link(id, text))),
      ),
    ];
  return row(
    standings.warrant(warrant),
    meta(plain(warrant.quality), warrant.label && h("bdi", warrant.label)),
    named("Requires", warrant.requires),
    named("Unless", warrant.unless),
  );
}

const conflictRow = (conflict) =>
  row(standings.conflict(conflict), link(conflict.id, conflict.description ?? capital(plain(conflict.kind))));

const reinstating = (place, id) =>
  place.me.role === "OWNER" ? href("what-if", { id, at: null }) : supposeHref({ holds: [id] });

export async function belief(place, node, unfolded) {
  const { id } = node;
  const [{ belief, decisions }, why] = await Promise.all([
    place.ask(ONE, { id }),
    explain(place, [{ id }], unfolded),
  ]);
  const warrants = belief.warrants.nodes.filter((warrant) => !warrant.evidence);
  const sureness = `${percent(belief.confidence)}, ${belief.calibrated ? "calibrated" : "not calibrated"}`;
  return {
    title: belief.text,
    marks: marks(belief),
    summary: meta(
      h("code", belief.name ?? id),
      belief.type,
      when(belief.recordedAt),
      layerName(belief.scope),
    ),
    controls: h(
      "a.button",
      { href: belief.truth === "RETRACTED" ? reinstating(place, id) : supposeHref({ fails: [id] }) },
      belief.truth === "RETRACTED" ? "What if it is reinstated?" : "What if it is wrong?",
    ),
    main: [
      section(belief.holds ? "Why it holds" : "Why it doesn't hold", null, why),
      belief.evidence.totalCount > 0 && h("section.card", bothSides(belief.evidence)),
      warrants.length > 0 && section("Warrants", warrants.length, h("ul.rows", warrants.map(warrantRow))),
      listed("Decisions that relied on it", decisions, decisionRow),
      listed("Beliefs that name it in a warrant", belief.dependants, beliefRow),
    ],
    aside: [
      section(
        "Standing",
        null,
        facts({
          Confidence: [meter(belief.confidence, sureness), " ", sureness],
          "Direct evidence": belief.evidenceCount ? count(belief.evidenceCount, "independent group") : "none",
          Axes: [belief.truth, belief.freshness, belief.security, belief.retrieval].map(badge),
          Lifecycle: plain(belief.lifecycle),
          Subject: belief.subject,
          Predicate: belief.predicate,
          Value: belief.value,
          Sensitivity: plain(belief.sensitivity),
          "Written by": belief.actor,
          Id: belief.name && belief.name !== id && h("code", id),
        }),
      ),
      listed("Conflicts", belief.conflicts, conflictRow),
    ],
  };
}
