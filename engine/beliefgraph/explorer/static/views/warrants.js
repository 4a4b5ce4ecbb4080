// A warrant: how its premises were found, and taking back one that was found wrongly.

import { h } from "../dom.js";
import { badge, link, meta, row, stored, writeButton } from "../parts.js";
import { LINK } from "../selections.js";
import { plain, standings } from "../words.js";
import { propose } from "../writes.js";

export const WARRANT = `${LINK} label valid evidence { id } requires { id text truth } unless { id text truth }`;

export const methodOf = ({ method }) => method && h("span.badge.plain.method", method);

export function withdrawLink(place, { id, scope, method, withdrawn }) {
  const about = [
    "The conclusion then no longer rests on these premises. The link was ",
    stored(method ?? ""),
    ".",
  ];
  const write = { field: "withdraw", given: { scope, id }, label: "Withdraw" };
  return (
    method &&
    !withdrawn &&
    writeButton(place, "Withdraw link…", () => propose(place, "Withdraw this link?", about, write), {
      look: ".small",
    })
  );
}

export function warrantRow(place, warrant) {
  const named = (lead, beliefs) =>
    beliefs.length > 0 && [
      h("p.reason", lead),
      h(
        "ul.named",
        beliefs.map(({ id, text, truth }) => h("li", badge(truth), " ", link(id, text))),
      ),
    ];
  const line = row(
    standings.warrant(warrant),
    meta(
      plain(warrant.quality),
      warrant.label && h("bdi", warrant.label),
      methodOf(warrant),
      withdrawLink(place, warrant),
    ),
    named("Requires", warrant.requires),
    named("Unless", warrant.unless),
  );
  line.dataset.id = warrant.id;
  return line;
}
