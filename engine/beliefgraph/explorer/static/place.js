// Where and when the reader is looking: the address, made sense of against what the server has.

import { request } from "./api.js";
import { current, replace } from "./route.js";

/** Thrown into a load that a later one has overtaken, so that it never draws. */
export class Overtaken extends Error {}

let latest = 0;

export async function locate(me) {
  const turn = ++latest;
  async function ask(query, variables) {
    const [outcome] = await Promise.allSettled([request(query, variables)]);
    if (turn !== latest) throw new Overtaken();
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }

  const { namespaces } = await ask("{ namespaces { name seq } }");
  const usual = namespaces.find(({ name }) => name === "default") ?? namespaces[0];
  if (!current().params.ns && usual) replace({ ns: usual.name });
  const { view, params } = current();
  const head = namespaces.find(({ name }) => name === params.ns)?.seq ?? 0;
  const past = /^\d+$/.test(params.at ?? "") && Number(params.at) < head;
  const seq = past ? Number(params.at) : head;

  const named = Boolean(params.layer || params.agent || params.user || params.thread);
  const { agent, user } = named ? params : me;
  const scope = { namespace: params.ns, agent, user, thread: params.thread };
  // A key that is pinned may not read all layers.
  const layers = named || me.agent || me.user ? null : ["ALL"];
  const asOf = past ? { seq } : null;
  return {
    ...{ me, view, params, namespaces, head, seq, past, scope, layers },
    ask: (query, variables) => ask(query, { scope, layers, asOf, namespace: scope.namespace, ...variables }),
  };
}
