// The people of a namespace, and one person: what is believed about them, and how to put it right.

import { openDialog } from "../dialog.js";
import { fill, h, reflect } from "../dom.js";
import { paged } from "../pages.js";
import {
  badge,
  empty,
  heading,
  link,
  meta,
  rest,
  said,
  searchBox,
  segments,
  sourceLink,
  stored,
  when,
  writeButton,
} from "../parts.js";
import { changed, href, recordHref } from "../route.js";
import { BELIEF, HERE, LAYER, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { layerName, marks, number } from "../words.js";
import { propose } from "../writes.js";

const PEOPLE = `query(${PLACE}, ${PAGING}, $text: String) {
  page: people(${HERE}, ${PAGED}, containing: $text) { ${PAGE} nodes { name } }
}`;
const BELIEVED = `query(${PLACE}, ${PAGING}, $name: String!, $holds: Boolean, $text: String) {
  page: beliefsAbout(${HERE}, ${PAGED}, person: $name, holds: $holds, containing: $text) {
    ${PAGE}
    nodes {
      replaced { id text truth }
      belief {
        ${BELIEF} ${LAYER}
        supersededBy { id text truth }
        evidence(first: 3) { totalCount nodes { source stance excerpt observedAt observation { id content } } }
        premises(first: 5) { totalCount nodes { id text truth } }
        dependants(first: 5) { totalCount nodes { id text truth } }
      }
    }
  }
}`;

export function people() {
  const search = searchBox("Find a person");
  const [total, list] = [h("span.total"), h("div")];
  const element = h("section.card.narrow", h("h1.title", "People", total), h("div.filters", search), list);

  async function load(place) {
    reflect(search, place.params.q);
    const page = await paged(place, PEOPLE, { text: place.params.q?.trim() });
    const rows = page.nodes.map(({ name }) =>
      h("li.row", h("a.record", { href: href("person", { name }) }, stored(name))),
    );
    const nothing = empty("Nobody found", "A person appears once a client names a user, or hears a speaker.");
    fill(total, number(page.totalCount));
    fill(list, rows.length ? h("ul.rows", rows) : nothing, rest(page));
  }

  return { element, load };
}

/** A correction is a new word of theirs, so the engine judges what it replaces as it would in a chat. */
function correct(place, name, belief) {
  const { thread, ...wider } = belief.scope;
  const own = wider.user === name;
  const words = h("input", { type: "text", required: true, "aria-label": "Their words", value: belief.text });
  function onsubmit(event) {
    event.preventDefault();
    dialog.close();
    const source = `person:${name}`;
    const heard = { source, group: source, actor: name, heardIn: own ? thread : null };
    const observation = { content: words.value, quality: "HUMAN_ASSERTION", ...heard };
    propose(place, "Record this correction?", [stored(name), ": ", h("bdi", words.value)], {
      field: "observe",
      given: { scope: own ? wider : belief.scope, observation },
      label: "Correct",
      role: "HARNESS",
      reasoned: false,
      remark: ({ fell }) =>
        !fell.nodes.some((change) => change.belief.id === belief.id) &&
        "The old words would still hold. Say more plainly what has changed, or forget them afterwards.",
    });
  }
  const dialog = openDialog(
    "Correct this",
    h("p.about", "Write what is so, as they would say it. It is recorded as their word."),
    h("form.confirm", { onsubmit }, words, h("button.primary", "Preview")),
  );
  words.select();
}

function controls(place, name, belief) {
  const { id, scope, text, truth } = belief;
  const button = (label, advice, write) =>
    writeButton(place, `${label}…`, () =>
      propose(place, `${label} this?`, [h("bdi", `“${text}” `), advice], { label, ...write }),
    );
  return [
    belief.holds && writeButton(place, "Correct…", () => correct(place, name, belief), { role: "HARNESS" }),
    truth === "RETRACTED"
      ? button("Restore", "It returns to prompts.", { field: "reinstate", given: { scope, id } })
      : button("Forget", "It leaves prompts, and can be restored.", {
          field: "retract",
          given: { scope, id },
        }),
    button("Erase", "The words and the messages that had them are destroyed for good.", {
      field: "erase",
      given: { scope, ids: [id] },
      reasoned: false,
    }),
  ];
}

function beliefEntry(place, name, { belief, replaced }) {
  const all = recordHref(belief.id);
  const related = (title, nodes, totalCount = 0) =>
    nodes.length > 0 && [
      h("dt", title),
      h(
        "dd",
        nodes.map(({ id, text, truth }) => h("p", link(id, text), badge(truth))),
        rest({ nodes, totalCount }, all),
      ),
    ];
  const words = ({ source, stance, excerpt, observedAt, observation }) => [
    observation
      ? h("blockquote", link(observation.id, observation.content))
      : excerpt && h("blockquote", stored(excerpt)),
    meta(sourceLink(source), when(observedAt), stance === "CONTRADICTS" && badge(stance)),
  ];
  const { evidence, premises, dependants, supersededBy } = belief;
  return h(
    "article.card",
    { "data-id": belief.id },
    h(
      "header.card-head",
      h(
        "div",
        h("h2.subject", link(belief.id, belief.text), badge(belief.truth), marks(belief).map(badge)),
        meta(said(belief), layerName(belief.scope)),
      ),
      h("div.controls", controls(place, name, belief)),
    ),
    h(
      "dl.facts.lineage",
      evidence.totalCount > 0 && [
        h("dt", "From the words"),
        h("dd", evidence.nodes.map(words), rest(evidence, all)),
      ],
      related("Follows from", premises.nodes, premises.totalCount),
      related("It replaced", replaced),
      related("Replaced by", supersededBy ? [supersededBy] : []),
      related("Concluded from it", dependants.nodes, dependants.totalCount),
    ),
  );
}

function eraseButtons(place, name) {
  const button = (label, about, field, given) =>
    writeButton(place, `${label}…`, () =>
      propose(place, `${label}?`, `${about} This can't be undone.`, {
        field,
        given: { namespace: place.scope.namespace, ...given },
        label: "Erase",
        reasoned: false,
      }),
    );
  return [
    button("Erase their layers", "Their own layer goes under every agent, with their threads.", "eraseUser", {
      user: name,
    }),
    button("Erase all about them", "All that they said goes, and every claim about them.", "eraseSubject", {
      subject: name,
    }),
  ];
}

export function person({ params: { name = "" } }) {
  const search = searchBox("Search these beliefs");
  const [head, which, list] = [h("div"), h("div"), h("div.stack")];
  const element = h("div.stack.narrow", head, h("div.card.filters", search, which), list);

  async function load(place) {
    const holds = place.params.show !== "former";
    reflect(search, place.params.q);
    const page = await paged(place, BELIEVED, { name, holds, text: place.params.q?.trim() }, 20);
    fill(
      head,
      heading(h("bdi", name), "What is believed about them, newest first.", eraseButtons(place, name)),
    );
    fill(
      which,
      segments([
        ["Believed", changed({ show: null }), holds],
        ["Replaced or forgotten", changed({ show: "former" }), !holds],
      ]),
    );
    fill(
      list,
      page.nodes.map((each) => beliefEntry(place, name, each)),
      !page.totalCount && h("div.card", empty("Nothing here")),
      rest(page),
    );
  }

  return { element, load, tab: () => "people" };
}
