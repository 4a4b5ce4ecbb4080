// One client's line to the server: it retries, and never reads from before its own last write.
import { setTimeout as sleep } from "node:timers/promises";
import { isSpanContextValid, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { documents, type Operations } from "./generated.js";

export type Name = keyof Operations;
export type Variables<N extends Name> = Operations[N]["variables"];
export type Data<N extends Name> = Operations[N]["data"];
type Written = { seq?: number };
export type Fault = { message: string; extensions?: { code?: unknown } };

/** `code` is the API's, such as BAD_INPUT, FORBIDDEN, CONFLICT or UNAVAILABLE. */
export class BeliefGraphError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
    this.name = new.target.name;
  }
}

export const hasCode = (error: unknown, ...codes: string[]): error is BeliefGraphError =>
  error instanceof BeliefGraphError && codes.includes(error.code);
export const errorOf = (fault: Fault) =>
  new BeliefGraphError(String(fault.extensions?.code ?? "INTERNAL"), fault.message);
export const waitBefore = (retry: number) => sleep(Math.min(200 * 3 ** retry, 5_000));

// For replies that aren't GraphQL, such as a proxy's.
const BY_STATUS: Record<number, string> = {
  400: "BAD_INPUT",
  401: "UNAUTHENTICATED",
  403: "FORBIDDEN",
  413: "LIMIT_EXCEEDED",
};
const BUSY_MS = 15_000;
const PLACES = ["namespace", "agent", "user", "thread"];
const tracer = trace.getTracer("beliefgraph");

// Half of a surrogate pair becomes U+FFFD. Not in a layer's names, or two could become one.
const sendable = (name: string, value: unknown) =>
  typeof value === "string" && !PLACES.includes(name) ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;

export class Connection {
  readonly url: string;
  readonly #key: string;
  #written = 0;

  constructor(
    url: string,
    key: string,
    readonly timeout: number,
    readonly retries: number,
  ) {
    if (!/^https?:\/\/[^@]+$/.test(url) || !URL.canParse(url)) {
      throw new BeliefGraphError(
        "BAD_INPUT",
        "Give the server's url (BELIEFGRAPH_URL), such as http://HOST:PORT.",
      );
    }
    if (!/^[!-~]+$/.test(key)) {
      throw new BeliefGraphError(
        "BAD_INPUT",
        "Give a key (BELIEFGRAPH_KEY) of printable ASCII, without spaces.",
      );
    }
    if (!(timeout > 0 && retries >= 0)) {
      throw new BeliefGraphError("BAD_INPUT", "The timeout must be above 0, and retries 0 or more.");
    }
    this.url = `${url.replace(/(\/graphql)?\/*$/, "")}/graphql`;
    this.#key = key;
  }

  get authorization(): string {
    return `Bearer ${this.#key}`;
  }

  /** Every try of a write has the same idempotency key, so one whose reply was lost isn't made twice. */
  async run<N extends Name>(name: N, variables: Variables<N>): Promise<Data<N>> {
    const writes = documents[name].includes("$options:WriteOptions");
    const { options } = variables as { options?: object };
    const sent = writes
      ? { ...variables, options: { idempotencyKey: crypto.randomUUID(), ...options } }
      : variables;
    for (let retry = 0; ; retry++) {
      try {
        const data = await this.execute<Data<N>>(documents[name], sent, name);
        for (const reply of writes ? Object.values<Written & { delta?: Written }>(data as never) : []) {
          this.#written = Math.max(this.#written, (reply.delta ?? reply).seq ?? 0);
        }
        return data;
      } catch (error) {
        if (!hasCode(error, "UNAVAILABLE") || retry >= this.retries) throw error;
      }
      await waitBefore(retry);
    }
  }

  /** Sends a document once. Its span has no content, since erasure can't reach a trace. */
  execute<T>(query: string, variables: object, name = "execute"): Promise<T> {
    return tracer.startActiveSpan(`beliefgraph ${name}`, { kind: SpanKind.CLIENT }, async (span) => {
      const headers: Record<string, string> = {
        Authorization: this.authorization,
        "Content-Type": "application/json",
      };
      const { traceId, spanId, traceFlags } = span.spanContext();
      if (isSpanContextValid(span.spanContext()))
        headers.traceparent = `00-${traceId}-${spanId}-0${traceFlags & 1}`;
      if (this.#written) headers["Beliefgraph-Min-Seq"] = String(this.#written);
      const { id, action, decision } = variables as {
        id?: string;
        action?: { id?: string };
        decision?: { id?: string };
      };
      span.setAttributes({
        "beliefgraph.action.id": name === "start" ? id : action?.id,
        "beliefgraph.decision.id": decision?.id,
      });
      try {
        return await this.#post<T>(headers, JSON.stringify({ query, variables }, sendable));
      } catch (error) {
        span.setAttribute("error.type", error instanceof BeliefGraphError ? error.code : "Error");
        span.setStatus({ code: SpanStatusCode.ERROR });
        throw error;
      } finally {
        span.end();
      }
    });
  }

  async #post<T>(headers: Record<string, string>, body: string): Promise<T> {
    const giveUpAt = Date.now() + BUSY_MS;
    for (;;) {
      const signal = AbortSignal.timeout(Math.ceil(this.timeout * 1_000));
      const response = await fetch(this.url, {
        method: "POST",
        headers,
        body,
        signal,
        redirect: "error",
      }).catch((error: Error) => {
        throw new BeliefGraphError(
          "UNAVAILABLE",
          `No reply came from ${this.url} (${error.cause ?? error}).`,
        );
      });
      const reply = (await response.json().catch(() => null)) as { data?: T; errors?: Fault[] } | null;
      // Spread out, so that those who were refused together don't come back together.
      const wait = (Number(response.headers.get("Retry-After")) || 1) * 1_000 * (1 + Math.random() / 2);
      if (response.status === 429 && Date.now() + wait < giveUpAt) await sleep(wait);
      else if (reply?.errors?.[0]) throw errorOf(reply.errors[0]);
      else if (reply?.data) return reply.data;
      else {
        const problem = `${this.url} replied with HTTP ${response.status} and no GraphQL result.`;
        throw new BeliefGraphError(BY_STATUS[response.status] ?? "UNAVAILABLE", problem);
      }
    }
  }
}
