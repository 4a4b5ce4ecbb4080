// A transcript's beliefs as bars over its turns, and what the planner would have seen at one turn.

import { debounced, fill, h } from "../dom.js";
import { Pages } from "../pages.js";
import { badge, empty, heading, link, meta, rest, section, segments, stored } from "../parts.js";
import { adjust, changed, go } from "../route.js";
import { PAGE, PAGED, PAGING } from "../selections.js";
import { count, layerName, plain, tone } from "../words.js";
import { sliceText } from "./slice.js";

const LAYERS =
  "query($namespace: String!) { scopes(namespace: $namespace, first: 100) { nodes { namespace agent user thread } } }";
const TIMELINE = `query($scope: Scope!, $asOf: AsOf, ${PAGING}) {
  page: timeline(scope: $scope, asOf: $asOf, ${PAGED}) { ${PAGE} nodes { truth rose fell belief { id type text } } }
}`;
const TURN = `query($scope: Scope!, $asOf: AsOf, $turn: Int!, $then: AsOf) {
  slice(scope: $scope, asOf: $then) { text }
  events(scope: $scope, asOf: $asOf, turn: $turn, first: 20) { totalCount nodes { kind tool command paths text status exitCode } }
}`;

/** The transcripts of the chosen layer or, with all layers chosen, of any. */
async function findTranscripts(place) {
  const scopes = place.layers ? (await place.ask(LAYERS)).scopes.nodes : [place.scope];
  if (!scopes.length) return [];
  const declared = scopes.map((_, at) => `$s${at}: Scope!`);
  const fields = scopes.map(
    (_, at) => `s${at}: transcript(scope: $s${at}, asOf: $asOf) { id source turns eventCount }`,
  );
  const found = await place.ask(
    `query($asOf: AsOf, ${declared}) { ${fields} }`,
    Object.fromEntries(scopes.map((scope, at) => [`s${at}`, scope])),
  );
  return scopes.flatMap((scope, at) => (found[`s${at}`] ? [{ ...found[`s${at}`], scope }] : []));
}

function ticks(turns) {
  const size = 10 ** Math.floor(Math.log10(turns / 8 + 1));
  const step = [1, 2, 5, 10].map((factor) => factor * size).find((step) => turns / step <= 12);
  return Array.from({ length: Math.floor(turns / step) }, (_, at) => (at + 1) * step);
}

/** A lane for each type of belief or, with `each`, for each belief. */
function chart(spells, turns, turn, each) {
  const at = (turn) => `${((turn - 1) / turns) * 100}%`;
  const onclick = ({ currentTarget, clientX }) => {
    const { x, width } = currentTarget.getBoundingClientRect();
    adjust({ turn: Math.min(Math.floor(((clientX - x) / width) * turns) + 1, turns) });
  };
  const track = (...content) =>
    h("div.track", { onclick }, h("span.cursor", { style: { left: at(turn), width: at(2) } }), content);
  function bar({ belief, truth, rose, fell }) {
    const label = `${belief.text}: ${plain(truth)} from turn ${rose} ${fell ? `until turn ${fell}` : "to the end"}`;
    return h(`span.bar.${tone(truth)}`, {
      role: "img",
      "aria-label": label,
      title: label,
      style: { left: at(rose), width: at((fell ?? turns + 1) - rose + 1) },
    });
  }
  const lanes = [...Map.groupBy(spells, ({ belief }) => (each ? belief.id : belief.type)).values()].map(
    (own) => {
      const standing = own.findLast(({ rose, fell }) => rose <= turn && turn < (fell ?? Infinity));
      const { belief } = standing ?? own[0];
      const said = (standing || each) && h("span", { title: belief.text }, link(belief.id, belief.text));
      const name = h("div.name", h("code", belief.type), said);
      return h(standing ? "li.lane.current" : "li.lane", name, track(own.map(bar)));
    },
  );
  const axis = track(ticks(turns).map((tick) => h("span.tick", { style: { left: at(tick + 0.5) } }, tick)));
  const key = [...new Set(spells.map(({ truth }) => truth))].map(badge);
  return h(each ? "ul.lanes" : "ul.lanes.by-type", h("li.lane.axis", h("div.name", key), axis), lanes);
}

const eventRow = ({ kind, tool, command, paths, text, status, exitCode }) =>
  h(
    "li.row",
    h(
      "div.body",
      meta(
        h("strong", plain(kind)),
        tool,
        status !== "UNKNOWN" && status && plain(status),
        exitCode !== null && `exit ${exitCode}`,
      ),
      (command || paths.length > 0) && h("p", h("code", stored(command || paths.join(", ")))),
      text && h("blockquote.lines", stored(text)),
    ),
  );

const chooser = (found, chosen) =>
  h(
    "select",
    { "aria-label": "Transcript", onchange: ({ target }) => go(changed({ log: target.value, turn: null })) },
    found.map((one) =>
      h("option", { value: one.id, selected: one === chosen }, layerName(one.scope) || "space"),
    ),
  );

export function transcripts() {
  const pages = new Pages(1000);
  const settle = debounced(120, () => adjust({ turn: range.value }));
  const range = h("input", { type: "range", min: 1, "aria-label": "Turn", oninput: settle });
  const [head, reading, lanes, aside] = [h("div"), h("strong"), h("div"), h("div.stack.sticky")];
  const body = h(
    "div.split.transcript",
    { hidden: true },
    h("section.card", h("div.turns", reading, range), lanes),
    aside,
  );

  async function load(place) {
    const found = await findTranscripts(place);
    const transcript = found.find(({ id }) => id === place.params.log) ?? found[0];
    body.hidden = !transcript?.turns;
    if (body.hidden) {
      const advice = [
        "Run ",
        h("code", "beliefgraph import FILE"),
        " on an agent's log to see what it believed at each turn.",
      ];
      return fill(
        head,
        h("div.stack", heading("Transcripts"), h("div.card", empty("No transcript here", advice))),
      );
    }
    const { scope, turns } = transcript;
    const turn = Math.max(1, Math.min(Math.trunc(place.params.turn) || turns, turns));
    const [{ page }, { slice, events }] = await Promise.all([
      pages.read(place, TIMELINE, { scope }),
      place.ask(TURN, { scope, turn, then: { turn, seq: place.seq } }),
    ]);
    const each = place.params.show === "each";
    const groupings = [
      ["By type", changed({ show: null }), !each],
      ["Each belief", changed({ show: "each" }), each],
    ];
    const summary = [
      transcript.source,
      count(turns, "turn"),
      count(transcript.eventCount, "event"),
      layerName(scope),
    ];
    fill(
      head,
      heading(
        "Beliefs over turns",
        summary.filter(Boolean).join(" · "),
        found.length > 1 && chooser(found, transcript),
        segments(groupings),
      ),
    );
    range.max = turns;
    if (document.activeElement !== range) range.value = turn;
    fill(reading, `Turn ${turn} of ${turns}`);
    fill(
      lanes,
      page.totalCount ? chart(page.nodes, turns, turn, each) : empty("No beliefs came of this transcript"),
      pages.more(page),
    );
    fill(
      aside,
      section(`What the planner sees after turn ${turn}`, null, sliceText(slice.text)),
      section(
        `What happened in turn ${turn}`,
        events.totalCount,
        h("ul.rows", events.nodes.map(eventRow)),
        rest(events),
      ),
    );
  }

  return { element: h("div.stack", head, body), load };
}
