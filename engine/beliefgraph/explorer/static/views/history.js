// A record's revisions, newest first. Each leads to the page as it was then.

import { h } from "../dom.js";
import { paged } from "../pages.js";
import { badge, meta, rest, section, stored, when } from "../parts.js";
import { changed, recordHref } from "../route.js";
import { HERE, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { capital, percent, tone } from "../words.js";

const REVISIONS = `query(${PLACE}, ${PAGING}, $id: ID!) {
  page: revisions(${HERE}, ${PAGED}, target: $id, newestFirst: true) {
    ${PAGE} nodes { seq recordedAt actor event reason before after confidence causeId rootId targetId targetKind }
  }
}`;

function entry(place, revision) {
  const { seq, event, reason, before, after } = revision;
  const origin = revision.rootId ?? revision.causeId;
  return h(
    `li.${tone(after)}`,
    h(
      "p",
      h("span", capital(event)),
      after && h("span.shift", before && [badge(before), h("span.arrow", "→")], badge(after)),
    ),
    reason !== event && h("blockquote", stored(reason)),
    meta(
      h(
        "a",
        { href: changed({ at: seq, log: null, turn: null }), title: "See this page as it was then" },
        `commit ${seq}`,
      ),
      when(revision.recordedAt),
      place.keyName(revision.actor),
      revision.confidence > 0 && `confidence ${percent(revision.confidence)}`,
      origin && origin !== revision.targetId && h("a", { href: recordHref(origin) }, "cause"),
    ),
  );
}

export async function history(place, id) {
  const page = await paged(place, REVISIONS, { id }, 12);
  const entries = page.nodes.map((revision) => entry(place, revision));
  return page.totalCount > 0 && section("History", page.totalCount, h("ol.history", entries), rest(page));
}
