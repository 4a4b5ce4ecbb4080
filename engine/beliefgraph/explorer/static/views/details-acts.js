// The pages of a decision and of an action: why it was taken, and what the agent saw then.

import { h } from "../dom.js";
import { paged } from "../pages.js";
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
import { ACTION, BELIEF, DECISION, HERE, LAYER, listOf, PLACE } from "../selections.js";
import { layerName, plain, standings } from "../words.js";
import { review } from "../writes.js";
import { argumentsOf, gateReasons, REVIEWED, reviewButtons } from "./approvals.js";
import { DISPUTES, disputeCards } from "./disputes.js";
import { reportButtons } from "./report.js";
import { sliceText } from "./slice.js";
import { explain } from "./why.js";

const STAMP = `${LAYER} seq recordedAt actor`;
const WHOLE_DECISION = `${DECISION} ${STAMP} rationale options reliesOn { ${BELIEF} }
  sliceRecorded slice { text }`;
const ONE_DECISION = `query(${PLACE}, $id: ID!) { decision(${HERE}, id: $id) { ${WHOLE_DECISION} } }`;
const ACTIONS = listOf("decision", "actions", ACTION);
const ONE_ACTION = `query(${PLACE}, $id: ID!) {
  action(${HERE}, id: $id) {
    ${REVIEWED} ${DISPUTES} seq reviewedBy approvedUntil startedAt
    preconditions { ${BELIEF} }
    outcomes { result detail recordedAt }
    decision { ${WHOLE_DECISION} }
  }
}`;

const stamp = (place, record) => [
  h("code", record.id),
  `by ${place.keyName(record.actor)}`,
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
    ? section("What the agent saw when it decided", null, h("p.note", "No slice was recorded."))
    : section(
        decision.sliceRecorded ? "What the agent saw when it decided" : "The slice when it decided",
        null,
        sliceText(decision.slice.text),
      );

export function acknowledgeButton(place, { id, scope, choice }) {
  const about = [
    h("p", h("bdi", choice)),
    h("p", "It then leaves the inbox, and slices stop warning of it."),
  ];
  const write = {
    field: "acknowledgeDecision",
    given: { scope, id },
    label: "Acknowledge",
    told: () => "Acknowledged.",
  };
  return writeButton(place, "Acknowledge", () => review("Acknowledge this decision?", about, write), {
    role: "AGENT",
  });
}

export async function decision(place, { id }, unfolded) {
  const [{ decision }, actions] = await Promise.all([
    place.ask(ONE_DECISION, { id }),
    paged(place, ACTIONS, { id }),
  ]);
  return {
    title: decision.choice,
    summary: meta(stamp(place, decision)),
    controls: [
      asItWas(place, decision),
      reportButtons(place, id),
      decision.undermined && !decision.acknowledged && acknowledgeButton(place, decision),
    ],
    main: section(
      "Why it was decided",
      null,
      reasoning(decision),
      h("h2", "What it relied on"),
      await explain(place, decision.reliesOn, unfolded),
    ),
    aside: [listed("Actions", actions, actionRow), seenThen(decision)],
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
    summary: meta(stamp(place, action)),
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
          "Reviewed by": place.keyName(action.reviewedBy),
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
