// A transcript's beliefs as bars over its turns, and what the planner would have seen at one turn.

import { debounced, fill, h, offer } from "../dom.js";
import { paged } from "../pages.js";
import { badge, empty, heading, meta, rest, section, segments, stored } from "../parts.js";
import { adjust, changed, go, href, replace } from "../route.js";
import { HERE, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { count, layerName, moment, plain, tone } from "../words.js";
import { sliceText } from "./slice.js";
import { inside, LOG, namedLog, turnOf } from "./turns.js";

const LOGS = `query(${PLACE}, ${PAGING}) { page: transcripts(${HERE}, ${PAGED}) { ${PAGE} nodes { ${LOG} } } }`;
const TIMELINE = `query($scope: Scope!, $asOf: AsOf, ${PAGING}) {
  page: timeline(scope: $scope, asOf: $asOf, ${PAGED}) { ${PAGE} nodes { truth rose fell belief { id type text } } }
}`;
const EVENTS = `query($scope: Scope!, $asOf: AsOf, ${PAGING}, $turn: Int!) {
  page: events(scope: $scope, asOf: $asOf, ${PAGED}, turn: $turn) {
    ${PAGE} nodes { id kind tool command paths text status exitCode failed }
  }
}`;
const SLICE = "query($scope: Scope!, $asOf: AsOf) { slice(scope: $scope, asOf: $asOf) { text } }";
const MORE_LOGS = "more";
// That one of these is well supported is bad news.
const TROUBLES = {
  FAILURE: ["validation_failed", "pipeline_failed", "failure_signature_active", "issue_under_diagnosis"],
  PENDING: ["validation_pending", "user_approval_pending", "action_blocked", "blocker"],
};

const wordOf = ({ belief, truth }) =>
  (truth === "SUPPORTED" && Object.keys(TROUBLES).find((word) => TROUBLES[word].includes(belief.type))) ||
  truth;

function ticks(turns) {
  const size = 10 ** Math.floor(Math.log10(turns / 8 + 1));
  const step = [1, 2, 5, 10].map((factor) => factor * size).find((step) => turns / step <= 12);
  return Array.from({ length: Math.floor(turns / step) }, (_, at) => (at + 1) * step);
}

/** A lane for each type of belief or, with `each`, for each belief. */
function chart(spells, { id: log, turns }, turn, each) {
  const at = (turn) => `${((turn - 1) / turns) * 100}%`;
  const onclick = ({ currentTarget, clientX }) => {
    const { x, width } = currentTarget.getBoundingClientRect();
    adjust({ turn: Math.min(Math.floor(((clientX - x) / width) * turns) + 1, turns) });
  };
  const track = (...content) =>
    h("div.track", { onclick }, h("span.cursor", { style: { left: at(turn), width: at(2) } }), content);
  function bar(spell) {
    const { belief, truth, rose, fell } = spell;
    const label = `${belief.text}: ${plain(truth)} from turn ${rose} ${fell ? `until turn ${fell}` : "to the end"}`;
    return h(`span.bar.${tone(wordOf(spell))}${truth === "CONTRADICTED" ? ".untrue" : ""}`, {
      role: "img",
      "aria-label": label,
      title: label,
      style: { left: at(rose), width: at((fell ?? turns + 1) - rose + 1) },
    });
  }
  const lanes = [...Map.groupBy(spells, ({ belief }) => (each ? belief.id : belief.type)).values()].map(
    (own) => {
      const standing = own.findLast(({ rose, fell }) => rose <= turn && turn < (fell ?? Infinity));
      const { belief, rose } = standing ?? own[0];
      const address = href("record", { id: belief.id, log, turn: Math.max(turn, rose) });
      const said =
        (standing || each) &&
        h("span", { title: belief.text }, h("a.record", { href: address }, stored(belief.text)));
      const name = h("div.name", h("code", belief.type), said);
      return h(standing ? "li.lane.current" : "li.lane", name, track(own.map(bar)));
    },
  );
  const axis = track(ticks(turns).map((tick) => h("span.tick", { style: { left: at(tick + 0.5) } }, tick)));
  const key = [...new Set(spells.map(wordOf))].map(badge);
  return h(each ? "ul.lanes" : "ul.lanes.by-type", h("li.lane.axis", h("div.name", key), axis), lanes);
}

const eventRow = ({ id, kind, tool, command, paths, text, status, exitCode, failed }) =>
  h(
    "li.row",
    { "data-id": id },
    h(
      "div.body",
      meta(
        h("strong", plain(kind)),
        tool,
        failed ? badge("FAILED") : status !== "UNKNOWN" && plain(status),
        exitCode !== null && `exit ${exitCode}`,
      ),
      (command || paths.length > 0) && h("p", h("code", h("bdi", command || paths.join(", ")))),
      // A failure's output opens at its end, where runners say what failed.
      text && h(failed ? "blockquote.lines.tail" : "blockquote.lines", { tabindex: 0 }, h("bdi", text)),
    ),
  );

const logName = ({ scope, source, recordedAt }) =>
  `${layerName(scope) || "space"} · ${source} · ${moment(recordedAt)}`;

export function transcripts() {
  let logs, drawn;
  const settle = debounced(120, () => adjust({ turn: range.value }));
  const range = h("input", { type: "range", min: 1, "aria-label": "Turn", oninput: settle });
  function step(by) {
    range.stepUp(by);
    adjust({ turn: range.value });
  }
  const stepper = (label, sign, by) =>
    h("button.step", { "aria-label": label, onclick: () => step(by) }, sign);
  const chooser = h("select.logs", {
    "aria-label": "Transcript",
    onchange: () =>
      chooser.value === MORE_LOGS ? logs.grow() : go(changed({ log: chooser.value, turn: null })),
  });
  const [summary, grouping, reading, lanes] = [h("span"), h("div"), h("strong"), h("div")];
  const [nothing, sliced, happened] = [h("div.card"), h("div"), h("div")];
  const head = heading("Beliefs over turns", summary, chooser, grouping);
  const steps = h("div.controls", stepper("Previous turn", "‹", -1), stepper("Next turn", "›", 1), reading);
  const body = h(
    "div.split.transcript",
    h("section.card", h("div.turns", steps, range), lanes),
    h("div.stack.sticky", happened, sliced),
  );
  body.hidden = nothing.hidden = chooser.hidden = true;
  const advice = " on an agent's log to see what it believed at each turn.";
  fill(nothing, empty("No transcript here", "Run ", h("code", "beliefgraph import FILE"), advice));

  async function load(place) {
    logs = await paged(place, LOGS, {}, 100);
    const log = place.params.log ? await namedLog(place) : logs.nodes[0];
    const options = [...logs.nodes, log].filter(Boolean).map((each) => [each.id, logName(each)]);
    if (logs.pageInfo.hasNextPage) options.push([MORE_LOGS, "More transcripts…"]);
    offer(chooser, [...new Map(options)], log?.id);
    chooser.hidden = chooser.length < 2;
    nothing.hidden = Boolean(log?.turns);
    body.hidden = !nothing.hidden;
    if (body.hidden) return;
    // Named in the address, so that a link still shows this one after another is imported.
    replace({ log: log.id });

    const turn = turnOf(place, log);
    const [spells, events, { slice }] = await Promise.all([
      paged(inside(place, log), TIMELINE, {}, 1000),
      paged(inside(place, log), EVENTS, { turn }, 20),
      inside(place, log, turn).ask(SLICE),
    ]);
    const each = place.params.show === "each";
    const facts = [
      log.source,
      count(log.turns, "turn"),
      count(log.eventCount, "event"),
      layerName(log.scope),
    ];
    fill(summary, facts.filter(Boolean).join(" · "));
    fill(
      grouping,
      segments([
        ["By type", changed({ show: null }), !each],
        ["Each belief", changed({ show: "each" }), each],
      ]),
    );
    range.max = log.turns;
    if (document.activeElement !== range) range.value = turn;
    fill(reading, `Turn ${turn} of ${log.turns}`);
    fill(
      lanes,
      spells.totalCount ? chart(spells.nodes, log, turn, each) : empty("No beliefs came of this transcript"),
      rest(spells),
    );
    fill(sliced, section(`What the planner sees after turn ${turn}`, null, sliceText(slice.text)));
    // Drawing the same output again would lose the reader's place in it.
    const given = JSON.stringify([turn, events]);
    if (given === drawn) return;
    drawn = given;
    const rows = h("ul.rows", events.nodes.map(eventRow));
    fill(happened, section(`What happened in turn ${turn}`, events.totalCount, rows, rest(events)));
  }

  return { element: h("div.stack", head, nothing, body), load };
}
