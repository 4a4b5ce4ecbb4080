// Conflicts with their sides next to each other, to resolve or dismiss.

import { fill, h } from "../dom.js";
import { paged } from "../pages.js";
import {
  badge,
  bothSides,
  empty,
  evidenceList,
  heading,
  link,
  meta,
  rest,
  segments,
  stored,
  when,
  writeButton,
} from "../parts.js";
import { changed, recordHref } from "../route.js";
import { BELIEF, EVIDENCE, HERE, LAYER, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { CONFLICT_TITLES, count, layerName, marks, percent, standings } from "../words.js";
import { propose } from "../writes.js";
import { dismissal, ruleAgainst } from "./disputes.js";

export const CONFLICT = `id kind open withdrawn weak description recordedAt ${LAYER} suggestedLoser { id }
  sides { belief { id truth holds } evidence { quality } }
  rulings { by at reason loser }
  beliefs {
    ${BELIEF} ${LAYER} confidence
    evidence(first: 50) { totalCount nodes { ${EVIDENCE} } }
    premises(first: 3) { totalCount nodes { id text } }
    dependants(first: 0) { totalCount }
  }`;
const listing = (which) => `query(${PLACE}, ${PAGING}) {
  page: conflicts(${HERE}, ${PAGED}, ${which}) { ${PAGE} nodes { ${CONFLICT} } }
}`;
const [OPEN, DECIDED] = [listing("open: true"), listing("open: false, withdrawn: true, newestFirst: true")];
const EVIDENCE_A_SIDE = 4;

function side(place, conflict, belief) {
  const suggested = conflict.beliefs.length > 1 && conflict.suggestedLoser?.id === belief.id;
  const { premises } = belief;
  const evidence = { ...belief.evidence, nodes: belief.evidence.nodes.slice(0, EVIDENCE_A_SIDE) };
  return h(
    "div.side",
    { "data-id": `${conflict.id} ${belief.id}` },
    h("div", badge(belief.truth), marks(belief).map(badge)),
    h("p.claim", link(belief.id, belief.text)),
    meta(
      belief.holds && `confidence ${percent(belief.confidence)}`,
      count(belief.dependants.totalCount, "dependant"),
      layerName(belief.scope),
    ),
    conflict.kind !== "SPLIT_VOTE" &&
      evidence.totalCount > 0 && [evidenceList(evidence.nodes), rest(evidence, recordHref(belief.id))],
    premises.totalCount > 0 && [
      h("p.muted", "Follows from"),
      h(
        "ul.plain-list",
        premises.nodes.map(({ id, text }) => h("li", link(id, text))),
      ),
      rest(premises, recordHref(belief.id)),
    ],
    conflict.open &&
      belief.truth !== "RETRACTED" &&
      h(
        "div.verdict",
        ruleAgainst(place, conflict, belief, "Retract this…"),
        suggested && h("span.muted", "Suggested: the least entrenched"),
      ),
  );
}

/** In a split vote the sides are pieces of evidence, and withdrawing one can settle it. */
function vote(place, conflict, { id: claim, evidence, scope }) {
  const withdraw = ({ id, source }) =>
    propose(place, "Withdraw this evidence?", ["From ", stored(source)], {
      field: "withdraw",
      given: { scope, id },
      label: "Withdraw",
    });
  return bothSides(
    evidence,
    (piece) => conflict.open && !piece.withdrawn && writeButton(place, "Withdraw…", () => withdraw(piece)),
    recordHref(claim),
  );
}

export function conflictCard(place, conflict) {
  const { id, scope, kind } = conflict;
  const button = (label, field, about, more) => {
    const role = field === "dismissConflict" ? "APPROVER" : "OWNER";
    const write = { field, given: { scope, id, ...more }, label, role };
    return writeButton(place, `${label}…`, () => propose(place, `${label}?`, about, write), { role });
  };
  const ending = "The claims are then no longer held to contradict each other.";
  const dismiss = conflict.open && dismissal(place, conflict, conflict.sides);
  // A slot may have many old values, which are no part of the dispute.
  const atIssue = new Set(conflict.sides.map(({ belief }) => belief.id));
  const shown = conflict.beliefs.filter((belief) => !conflict.open || atIssue.has(belief.id));
  const buttons = {
    RECORDED: [dismiss, button("Withdraw", "withdraw", ending)],
    RIVAL_VALUES: dismiss,
    SPLIT_VOTE: dismiss,
    OUTDATED: button("Dismiss", "dismissConflict", "The earlier claim is then no longer marked."),
    SUSPECTED: [
      button("Dismiss", "dismissConflict", ending),
      button("Confirm", "confirmConflict", "The claims then can't all hold."),
      button("Let the later win", "confirmConflict", "The later claim then replaces the earlier.", {
        laterWins: true,
      }),
    ],
  };
  return h(
    "article.card",
    { "data-id": id },
    h(
      "header.card-head",
      h(
        "div",
        h(
          "h2.subject",
          h("a.record", { href: recordHref(id) }, CONFLICT_TITLES[kind]),
          badge(standings.conflict(conflict)),
        ),
        meta(
          conflict.description && stored(conflict.description),
          kind === "RECORDED" && conflict.weak && "recorded by an agent",
          when(conflict.recordedAt),
        ),
        conflict.rulings.map(({ by, at, reason, loser }) =>
          h(
            "p.ruling",
            `${loser ? "Resolved" : "Dismissed"} by “${place.keyName(by)}”, `,
            when(at),
            reason && [": ", h("bdi", reason)],
          ),
        ),
      ),
      h("div.controls", !conflict.withdrawn && buttons[kind]),
    ),
    kind === "SPLIT_VOTE"
      ? conflict.beliefs.map((belief) => [side(place, conflict, belief), vote(place, conflict, belief)])
      : h(
          "div.sides",
          shown.map((belief) => side(place, conflict, belief)),
        ),
  );
}

export function conflicts() {
  const element = h("div.stack");

  async function load(place) {
    const decided = place.params.show === "decided";
    const page = await paged(place, decided ? DECIDED : OPEN, {}, 10);
    const nothing = decided
      ? empty("No decided conflicts", "A conflict moves here once it is answered or ruled on.")
      : empty("No open conflicts", "Claims that contradict each other appear here until that is answered.");
    fill(
      element,
      heading(
        "Conflicts",
        decided
          ? "Those that were answered, ruled on or withdrawn."
          : "The engine suggests a loser, and never retracts one by itself.",
        segments([
          ["Open", changed({ show: null }), !decided],
          ["Decided", changed({ show: "decided" }), decided],
        ]),
      ),
      page.nodes.map((conflict) => conflictCard(place, conflict)),
      !page.totalCount && h("div.card", nothing),
      rest(page),
    );
  }

  return { element, load };
}
