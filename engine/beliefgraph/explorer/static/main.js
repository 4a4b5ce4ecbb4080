// Starts the explorer, and draws the view that the address names.
//
// A view is a function that gives `{ element, load }`. It is built once, and `load(place)` runs again whenever
// the address, the moment or the data changes, so its controls and its graph keep their state. A view with no tab
// of its own also gives `tab()`, which names the one that it belongs under.

import { fill, h } from "./dom.js";
import { listenForKeys } from "./keyboard.js";
import { live } from "./live.js";
import { empty, failure } from "./parts.js";
import { locate, Overtaken } from "./place.js";
import { changed, current, href, NO_LAYER } from "./route.js";
import { signIn } from "./signin.js";
import { slider } from "./slider.js";
import { steady } from "./steady.js";
import { topbar } from "./topbar.js";
import { approvals } from "./views/approvals.js";
import { beliefs } from "./views/beliefs.js";
import { changes } from "./views/changes.js";
import { conflicts } from "./views/conflicts.js";
import { decisions } from "./views/decisions.js";
import { inbox } from "./views/inbox.js";
import { people, person } from "./views/people.js";
import { record } from "./views/record.js";
import { sources } from "./views/sources.js";
import { transcripts } from "./views/transcripts.js";
import { whatIf } from "./views/what-if.js";

const TABS = {
  inbox: "Inbox",
  beliefs: "Beliefs",
  people: "People",
  decisions: "Decisions",
  approvals: "Approvals",
  conflicts: "Conflicts",
  sources: "Sources",
  "what-if": "What if",
  changes: "Changes",
  transcripts: "Transcripts",
};
const VIEWS = {
  inbox,
  beliefs,
  people,
  person,
  decisions,
  approvals,
  conflicts,
  sources,
  "what-if": whatIf,
  changes,
  transcripts,
  record,
  source: record,
};

const notice = (...content) => ({ element: h("div.card", empty(...content)), load() {} });

function build(place, name) {
  if (!place.scope.namespace) {
    const commands = [
      h("code", "beliefgraph demo"),
      " for an example, or ",
      h("code", "beliefgraph import FILE"),
    ];
    return notice("Nothing is stored yet", "Run ", commands, " for a registry or a transcript of your own.");
  }
  if (Object.hasOwn(VIEWS, name)) return VIEWS[name](place);
  return notice("There is no such page", h("a", { href: href("inbox") }, "Go to the inbox"));
}

function report(error, place) {
  if (error.code === "UNAUTHENTICATED") return location.reload();
  const missing = error.code === "NOT_FOUND";
  fill(
    problem,
    failure(
      error,
      missing && place?.past && h("a.button", { href: changed({ at: null }) }, "Look at now"),
      missing && !place?.layers && h("a.button", { href: changed(NO_LAYER) }, "Look in all layers"),
      !missing && h("button", { onclick: draw }, "Try again"),
    ),
  );
  // What is on the page belongs to another moment.
  stage.hidden = missing;
  if (!error.code) console.error(error);
}

async function draw() {
  // A link from `beliefgraph open` that is pasted into an open tab doesn't load the page afresh.
  if (current().params.ticket) return location.reload();
  let place;
  main.ariaBusy = "true";
  try {
    place = await locate(me);
    const { view: name, params } = place;
    const identity = JSON.stringify([name, place.scope, place.layers, params.id, params.name, params.do]);
    if (shown?.identity !== identity) {
      shown = { identity, ...build(place, name) };
      fill(stage, shown.element);
      scrollTo(0, 0);
      document.title = [TABS[name], place.scope.namespace, "beliefgraph"].filter(Boolean).join(" · ");
    }
    stage.hidden = false;
    if (Object.hasOwn(TABS, name)) bar.mark(name);
    feed.follow(place);
    const loads = [shown.load(place), bar.show(place), place.scope.namespace && time.show(place)];
    await Promise.all(loads);
    if (shown.tab) bar.mark(shown.tab());
    fill(problem);
    restore();
  } catch (error) {
    if (error instanceof Overtaken) return;
    report(error, place);
  }
  main.ariaBusy = null;
}

const me = await signIn();
const feed = live(draw);
const bar = topbar(me, TABS, feed.element);
const time = slider();
const problem = h("div");
const stage = h("div");
const main = h("main", { tabindex: -1 }, problem, stage);
const restore = steady(main);
let shown;

fill(document.body, bar.element, main, time.element, h("div.toasts", { role: "status" }));
listenForKeys(time);
addEventListener("hashchange", draw);
addEventListener("refresh", draw);
draw();
