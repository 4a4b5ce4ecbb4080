import { type Action, type ActionOptions, ActionRun } from "./actions.js";
import { BeliefGraphError, Connection, type Data, type Name, type Variables } from "./connection.js";
import { follow, type Revision } from "./feed.js";
import type * as api from "./generated.js";
import { asText, type Classes, classOf, type Message, readMessages } from "./messages.js";
import { Context, Turns } from "./turns.js";

export type Belief = api.ClientBeliefFragment;
export type Delta = api.ClientDeltaFragment;
export type Dispute = api.DisputeSidesFragment;
/** `text` is what was given, less any handles. */
export type Update = Delta & { text: string };
type Sighting = Omit<api.ObservationInput, "content">;

export interface Options {
  agent?: string;
  user?: string;
  thread?: string;
  /** By default BELIEFGRAPH_URL. */
  url?: string;
  /** By default BELIEFGRAPH_KEY. */
  key?: string;
  /** In seconds. */
  timeout?: number;
  retries?: number;
}

interface Moment {
  at?: Date | string;
  context?: Context;
}

const HANDLES = /[ \t]*\[b\d{1,4}(?:[,; ]+b\d{1,4})*\]/g;
const NAME = 256;
const timeOf = (at?: Date | string) => (at instanceof Date ? at.toISOString() : at);

/** Writes go to the narrowest layer named. Reads see that layer and the wider ones. */
export class Beliefs {
  readonly scope: api.Scope;
  #connection: Connection;
  readonly #options: Options;
  readonly #turns = new Turns();

  constructor(namespace = process.env.BELIEFGRAPH_NAMESPACE || "default", options: Options = {}) {
    const { agent, user, thread, timeout = 600, retries = 3 } = options;
    const { url = process.env.BELIEFGRAPH_URL ?? "", key = process.env.BELIEFGRAPH_KEY ?? "" } = options;
    this.scope = { namespace, agent, user, thread };
    this.#options = { ...options, url, key };
    this.#connection = new Connection(url, key, timeout, retries);
  }

  /** A client for another user, in no thread, over the same connection. */
  withUser(user: string | undefined): Beliefs {
    return this.#within({ user, thread: undefined });
  }

  /** A client for another thread, over the same connection. */
  withThread(thread: string | undefined): Beliefs {
    return this.#within({ thread });
  }

  #within(layer: Options): Beliefs {
    const other = new Beliefs(this.scope.namespace, { ...this.#options, ...layer });
    other.#connection = this.#connection;
    return other;
  }

  /** Runs any of the clients' shared operations, in this scope and namespace. */
  run<N extends Name>(name: N, variables: Omit<Variables<N>, "scope" | "namespace">): Promise<Data<N>> {
    const place = { scope: this.scope, namespace: this.scope.namespace };
    return this.#connection.run(name, { ...place, ...variables } as Variables<N>);
  }

  /** Runs any GraphQL document, once, and gives its `data`. */
  execute<T = unknown>(document: string, variables: object = {}): Promise<T> {
    return this.#connection.execute(document, variables);
  }

  /** What holds and bears on `text`, within `budget` tokens. It stores nothing, and begins a turn. */
  before(
    text?: string,
    options: { budget?: number; moves?: number; speaker?: string; cite?: boolean } = {},
  ): Promise<Context> {
    const { budget, moves, cite } = options;
    const speaker =
      options.speaker ?? this.scope.user ?? (this.#turns.overlapped ? undefined : this.#turns.speaker);
    return this.#turns.begin(async () => {
      const { prompt } = await this.run("context", { query: text, speaker, cite, budget, moves });
      const { seq, beliefs } = prompt.slice;
      return new Context(prompt.text, beliefs, {
        query: text,
        speaker,
        cite,
        seq,
        budget: prompt.sliceBudget,
      });
    });
  }

