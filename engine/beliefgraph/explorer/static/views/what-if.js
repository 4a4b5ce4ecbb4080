// One write on a belief or a source: see what would fall with it, and then confirm or not.

import { Refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { empty, heading, link, sourceLink } from "../parts.js";
import { changed, go, href, recordHref, replace } from "../route.js";
import { HERE, LAYER, PLACE } from "../selections.js";
import { capital } from "../words.js";
import { proposal } from "../writes.js";
import { supposing } from "./supposing.js";

const ONE_BELIEF = `query(${PLACE}, $id: ID!) { belief(${HERE}, id: $id) { id text truth ${LAYER} } }`;
const ONE_SOURCE = `query(${PLACE}, $name: String!) { source(${HERE}, name: $name) { name quarantined } }`;
const DEEDS = {
  retract: { field: "retract", done: "retracted", role: "AGENT" },
  reinstate: { field: "reinstate", done: "reinstated", role: "OWNER" },
  quarantine: { field: "quarantineSource", done: "quarantined", role: "HARNESS" },
  release: { field: "releaseSource", done: "released", role: "OWNER" },
};

/** The belief or source, with its two deeds. The one that would change it comes first. */
async function target({ params: { id, name }, ask, scope }) {
  const { belief, source } = await (name ? ask(ONE_SOURCE, { name }) : ask(ONE_BELIEF, { id }));
  if (belief) {
    return {
      noun: "belief",
      deeds: belief.truth === "RETRACTED" ? ["reinstate", "retract"] : ["retract", "reinstate"],
      given: { scope: belief.scope, id },
      subject: link(id, belief.text),
      page: recordHref(id),
    };
  }
  if (!source) throw new Refusal("There is no such belief or source here.", "NOT_FOUND");
  return {
    noun: "source",
    deeds: source.quarantined ? ["release", "quarantine"] : ["quarantine", "release"],
    given: { namespace: scope.namespace, source: name },
    subject: sourceLink(name),
    page: href("source", { name }),
  };
}

export function whatIf({ params }) {
  if (!params.id && !params.name) return supposing();
  const element = h("div.stack.narrow");
  let previewing = false;

  function notice(...content) {
    previewing = false;
    return h("div.card", { role: "alert" }, empty(...content));
  }

  async function load(place) {
    if (place.past) {
      const now = h("a", { href: changed({ at: null }) }, "Return to now");
      return fill(element, notice("A write starts from the present", now));
    }
    const { noun, deeds, given, subject, page } = await target(place);
    // The address keeps the deed, so that the button means the same whatever others do meanwhile.
    const deed = deeds.includes(place.params.do) ? place.params.do : deeds[0];
    replace({ do: deed });
    const { field, done, role } = DEEDS[deed];
    const head = heading(`What if this ${noun} is ${done}?`, subject);
    if (deed !== deeds[0]) {
      const history = h("a", { href: page }, "See its history");
      return fill(
        element,
        head,
        notice(`This ${noun} is already ${done}`, "Nothing is left to do. ", history),
      );
    }
    // A preview stays as the reader saw it. If it no longer holds, confirming says so.
    if (previewing) return;
    previewing = true;
    const write = { field, role, given, label: capital(deed) };
    fill(
      element,
      head,
      proposal(
        place,
        write,
        () => go(page),
        () => go(href("what-if")),
      ),
    );
  }

  return { element, load };
}
