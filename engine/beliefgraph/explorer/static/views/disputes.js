// The disputes under an action, with both sides, to rule on.

import { h } from "../dom.js";
import { badge, evidenceList, link, meta, stored, writeButton } from "../parts.js";
import { recordHref } from "../route.js";
import { EVIDENCE, LAYER } from "../selections.js";
import { propose } from "../writes.js";

export const DISPUTES = `disputes {
  closedBy
  conflict { id kind ${LAYER} }
  path { id text }
  sides { stance belief { id text truth holds ${LAYER} } evidence { ${EVIDENCE} } }
}`;
const EVIDENCE_A_SIDE = 4;

export const ruleAgainst = (place, conflict, belief, label) =>
  writeButton(
    place,
    label,
    () =>
      propose(place, "Retract this side?", stored(belief.text), {
        field: "resolveConflict",
        given: { scope: belief.scope, id: conflict.id, loser: belief.id },
        label: "Retract",
        role: "APPROVER",
      }),
    { role: "APPROVER" },
  );

/** Rival values of one class are ruled on by naming the loser, since the latest may be the wrong one. */
export function dismissal(place, { id, kind, scope }, sides) {
  const settling = ["DIRECT_OBSERVATION", "TOOL_RESULT", "HUMAN_ASSERTION"];
  const losers = sides.filter(({ belief }) => belief.truth !== "SUPPORTED");
  const isWeak = ({ belief, evidence }) =>
    !belief.holds && !evidence.some(({ quality }) => settling.includes(quality));
  const byAuthority = losers.length > 0 && losers.length < sides.length && losers.every(isWeak);
  if (kind === "RIVAL_VALUES" && !byAuthority) return false;
  const about = "What holds now stays, and the words against it are set aside. A new source opens it again.";
  const write = { field: "dismissConflict", given: { scope, id }, label: "Dismiss", role: "APPROVER" };
  return writeButton(place, "Dismiss…", () => propose(place, "Dismiss?", about, write), { role: "APPROVER" });
}

function side(place, conflict, { stance, belief, evidence }) {
  const denies = stance === "CONTRADICTS";
  return h(
    "div.side",
    { "data-id": `${conflict?.id} ${belief.id}` },
    denies
      ? h("p.claim", "Against it")
      : [h("div", badge(belief.truth)), h("p.claim", link(belief.id, belief.text))],
    evidence.length ? evidenceList(evidence.slice(0, EVIDENCE_A_SIDE)) : h("p.muted", "It is derived."),
    conflict && !denies && h("div.verdict", ruleAgainst(place, conflict, belief, "Rule against this…")),
  );
}

export const disputeCards = (place, { disputes }) =>
  disputes.map(({ conflict, path, sides, closedBy }) =>
    h(
      "section.dispute",
      h(
        "header.card-head",
        h(
          "div",
          h("h2.subject", conflict ? h("a.record", { href: recordHref(conflict.id) }, "Dispute") : "Dispute"),
          meta(
            path.length > 1 && h("span", "beneath ", link(path[0].id, path[0].text)),
            conflict ? closedBy : "It has a side that this key can't see.",
          ),
        ),
        h("div.controls", conflict && dismissal(place, conflict, sides)),
      ),
      h(
        "div.sides",
        sides.map((each) => side(place, conflict, each)),
      ),
    ),
  );
