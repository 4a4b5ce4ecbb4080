// An action from decision to outcome.
import { BeliefGraphError, type Connection, hasCode } from "./connection.js";
import type { ActionInput, ClientActionFragment, OutcomeResult, Scope } from "./generated.js";
import type { Context } from "./turns.js";

export type Action = ClientActionFragment;

export interface ActionOptions extends Partial<Omit<ActionInput, "intent" | "decision">> {
  /** By default, the beliefs that the turn's `before` showed. */
  reliesOn?: string[];
  question?: string;
  rationale?: string;
  context?: Context;
}

/** The work didn't run. `action` is the action as it stands. */
export class NotStarted extends BeliefGraphError {
  constructor(
    code: string,
    state: string,
    readonly action: Action,
  ) {
    super(code, `The action '${action.id}' ${state} ${action.reasons.join(" ")}`.trim());
  }
}

/** The gate wants an approval or better evidence. Run again under `action.id` once there is one. */
export class Held extends NotStarted {
  constructor(action: Action) {
    super("HELD", "is held until its grounds go or it is approved.", action);
  }
}

export class Denied extends NotStarted {
  constructor(action: Action) {
    super("DENIED", "is denied.", action);
  }
}

export class AlreadyStarted extends NotStarted {
  constructor(action: Action) {
    super("CONFLICT", "has already started. To do it again, give it a new id.", action);
  }
}

export class ActionRun {
  readonly id: string;
  readonly decisionId: string;

  constructor(
    private readonly connection: Connection,
    private readonly scope: Scope,
    private readonly intent: string,
    private readonly options: ActionOptions,
  ) {
    this.id = options.id ?? `action-${crypto.randomUUID()}`;
    this.decisionId = `${this.id}:decision`;
  }

  /** Runs `work` only if the gate allows it, and records how it ended. It throws Held or Denied. */
  async run<T>(work: () => T | PromiseLike<T>): Promise<T> {
    await this.start();
    let value: T;
    try {
      value = await work();
    } catch (error) {
      // The name alone: a message may hold a secret. The work's error matters more than a lost outcome.
      await this.finish("FAILURE", error instanceof Error ? error.name : undefined).catch(() => {});
      throw error;
    }
    await this.finish("SUCCESS").catch((error: Error) => {
      error.message += ` The action '${this.id}' ran. Only recording its outcome failed.`;
      throw error;
    });
    return value;
  }

  async decide(): Promise<void> {
    const { connection, scope, decisionId: id } = this;
    const { question = "What should be done next?", rationale, context } = this.options;
    // A rerun sees other beliefs than the first run did, and must still be the same decision.
    const reliesOn =
      this.options.reliesOn ??
      (await connection.run("decision", { scope, id })).decision?.reliesOn.map((belief) => belief.id) ??
      context?.shown ??
      [];
    const decision = { id, question, choice: this.intent, rationale, reliesOn, slice: context?.slice };
    await connection.run("decide", { scope, decision });
  }

  /** Decides, and asks for the gate's verdict without starting. */
  async propose(): Promise<Action> {
    await this.decide();
    const { reliesOn, question, rationale, context, reversibility = "IRREVERSIBLE", ...given } = this.options;
    const action = { ...given, id: this.id, intent: this.intent, decision: this.decisionId, reversibility };
    const { proposeAction } = await this.connection.run("propose", { scope: this.scope, action });
    if (["STARTED", "FINISHED"].includes(proposeAction.status)) throw new AlreadyStarted(proposeAction);
    return proposeAction;
  }

  async start(): Promise<Action> {
    await this.propose();
    const { startAction } = await this.connection
      .run("start", { scope: this.scope, id: this.id })
      .catch(async (error) => {
        if (hasCode(error, "CONFLICT")) await this.propose();
        throw error;
      });
    if (startAction.verdict === "DENY") throw new Denied(startAction);
    if (startAction.verdict === "HOLD") throw new Held(startAction);
    return startAction;
  }

  /** False on an AGENT key, which may not say how its own action ended. */
  async finish(result: OutcomeResult, detail?: string): Promise<boolean> {
    try {
      await this.connection.run("outcome", { scope: this.scope, action: this.id, result, detail });
      return true;
    } catch (error) {
      if (hasCode(error, "FORBIDDEN")) return false;
      throw error;
    }
  }
}