  /** Observes what a turn produced: a model's reply, or a tool's result as text or values. */
  async after(
    produced: unknown,
    options: Moment & {
      tool?: string;
      source?: string;
      quality?: api.Quality;
      action?: string;
      key?: string[];
      requires?: string[];
    } = {},
  ): Promise<Update> {
    const {
      tool,
      quality = "MODEL_INFERENCE",
      action,
      key,
      requires,
      at,
      context = this.#turns.current,
    } = options;
    const source = options.source ?? (tool && `tool:${tool}`);
    if (typeof produced !== "string" && !source) {
      throw new BeliefGraphError(
        "BAD_INPUT",
        "A model's reply is a string. For a tool's result, name the tool.",
      );
    }
    const isReply = quality === "MODEL_INFERENCE" && !tool;
    const update = await this.#observe(asText(produced), context, {
      ...(isReply ? this.#reply(context) : quality === "MODEL_INFERENCE" && { basedOn: context?.inView }),
      ...{ source: source ?? this.#ownSource, quality, action, key, requires, observedAt: timeOf(at) },
      tags: tool ? [`tool:${tool}`] : [],
    });
    if (isReply && !context && this.#turns.overlapped && !requires?.length) {
      update.warnings.push("Turns overlap on this client. Pass `context`.");
    }
    return update;
  }

  /** Records a person's words as their assertion. The client's user is the default speaker. HARNESS. */
  async heard(text: string, options: Moment & { speaker?: string; subject?: string } = {}): Promise<Update> {
    if (typeof text !== "string") {
      throw new BeliefGraphError(
        "BAD_INPUT",
        "heard takes one message as a string. For a list of messages, use ingest.",
      );
    }
    const { speaker, subject, at, context = this.#turns.current } = options;
    return this.#observe(text, context, { ...this.#voice(speaker), subject, observedAt: timeOf(at) });
  }

  /** Stores what is new in a list of AI SDK, OpenAI or Anthropic messages, each in its role's class. HARNESS. */
  async ingest(
    messages: readonly unknown[],
    options: { tools?: Classes; context?: Context } = {},
  ): Promise<Update[]> {
    const { tools = {}, context = this.#turns.current } = options;
    const kept = readMessages(messages).flatMap((message) => {
      const sighting = message.text.trim() && !message.failed && this.#sighting(message, tools);
      return sighting ? [{ ...message, id: message.id?.slice(-NAME) ?? message.at, sighting }] : [];
    });
    const listed = kept.map(({ text, id, sighting: { quality, actor } }) => ({
      content: text,
      quality,
      actor,
      id,
    }));
    const { observations, beliefs } = (await this.run("known_messages", { messages: listed })).knownMessages;
    const turn = new Context("", context?.beliefs ?? [], { ...context?.slice });
    turn.since.push(...(context?.since ?? []), ...beliefs);
    const updates: Update[] = [];
    let follows: string | undefined;
    for (const [index, { kind, text, id, at, sighting }] of kept.entries()) {
      if (kind === "person" && turn.slice) turn.slice.query = text;
      if (observations[index]) {
        follows = observations[index];
        continue;
      }
      const reply = kind === "reply" && this.#reply(turn);
      const update = await this.#observe(text, turn, {
        ...sighting,
        ...reply,
        observedAt: at,
        message: { id, follows },
      });
      context?.since.push(...update.beliefs.filter(({ holds }) => holds).map((belief) => belief.id));
      if (context && reply) context.answered = true;
      follows = update.observation?.id;
      updates.push(update);
    }
    return updates;
  }

