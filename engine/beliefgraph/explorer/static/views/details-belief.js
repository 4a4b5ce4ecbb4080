// A belief's page: why it stands as it does, its evidence on both sides, and what it holds up.

import { h } from "../dom.js";
import { paged } from "../pages.js";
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
  rest,
  row,
  said,
  section,
  when,
} from "../parts.js";
import { href } from "../route.js";
import {
  BELIEF,
  DECISION,
  EVIDENCE,
  HERE,
  LAYER,
  listOf,
  PAGE,
  PAGED,
  PAGING,
  PLACE,
} from "../selections.js";
import { capital, count, layerName, marks, percent, plain, standings } from "../words.js";
import { supposeHref } from "./supposing.js";
import { WARRANT, warrantRow } from "./warrants.js";
import { explain } from "./why.js";

const ONE = `query(${PLACE}, $id: ID!) {
  belief(${HERE}, id: $id) {
    ${BELIEF} ${LAYER} name type subject predicate value lifecycle sensitivity actor recordedAt
    confidence evidenceCount calibrated
  }
}`;
const LISTS = [
  [listOf("belief", "evidence", EVIDENCE), 100],
  [listOf("belief", "warrants", WARRANT), 300],
  [listOf("belief", "conflicts", "id kind open withdrawn description"), 20],
  [listOf("belief", "dependants", BELIEF), 20],
];
const DECISIONS = `query(${PLACE}, ${PAGING}, $id: ID!) {
  page: decisions(${HERE}, ${PAGED}, filter: { reliesOn: $id }, newestFirst: true) { ${PAGE} nodes { ${DECISION} } }
}`;

const conflictRow = (conflict) =>
  row(standings.conflict(conflict), link(conflict.id, conflict.description ?? capital(plain(conflict.kind))));

const reinstating = (place, id) =>
  place.me.role === "OWNER"
    ? href("what-if", { id, do: "reinstate", at: null })
    : supposeHref({ holds: [id] });

export async function belief(place, node, unfolded) {
  const { id } = node;
  const [{ belief }, why, decisions, evidence, grounds, conflicts, dependants] = await Promise.all([
    place.ask(ONE, { id }),
    explain(place, [{ id }], unfolded),
    paged(place, DECISIONS, { id }, 20),
    ...LISTS.map(([query, step]) => paged(place, query, { id }, step)),
  ]);
  const warrants = grounds.nodes
    .filter(({ evidence, method }) => method || !evidence)
    .map((each) => warrantRow(place, each));
  const sureness = `${percent(belief.confidence)}, ${belief.calibrated ? "calibrated" : "not calibrated"}`;
  return {
    title: belief.text,
    marks: marks(belief),
    summary: meta(
      h("code", belief.name ?? id),
      belief.type,
      said(belief) || when(belief.recordedAt),
      layerName(belief.scope),
    ),
    controls: h(
      "a.button",
      { href: belief.truth === "RETRACTED" ? reinstating(place, id) : supposeHref({ fails: [id] }) },
      belief.truth === "RETRACTED" ? "What if it is reinstated?" : "What if it is wrong?",
    ),
    main: [
      section(belief.holds ? "Why it holds" : "Why it doesn't hold", null, why),
      evidence.totalCount > 0 && h("section.card", bothSides(evidence)),
      (warrants.length > 0 || grounds.pageInfo.hasNextPage) &&
        section("Warrants", warrants.length, h("ul.rows", warrants), rest(grounds)),
      listed("Decisions that relied on it", decisions, decisionRow),
      listed("Beliefs that name it in a warrant", dependants, beliefRow),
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
          "Written by": place.keyName(belief.actor),
          Id: belief.name && belief.name !== id && h("code", id),
        }),
      ),
      listed("Conflicts", conflicts, conflictRow),
    ],
  };
}
