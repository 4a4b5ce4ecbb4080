// A model's call of a gated tool. Its decision is recorded with the call, and found again by the call's id,
// so a paused run can go on in any process.
import { createHash } from "node:crypto";
import { type Action, type ActionOptions, type ActionRun, Held } from "./actions.js";
import type { Beliefs } from "./beliefs.js";
import { BeliefGraphError, type Data, hasCode } from "./connection.js";
import type { Context } from "./turns.js";

type Proposal = Data<"decided">["decisions"]["nodes"][number]["actions"]["nodes"][number];
const PROBED = 20;

/** The action behind a paused tool call, with the gate's reasons. */
export async function actionFor(beliefs: Beliefs, toolCallId: string): Promise<Action | null> {
  return beliefs.getAction((await Gated.find(beliefs, toolCallId)).id);
}

/** The latest call under an id. Some models use their ids again, so the calls under one are numbered. */
export class Gated {
  #count = 0;
  #proposal?: Proposal;

  private constructor(
    private readonly beliefs: Beliefs,
    private readonly stem: string,
  ) {}

  static async find(beliefs: Beliefs, callId: string): Promise<Gated> {
    const { agent, user, thread } = beliefs.scope;
    const digest = createHash("sha256")
      .update(JSON.stringify([agent, user, thread, callId]))
      .digest("hex");
    const gated = new Gated(beliefs, `call-${digest.slice(0, 24)}`);
    for (;;) {
      const ids = Array.from(
        { length: PROBED },
        (_, step) => `${gated.stem}-${gated.#count + step + 1}:decision`,
      );
      const found = (await beliefs.run("decided", { ids })).decisions.nodes;
      gated.#count += found.length;
      if (found.length) gated.#proposal = found.at(-1)?.actions.nodes[0];
      if (found.length < PROBED) return gated;
    }
  }

  get id(): string {
    return `${this.stem}-${this.#count}`;
  }

  async decide(tool: string, context: Context): Promise<void> {
    this.#count++;
    await this.beliefs.action(`Call ${tool}`, { id: this.id, reliesOn: context.inView, context }).decide();
  }

  run(call: ActionOptions): ActionRun {
    if (!this.#count)
      throw new BeliefGraphError("DENIED", "What the call rested on wasn't recorded. Make the call again.");
    return this.beliefs.action(`Call ${call.tool}`, { ...call, id: this.id });
  }

  /** `approved` is the framework's word. It counts for a call that was held, if the key may approve. */
  async start(call: ActionOptions, approved: boolean): Promise<ActionRun> {
    const run = this.run(call);
    try {
      await run.start();
    } catch (held) {
      if (!(held instanceof Held && approved && this.#proposal)) throw held;
      await this.beliefs
        .approve({ id: this.id, seenSeq: this.#proposal.seq }, "Approved in the agent's run")
        .catch((error) => {
          const doubts = `New doubts arose after approval was asked for. ${held.action.reasons.join(" ")}`;
          if (hasCode(error, "CONFLICT")) throw new BeliefGraphError("DENIED", doubts);
          throw hasCode(error, "FORBIDDEN") ? held : error;
        });
      await run.start();
    }
    return run;
  }

  /** Takes a call that will never run out of the queue of approvals, if the key may. */
  async drop(): Promise<void> {
    const { status = "", verdict } = this.#proposal ?? {};
    if (verdict === "DENY" || !["PROPOSED", "APPROVED"].includes(status)) return;
    await this.beliefs.reject(this.id, "The agent's run went on without it").catch((error) => {
      if (!hasCode(error, "FORBIDDEN")) throw error;
    });
  }
}