  get #ownSource(): string {
    return this.scope.agent ? `agent:${this.scope.agent}` : "agent";
  }

  #sighting({ kind, name }: Message, tools: Classes): Sighting | null {
    if (kind === "person")
      return this.#voice(name?.toLowerCase() === this.scope.user?.toLowerCase() ? undefined : name);
    if (kind === "reply") return { source: this.#ownSource, quality: "MODEL_INFERENCE" };
    const [source, quality] = [`tool:${name ?? "unknown"}`, classOf(name, tools)];
    return quality && { source, quality, tags: [source] };
  }

  #voice(speaker = "user"): Sighting {
    const { user, thread } = this.scope;
    const actor = (this.#turns.speaker = speaker === "user" ? (user ?? speaker) : speaker);
    const source = `person:${actor}`;
    return {
      source,
      group: source,
      actor,
      quality: "HUMAN_ASSERTION",
      heardIn: actor === user ? thread : undefined,
    };
  }

  #reply(context?: Context): Partial<Sighting> {
    if (!context) return {};
    context.answered = true;
    return { basedOn: context.inView, handles: context.handles, answers: context.slice?.query?.slice(-NAME) };
  }

  async #observe(content: string, context: Context | undefined, sighting: Sighting) {
    // A user's own words go to their layer, and outlast the thread.
    const scope = sighting.heardIn ? { ...this.scope, thread: undefined } : this.scope;
    const { observe } = await this.#connection.run("ingest", {
      scope,
      observation: { content, ...sighting },
    });
    context?.since.push(...observe.beliefs.filter(({ holds }) => holds).map(({ id }) => id));
    return { ...observe, text: sighting.handles?.length ? content.replace(HANDLES, "") : content };
  }

  /** Stores claims as they are written, with their evidence and warrants. */
  async assert(...claims: api.ClaimInput[]): Promise<Delta> {
    return (await this.run("assert", { claims })).assertClaims;
  }

  /** Withdraws a belief as wrong, with whatever rested on it alone. It stays in history. */
  async retract(id: string, reason?: string): Promise<Delta> {
    const layer = this.scope.user && this.scope.thread ? (await this.get(id))?.scope : undefined;
    const client = layer?.user && !layer.thread ? this.withThread(undefined) : this;
    return (await client.run("retract", { id, reason })).retract;
  }

  async get(id: string): Promise<Belief | null> {
    return (await this.run("belief", { id })).belief;
  }

  /** Why a belief holds or doesn't, down to the root cause. */
  async why(id: string): Promise<Data<"why">["explain"]> {
    return (await this.run("why", { id })).explain;
  }

  /** An action to `run` through the gate. The same `id` resumes the same action. */
  action(intent: string, options: ActionOptions = {}): ActionRun {
    return new ActionRun(this.#connection, this.scope, intent, {
      ...options,
      context: options.context ?? this.#turns.current,
    });
  }

  async getAction(id: string): Promise<Action | null> {
    return (await this.run("action", { id })).action;
  }

  /** Lets a held action start. Given as it was read, it is refused if it has a new ground. APPROVER. */
  async approve(action: string | Pick<Action, "id" | "seenSeq">, reason?: string): Promise<Action> {
    const seen = typeof action === "string" ? { id: action } : { id: action.id, seenSeq: action.seenSeq };
    return (await this.run("approve", { ...seen, reason })).approveAction;
  }

  /** Denies an action for good. APPROVER. */
  async reject(action: string, reason?: string): Promise<Action> {
    return (await this.run("reject", { id: action, reason })).rejectAction;
  }

  /** The decisions and actions of an OpenTelemetry trace. */
  async traced(traceId: string) {
    const { decisions, actions } = await this.run("traced", { traceId: traceId.toLowerCase() });
    return { decisions: decisions.nodes, actions: actions.nodes };
  }

  /** The open disputes beneath a belief, a decision or an action, with both sides. */
  async disputes(id: string): Promise<Dispute[]> {
    const { belief, decision, action } = await this.run("disputes", { id });
    const found = belief ?? decision ?? action;
    if (!found)
      throw new BeliefGraphError(
        "NOT_FOUND",
        `There is no belief, decision or action '${id}' in this scope.`,
      );
    return found.disputes;
  }

  /** Rules against `loser`, which is retracted. */
  async resolveDispute(conflict: string, loser: string, reason?: string): Promise<Delta> {
    const layers = await this.run("conflict_layers", { id: conflict, loser });
    const scope = layers.belief?.scope ?? this.scope;
    return (await this.#connection.run("resolve_conflict", { scope, id: conflict, loser, reason }))
      .resolveConflict.delta;
  }

  /** Keeps today's standing, and sets the losing words aside. */
  async dismissDispute(conflict: string, reason?: string): Promise<Delta> {
    const scope =
      (await this.run("conflict_layers", { id: conflict, loser: conflict })).conflict?.scope ?? this.scope;
    return (await this.#connection.run("dismiss_conflict", { scope, id: conflict, reason })).dismissConflict
      .delta;
  }

  /** Revisions in order, from now or after a commit, with no gap or repeat across reconnections. */
  async subscribe(
    options: { afterSeq?: number; signal?: AbortSignal } = {},
  ): Promise<AsyncGenerator<Revision, void>> {
    const afterSeq = options.afterSeq ?? (await this.run("head", {})).slice.seq;
    return follow(this.#connection, this.scope, afterSeq, options.signal);
  }
}
