export {
  ActionRun,
  AlreadyStarted,
  Denied,
  Held,
  NotStarted,
  type Action,
  type ActionOptions,
} from "./actions.js";
export { Beliefs, type Belief, type Delta, type Dispute, type Options, type Update } from "./beliefs.js";
export { BeliefGraphError } from "./connection.js";
export type { Revision } from "./feed.js";
export type {
  Operations,
  OutcomeResult,
  Quality,
  Reversibility,
  Scope,
  Truth,
  Verdict,
} from "./generated.js";
export type { Classes } from "./messages.js";
export { Context } from "./turns.js";
