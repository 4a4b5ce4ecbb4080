// Follows a namespace's revisions in every layer, reconnects when the connection drops, and notices new namespaces.

import { request, subscribe } from "./api.js";
import { fill, h } from "./dom.js";
import { EVERY_LAYER } from "./place.js";

const FEED = `subscription($scope: Scope!, $layers: [LayerChoice!], $afterSeq: Int) {
  revisions(scope: $scope, layers: $layers, afterSeq: $afterSeq) { seq }
}`;
const GATHER_MILLISECONDS = 250;
// No feed tells of a new namespace.
const LOOK_MILLISECONDS = 3000;
const LONGEST_RETRY_MILLISECONDS = 15_000;

export function live(onChange) {
  const element = h("span.live", { role: "status" });
  let known, followed, stop, retry, changed, busy;

  function show(word) {
    element.dataset.state = element.title = word;
    fill(element, h("span", word));
  }

  // One reload at a time, so that a busy namespace doesn't overtake every load before it can draw.
  async function notice() {
    changed = true;
    if (busy) return;
    busy = true;
    while (changed) {
      await new Promise((resolve) => setTimeout(resolve, GATHER_MILLISECONDS));
      changed = false;
      await onChange();
    }
    busy = false;
  }

  function connect(variables, wait) {
    stop = subscribe(
      { query: FEED, variables },
      {
        onReady() {
          if (element.dataset.state === "offline") notice();
          show("live");
        },
        onReply({ data }) {
          if (data) [variables.afterSeq, wait] = [data.revisions.seq, 500];
          notice();
        },
        onEnd() {
          show("offline");
          retry = setTimeout(connect, wait, variables, Math.min(wait * 2, LONGEST_RETRY_MILLISECONDS));
        },
      },
    );
  }

  const names = (namespaces) => JSON.stringify(namespaces.map(({ name }) => name));

  async function look() {
    const found = !document.hidden && (await request("{ namespaces { name } }").catch(() => null));
    if (found && names(found.namespaces) !== known) notice();
    setTimeout(look, LOOK_MILLISECONDS);
  }

  function follow({ scope: { namespace }, namespaces, head }) {
    known = names(namespaces);
    if (!namespace || namespace === followed) return;
    followed = namespace;
    stop?.();
    clearTimeout(retry);
    show("connecting");
    connect({ scope: { namespace }, layers: EVERY_LAYER, afterSeq: head }, 500);
  }

  setTimeout(look, LOOK_MILLISECONDS);
  return { element, follow };
}
