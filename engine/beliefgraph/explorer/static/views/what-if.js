// One write on a belief or a source: see what would fall with it, and then confirm or not.

import { Refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { empty, heading, link, sourceLink } from "../parts.js";
import { changed, go, href, recordHref } from "../route.js";
import { HERE, LAYER, PLACE } from "../selections.js";
import { proposal } from "../writes.js";
import { supposing } from "./supposing.js";

const ONE_BELIEF = `query(${PLACE}, $id: ID!) { belief(${HERE}, id: $id) { id text truth ${LAYER} } }`;
const ONE_SOURCE = `query(${PLACE}, $name: String!) { source(${HERE}, name: $name) { name quarantined } }`;

async function plan({ params: { id, name }, ask, scope }) {
  const { belief, source } = await (name ? ask(ONE_SOURCE, { name }) : ask(ONE_BELIEF, { id }));
  if (belief) {
    const [field, label, done] =
      belief.truth === "RETRACTED"
        ? ["reinstate", "Reinstate", "reinstated"]
        : ["retract", "Retract", "retracted"];
    const write = { field, label, given: { scope: belief.scope, id }, role: "AGENT" };
    return {
      write,
      title: `What if this belief is ${done}?`,
      subject: link(id, belief.text),
      page: recordHref(id),
    };
  }
  if (!source) throw new Refusal("There is no such belief or source here.", "NOT_FOUND");
  const [field, label, done, role] = source.quarantined
    ? ["releaseSource", "Release", "released", "OWNER"]
    : ["quarantineSource", "Quarantine", "quarantined", "HARNESS"];
  const write = { field, label, role, given: { namespace: scope.namespace, source: name } };
  return {
    write,
    title: `What if this source is ${done}?`,
    subject: sourceLink(name),
    page: href("source", { name }),
  };
}

export function whatIf({ params }) {
  if (!params.id && !params.name) return supposing();
  const element = h("div.stack.narrow");
  let shown;

  async function load(place) {
    if (place.past) {
      shown = null;
      return fill(
        element,
        h(
          "div.card",
          empty(
            "A write starts from the present",
            h("a", { href: changed({ at: null }) }, "Return to now"),
          ),
        ),
      );
    }
    const { write, title, subject, page } = await plan(place);
    // A preview stays as the reader saw it. If the graph moves on, confirming says so.
    if (shown === write.field) return;
    shown = write.field;
    const done = () => go(page);
    fill(
      element,
      heading(title, subject),
      proposal(place, write, done, () => go(href("what-if"))),
    );
  }

  return { element, load };
}
