import type { ClientBeliefFragment, SliceInput } from "./generated.js";

const MOST_IN_VIEW = 500;

/** One `before`, and what has been heard or observed since. `prompt` is ready for a model. */
export class Context {
  readonly since: string[] = [];
  answered = false;

  constructor(
    readonly prompt: string,
    readonly beliefs: ClientBeliefFragment[],
    /** The arguments that give its slice again. */
    readonly slice?: SliceInput,
  ) {}

  /** A goal or a gap is a reason to act, and no premise. */
  get shown(): string[] {
    return this.beliefs.filter(({ type }) => type !== "goal" && type !== "gap").map(({ id }) => id);
  }

  get inView(): string[] {
    return [...new Set([...this.shown.slice(0, MOST_IN_VIEW), ...this.since.slice(-MOST_IN_VIEW)])];
  }

  get handles(): string[] {
    return this.slice?.cite ? this.beliefs.slice(0, 1_000).map(({ id }) => id) : [];
  }
}

/** A call that names no context gets the latest, but only while no two turns have ever overlapped. */
export class Turns {
  overlapped = false;
  speaker?: string;
  #latest?: Context;
  #opening = 0;

  async begin(open: () => Promise<Context>): Promise<Context> {
    this.overlapped ||= this.#opening > 0;
    this.#opening++;
    try {
      const context = await open();
      const last = this.#latest;
      this.overlapped ||= last !== undefined && !last.answered && last.slice?.query !== context.slice?.query;
      return (this.#latest = context);
    } finally {
      this.#opening--;
    }
  }

  get current(): Context | undefined {
    return this.overlapped ? undefined : this.#latest;
  }
}
