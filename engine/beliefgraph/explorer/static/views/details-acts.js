// The pages of a decision and of an action: why it was taken, and what the agent saw then.

import { h } from "../dom.js";
import {
  actionRow,
  badge,
  facts,
  link,
  listed,
  meta,
  row,
  section,
  stored,
  when,
  writeButton,
} from "../parts.js";
import { changed } from "../route.js";
import { ACTION, BELIEF, DECISION, HERE, LAYER, PLACE } from "../selections.js";
import { layerName, plain, standings } from "../words.js";
import { review } from "../writes.js";
import { argumentsOf, gateReasons, reviewButtons } from "./approvals.js";
import { DISPUTES, disputeCards } from "./disputes.js";
import { reportButtons } from "./report.js";
import { sliceText } from "./slice.js";
import { explain } from "./why.js";

const STAMP = `${LAYER} seq recordedAt actor`;
const WHOLE_DECISION = `${DECISION} ${STAMP} rationale options acknowledged reliesOn { ${BELIEF} }
  sliceRecorded slice { text }`;
const ONE_DECISION = `query(${PLACE}, $id: ID!) {
  decision(${HERE}, id: $id) { ${WHOLE_DECISION} actions { totalCount nodes { ${ACTION} } } }
}`;
const ONE_ACTION = `query(${PLACE}, $id: ID!) {
  action(${HERE}, id: $id) {
    ${ACTION} ${STAMP} reasons blastRadius deadline reviewedBy approvedUntil startedAt
    arguments seenSeq ${DISPUTES}
    preconditions { ${BELIEF} }
    outcomes { result detail recordedAt }
    decision { ${WHOLE_DECISION} }
  }
}`;

const stamp = (record) => [
  h("code", record.id),
  `by ${record.actor}`,
  when(record.recordedAt),
  layerName(record.scope),
];

const asItWas = (place, { seq }) =>
  place.seq > seq && h("a.button", { href: changed({ at: seq }) }, "See it as it was then");

function reasoning(decision) {
  const others = decision.options.filter((option) => option !== decision.choice);
  const fallen = decision.movedOn
    ? "The world has moved on since: what it relied on was replaced, or has expired."
    : "Something that it relied on has fallen since.";
  return [
    facts({
      Question: h("bdi", decision.question),
      Decided: [link(decision.id, decision.choice), badge(standings.decision(decision))],
      Because: decision.rationale && h("bdi", decision.rationale),
      "Instead of": others.length > 0 && others.map((option) => h("p", stored(option))),
    }),
    decision.undermined && h("p.callout", fallen),
  ];
}

const seenThen = (decision) =>
  decision.sliceRecorded === false
    ? section("What the agent saw when it decided", null, h("p", "No slice was recorded."))
    : section(
        decision.sliceRecorded ? "What the agent saw when it decided" : "The slice when it decided",
        null,
        sliceText(decision.slice.text),
      );

export async function decision(place, { id }, unfolded) {
  const { decision } = await place.ask(ONE_DECISION, { id });
  const acknowledge = () =>
    review("Acknowledge this decision?", "Slices then stop warning that it is undermined.", {
      field: "acknowledgeDecision",
      given: { scope: decision.scope, id },
      label: "Acknowledge",
      done: "Acknowledged.",
    });
  return {
    title: decision.choice,
    marks: decision.undermined && decision.acknowledged ? ["ACKNOWLEDGED"] : [],
    summary: meta(stamp(decision)),
    controls: [
      asItWas(place, decision),
      reportButtons(place, id),
      decision.undermined &&
        !decision.acknowledged &&
        writeButton(place, "Acknowledge", acknowledge, { role: "AGENT" }),
    ],
    main: section(
      "Why it was decided",
      null,
      reasoning(decision),
      h("h2", "What it relied on"),
      await explain(place, decision.reliesOn, unfolded),
    ),
    aside: [listed("Actions", decision.actions, actionRow), seenThen(decision)],
  };
}

export async function action(place, { id }, unfolded) {
  const { action } = await place.ask(ONE_ACTION, { id });
  const { decision } = action;
  const grounds = new Map(
    [...(decision?.reliesOn ?? []), ...action.preconditions].map((belief) => [belief.id, belief]),
  );
  const waiting = ["PROPOSED", "APPROVED"].includes(action.status);
  const outcomes = action.outcomes.map(({ result, detail, recordedAt }) =>
    row(result, detail && stored(detail), meta(when(recordedAt))),
  );
  return {
    title: action.intent,
    marks: decision?.undermined ? [standings.decision(decision)] : [],
    summary: meta(stamp(action)),
    controls: [asItWas(place, action), reportButtons(place, id), waiting && reviewButtons(place, action)],
    main: [
      action.disputes.length > 0 &&
        section("Disputes beneath it", action.disputes.length, disputeCards(place, action)),
      section(
        action.startedAt ? "Why the agent did it" : "Why the agent proposed it",
        null,
        decision && reasoning(decision),
        h("h2", "What it relied on"),
        await explain(place, [...grounds.values()], unfolded),
      ),
    ],
    aside: [
      section(
        "The gate",
        null,
        facts({
          Verdict: badge(action.verdict),
          Status: plain(action.status),
          Tool: action.tool && h("code", action.tool),
          Arguments: argumentsOf(action),
          Reversibility: plain(action.reversibility),
          "Blast radius": action.blastRadius && plain(action.blastRadius),
          Deadline: action.deadline && when(action.deadline),
          "Reviewed by": action.reviewedBy,
          "Approved until": action.approvedUntil && when(action.approvedUntil),
          Started: action.startedAt && when(action.startedAt),
        }),
        gateReasons(action),
      ),
      outcomes.length > 0 && section("Outcomes", outcomes.length, h("ul.rows", outcomes)),
      decision && seenThen(decision),
    ],
  };
}
