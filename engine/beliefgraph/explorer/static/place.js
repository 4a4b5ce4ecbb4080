// Where and when the reader is looking: the address, made sense of against what the server has.

import { request } from "./api.js";
import { current, NO_LAYER, replace } from "./route.js";
import { released } from "./steady.js";

/** Thrown into a load that a later one has overtaken, so that it never draws. */
export class Overtaken extends Error {}

export const EVERY_LAYER = ["READABLE"];
// What waits for a person, or concerns one, must not hide in a layer that wasn't chosen.
const ACROSS_LAYERS = ["inbox", "approvals", "people", "person"];
const START = "query($owner: Boolean!) { namespaces { name seq } keys @include(if: $owner) { id name } }";

let latest = 0;

export async function locate(me) {
  const turn = ++latest;
  async function ask(query, variables) {
    const [outcome] = await Promise.allSettled([request(query, variables)]);
    await released();
    if (turn !== latest) throw new Overtaken();
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }

  const { namespaces, keys = [] } = await ask(START, { owner: me.role === "OWNER" });
  const usual = namespaces.find(({ name }) => name === "default") ?? namespaces[0];
  if (!current().params.ns && usual) replace({ ns: usual.name });
  const across = ACROSS_LAYERS.includes(current().view);
  if (across && Object.keys(NO_LAYER).some((name) => current().params[name])) replace(NO_LAYER);
  const { view, params } = current();
  const head = namespaces.find(({ name }) => name === params.ns)?.seq ?? 0;
  const past = /^\d+$/.test(params.at ?? "") && Number(params.at) < head;
  const seq = past ? Number(params.at) : head;

  const named = Object.keys(NO_LAYER).some((name) => params[name]);
  const scope = { namespace: params.ns, agent: params.agent, user: params.user, thread: params.thread };
  const layers = named ? null : EVERY_LAYER;
  const asOf = past ? { seq } : null;
  return {
    ...{ me, view, params, namespaces, head, seq, past, scope, layers, across },
    keyName: (id) => [me, ...keys].find((key) => key.id === id)?.name ?? id,
    ask: (query, variables) => ask(query, { scope, layers, asOf, namespace: scope.namespace, ...variables }),
  };
}
