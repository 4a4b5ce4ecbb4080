// GraphQL over HTTP and over a WebSocket. Addresses are relative, so a proxy may add a prefix.

import { currentKey } from "./key.js";

export class Refusal extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

const RETRY_MILLISECONDS = [250, 1000, 3000];

/** The server's whole reply, errors included. Posts with one `once` make their writes once. */
export async function post(path, body, bearer = currentKey(), once = null) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${bearer}` };
  if (once) headers["Idempotency-Key"] = once;
  try {
    return await (await fetch(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
  } catch {
    throw new Refusal("The server doesn't answer. Check that `beliefgraph serve` is running.", "UNAVAILABLE");
  }
}

// `randomUUID` is missing from pages that aren't served over HTTPS.
export const idempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function accepted(reply) {
  const [error] = reply.errors ?? [];
  if (error) throw new Refusal(error.message, error.extensions?.code);
  return reply;
}

export async function request(query, variables = {}, key = currentKey()) {
  return accepted(await post("graphql", { query, variables }, key)).data;
}

/** Runs a mutation. If its reply is lost it asks again, and so learns what the first try did. */
export async function write(query, variables, once = idempotencyKey()) {
  for (const wait of [...RETRY_MILLISECONDS, null]) {
    try {
      return accepted(await post("graphql", { query, variables }, currentKey(), once)).data;
    } catch (error) {
      if (error.code !== "UNAVAILABLE" || wait === null) throw error;
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
}

/** Runs a subscription over graphql-transport-ws. Returns a function that ends it. */
export function subscribe(payload, { onReady, onReply, onEnd }) {
  const address = new URL("graphql", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address, "graphql-transport-ws");
  const send = (message) => socket.send(JSON.stringify(message));
  socket.onopen = () =>
    send({ type: "connection_init", payload: { Authorization: `Bearer ${currentKey()}` } });
  socket.onclose = onEnd;
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "connection_ack") {
      send({ id: "1", type: "subscribe", payload });
      onReady();
    }
    if (message.type === "ping") send({ type: "pong" });
    if (message.type === "next") onReply(message.payload);
    if (message.type === "error") onReply({ errors: message.payload });
    if (message.type === "error" || message.type === "complete") socket.close();
  };
  return () => {
    socket.onclose = socket.onmessage = null;
    // Closing a socket that is still connecting is reported as an error.
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  };
}
