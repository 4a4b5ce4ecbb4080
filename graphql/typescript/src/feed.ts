import { createClient } from "graphql-ws/client";
import WebSocket from "ws";
import { BeliefGraphError, type Connection, type Data, errorOf, waitBefore } from "./connection.js";
import { type ClientRevisionFragment, documents, type Scope } from "./generated.js";

export type Revision = ClientRevisionFragment;
const REFUSED = [4401, 4403];

/** Each new socket goes on after the last revision, so there is no gap or repeat. */
export async function* follow(
  connection: Connection,
  scope: Scope,
  afterSeq: number,
  signal?: AbortSignal,
): AsyncGenerator<Revision, void> {
  let after: string | undefined;
  for (let failures = 0; !signal?.aborted; failures++) {
    const client = createClient({
      url: connection.url.replace(/^http/, "ws"),
      webSocketImpl: WebSocket,
      connectionParams: { authorization: connection.authorization },
      retryAttempts: 0,
    });
    const results = client.iterate<Data<"feed">>({
      query: documents.feed,
      variables: { scope, afterSeq, after },
    });
    const stop = () => void results.return?.();
    const began = Date.now();
    signal?.addEventListener("abort", stop);
    try {
      for await (const { data, errors } of results) {
        if (errors?.[0]) throw errorOf(errors[0]);
        if (signal?.aborted) return;
        if (data) {
          [after, failures] = [data.revisions.cursor, 0];
          yield data.revisions;
        }
      }
    } catch (error) {
      const fault = Array.isArray(error) ? errorOf(error[0]) : error;
      if (fault instanceof BeliefGraphError && fault.code !== "UNAVAILABLE") throw fault;
      if (REFUSED.includes((fault as { code: number }).code)) {
        throw new BeliefGraphError("UNAUTHENTICATED", "The server refused the key. Check BELIEFGRAPH_KEY.");
      }
    } finally {
      signal?.removeEventListener("abort", stop);
      // It fails if the socket never opened, which is dealt with above.
      await Promise.resolve(client.dispose()).catch(() => {});
    }
    if (signal?.aborted) return;
    // A quiet feed that lasted is a success too, or rare drops would add up to a failure.
    if (Date.now() - began > 60_000) failures = 0;
    if (failures >= connection.retries) {
      throw new BeliefGraphError(
        "UNAVAILABLE",
        "The feed of revisions broke off. Check that the server is running.",
      );
    }
    await waitBefore(failures);
  }
}
