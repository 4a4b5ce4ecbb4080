// What a record's page says of each kind: `{ title, marks, summary, controls, main, aside }`.

import { h } from "../dom.js";
import { beliefRow, evidenceList, facts, meta, section, sourceLink, when } from "../parts.js";
import { BELIEF, EVIDENCE, HERE, PLACE } from "../selections.js";
import { plain } from "../words.js";
import { action, decision } from "./details-acts.js";
import { belief } from "./details-belief.js";
import { source } from "./details-source.js";
import { CONFLICT, conflictCard } from "./conflicts.js";
import { WARRANT, warrantRow } from "./warrants.js";

const ONE_CONFLICT = `query(${PLACE}, $id: ID!) { conflict(${HERE}, id: $id) { ${CONFLICT} } }`;
const ONE_OBSERVATION = `query(${PLACE}, $id: ID!) {
  observation(${HERE}, id: $id) { content source quality observedAt status problem }
}`;
// Evidence and warrants have no field of their own at the root.
const ONE_GROUND = `query(${PLACE}, $id: ID!) {
  provenance(${HERE}, id: $id, depth: 0, revisions: false) {
    nodes {
      evidence { ${EVIDENCE} group actor halfLifeSeconds belief { ${BELIEF} } }
      warrant { ${WARRANT} actor belief { ${BELIEF} } }
    }
  }
}`;

async function conflict(place, { id }) {
  return { main: conflictCard(place, (await place.ask(ONE_CONFLICT, { id })).conflict) };
}

async function observation(place, { id }) {
  const { observation: seen } = await place.ask(ONE_OBSERVATION, { id });
  return {
    summary: meta(sourceLink(seen.source), plain(seen.quality), when(seen.observedAt)),
    main: section("What was observed", null, h("p.text.whole", { tabindex: 0 }, h("bdi", seen.content))),
    aside: section(
      "Facts",
      null,
      facts({ Id: h("code", id), Extraction: plain(seen.status), Problem: seen.problem }),
    ),
  };
}

async function ground(place, { id }) {
  const [{ evidence, warrant }] = (await place.ask(ONE_GROUND, { id })).provenance.nodes;
  const { belief, actor } = evidence ?? warrant;
  return {
    title: evidence?.excerpt,
    main: [
      section("About the belief", null, h("ul.rows", beliefRow(belief))),
      evidence
        ? section("Evidence", null, evidenceList([evidence]))
        : section("Warrant", null, h("ul.rows", warrantRow(place, warrant))),
    ],
    aside: section(
      "Facts",
      null,
      facts({
        Id: h("code", id),
        "Written by": place.keyName(actor),
        Group: evidence?.group,
        "Half-life": evidence?.halfLifeSeconds && `${evidence.halfLifeSeconds} seconds`,
      }),
    ),
  };
}

const KINDS = {
  CLAIM: belief,
  DECISION: decision,
  ACTION: action,
  SOURCE: source,
  CONFLICT: conflict,
  OBSERVATION: observation,
  EVIDENCE: ground,
  WARRANT: ground,
};

export const details = async (place, node, unfolded) =>
  (await KINDS[node.kind]?.(place, node, unfolded)) ?? {};
