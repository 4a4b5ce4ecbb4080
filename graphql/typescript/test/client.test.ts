// Runs against the server of BELIEFGRAPH_URL, with an OWNER key, in namespaces under BELIEFGRAPH_NAMESPACE.
import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { mock, test } from "node:test";
import { trace } from "@opentelemetry/api";
import { generateText, type ModelMessage, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { AlreadyStarted, Beliefs, Denied, Held, type Options, type Truth } from "beliefgraph";
import { actionFor, withBeliefs } from "beliefgraph/ai";
import { z } from "zod";

let count = 0;
const client = (options: Options = {}) =>
  new Beliefs(`${process.env.BELIEFGRAPH_NAMESPACE}-${++count}`, { user: "nora", thread: "1", ...options });
const PAID = {
  id: "paid",
  text: "Order 7 was paid.",
  evidence: [{ source: "payments", quality: "TOOL_RESULT" as const }],
};
const ASK = "Can you refund order 7?";

async function sources(beliefs: Beliefs) {
  const query = "query($scope: Scope!) { observations(scope: $scope) { nodes { source quality } } }";
  const data = await beliefs.execute<{ observations: { nodes: object[] } }>(query, { scope: beliefs.scope });
  return data.observations.nodes.map((row) => Object.values(row).join(" "));
}

/** Stands between a client and the server, and can cut the connections. */
async function relay() {
  const { hostname, port } = new URL(process.env.BELIEFGRAPH_URL!);
  const sockets: Socket[] = [];
  const server = createServer((near) => {
    const far = connect(Number(port), hostname);
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far);
    far.on("data", (data) => (state.lose > 0 ? (state.lose--, state.cut()) : near.write(data)));
    far.on("close", () => near.end());
  }).listen(0, "127.0.0.1");
  await once(server.unref(), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const state = { url, lose: 0, cut: () => sockets.splice(0).forEach((socket) => socket.destroy()) };
  return state;
}

test("a reply falls with what it drew on, and a user's words outlast the thread", async () => {
  const beliefs = client();
  const [said] = (await beliefs.heard("My locker code is 4417.")).beliefs;
  assert.match((await beliefs.withThread("2").before("What is my locker code?")).prompt, /4417/);
  assert.equal((await beliefs.withUser("omar").before("What is my locker code?")).prompt, "");
  const context = await beliefs.before("What is my locker code?", { cite: true });
  const reply = await beliefs.after("Take 4417 to the front desk. [b1]", { context });
  assert.equal(reply.text, "Take 4417 to the front desk.");
  await beliefs.retract(said.id);
  const truth: Truth | undefined = (await beliefs.get(reply.beliefs[0].id))?.truth;
  assert.equal(truth, "UNSUPPORTED");
  // @ts-expect-error: the types come from the schema.
  await assert.rejects(beliefs.after("Hello", { quality: "GOOD" }), { code: "BAD_INPUT" });
  await assert.rejects(client({ key: "wrong" }).before(), { code: "UNAUTHENTICATED" });
});

test("ingest gives each role its class, and adds only what is new", async () => {
  const beliefs = client();
  const messages = [
    { role: "system", content: "Be brief." },
    { role: "user", content: [{ type: "text", text: "My kettle arrived broken." }] },
    { role: "assistant", content: null, tool_calls: [{ id: "c", function: { name: "orders" } }] },
    { role: "tool", tool_call_id: "c", content: '{"order_id":7}' },
    { role: "assistant", content: "I am sorry." },
  ];
  assert.equal((await beliefs.ingest(messages.slice(0, 2))).length, 1);
  assert.equal((await beliefs.withThread("1").ingest(messages)).length, 2);
  const output = { type: "json", value: { order_id: 7 } };
  const own = {
    role: "tool",
    content: [{ type: "tool-result", toolCallId: "c", toolName: "orders", output }],
  };
  assert.deepEqual(await beliefs.ingest(messages.with(3, own as never)), []);
  assert.deepEqual(await sources(beliefs), [
    "person:nora HUMAN_ASSERTION",
    "tool:orders TOOL_RESULT",
    "agent MODEL_INFERENCE",
  ]);
  await assert.rejects(beliefs.ingest([{ role: "usr", content: "Hi" }]), /Message 1/);
});

test("a dispute holds an action until it is ruled on, and the action runs once", async () => {
  const [beliefs, work] = [client(), mock.fn()];
  const against = { source: "forum", quality: "EXTERNAL_DOCUMENT", stance: "CONTRADICTS" } as const;
  await beliefs.assert(PAID);
  await beliefs.assert({ ...PAID, evidence: [against] });
  const ship = (id: string) =>
    beliefs
      .action("Ship", { id, reliesOn: ["paid"], reversibility: "COMPENSABLE", arguments: { order: 7 } })
      .run(work);
  await assert.rejects(ship("a"), Held);
  const [dispute] = await beliefs.disputes("a");
  assert.deepEqual(
    dispute.sides.flatMap((side) => side.sources),
    ["payments", "forum"],
  );
  await beliefs.dismissDispute(dispute.conflict!.id);
  await ship("a");
  await assert.rejects(ship("a"), AlreadyStarted);
  assert.equal((await beliefs.getAction("a"))?.result, "SUCCESS");

  await beliefs.assert({
    id: "unpaid",
    text: "Order 7 is unpaid.",
    evidence: [{ source: "bank", quality: "TOOL_RESULT" }],
  });
  await beliefs.run("conflict", { claims: ["paid", "unpaid"] });
  await beliefs.resolveDispute((await beliefs.disputes("paid"))[0].conflict!.id, "paid");
  await assert.rejects(ship("b"), Denied);
  assert.equal(work.mock.callCount(), 1);
});

test("a lost reply repeats no write, and the feed goes on over a new socket", async () => {
  const [line, stop] = [await relay(), new AbortController()];
  const beliefs = client({ url: line.url });
  const seen: string[] = [];
  const feed = await beliefs.subscribe({ signal: stop.signal });
  await beliefs.assert(PAID);
  for await (const { targetKind, targetId } of feed) {
    if (targetKind !== "CLAIM") continue;
    seen.push(targetId);
    if (targetId !== "paid") stop.abort();
    else {
      line.lose = 1;
      await beliefs.heard("The shop is in Leeds.");
    }
  }
  assert.equal(new Set(seen).size, 2);
  assert.equal(seen.length, 2);
  assert.equal((await sources(beliefs)).length, 1);
  await assert.rejects((await client({ key: "wrong" }).subscribe({ afterSeq: 0 })).next(), {
    code: "UNAUTHENTICATED",
  });
  line.cut();
});

test("an action keeps the caller's trace", async (t) => {
  const [beliefs, traceId] = [client(), "ab".repeat(16)];
  const span = trace.wrapSpanContext({ traceId, spanId: "cd".repeat(8), traceFlags: 1 });
  const tracer = { startSpan: () => span, startActiveSpan: (...given: any[]) => given.at(-1)(span) };
  trace.setGlobalTracerProvider({ getTracer: () => tracer });
  t.after(() => trace.disable());
  const action = await beliefs.action("Look", { reversibility: "REVERSIBLE" }).start();
  assert.deepEqual(
    (await beliefs.traced(traceId)).actions.map(({ id, traceId }) => [id, traceId]),
    [[action.id, traceId]],
  );
});

/** An agent whose model gives the script's replies, and calls `refund` for a number. */
function shop(beliefs: Beliefs, streams: boolean, script: (string | number)[]) {
  const [refunds, prompts, messages] = [[] as number[], [] as string[], [] as ModelMessage[]];
  const usage = { inputTokens: {}, outputTokens: {} } as never;
  const next = (prompt: unknown) => {
    prompts.push(JSON.stringify(prompt));
    const step = script.shift()!;
    const call = {
      type: "tool-call",
      toolCallId: "c",
      toolName: "refund",
      input: `{"order":${step}}`,
    } as const;
    const [part, unified] =
      typeof step === "string"
        ? [{ type: "text", text: step } as const, "stop" as const]
        : [call, "tool-calls" as const];
    return { part, ending: { finishReason: { unified, raw: undefined }, usage } };
  };
  const model = new MockLanguageModelV3({
    doGenerate: async ({ prompt }) => {
      const { part, ending } = next(prompt);
      return { content: [part], warnings: [], ...ending };
    },
    doStream: async ({ prompt }) => {
      const { part, ending } = next(prompt);
      const text = part.type === "text" && [
        { type: "text-start" },
        { type: "text-delta", delta: part.text },
        { type: "text-end" },
      ];
      const chunks: any[] = [
        ...(text ? text.map((each) => ({ ...each, id: "t" })) : [part]),
        { type: "finish", ...ending },
      ];
      return { stream: simulateReadableStream({ chunks }) };
    },
  });
  const execute = ({ order }: { order: number }) => (refunds.push(order), `Order ${order} was refunded.`);
  const tools = { refund: tool({ inputSchema: z.object({ order: z.number() }), execute }) };

  /** Gives the id of the approval that it waits for, if any. */
  async function run(message: ModelMessage) {
    messages.push(message);
    const call = {
      ...withBeliefs(beliefs, { model, tools, gate: ["refund"] }),
      messages,
      stopWhen: stepCountIs(5),
    };
    const result: any = streams ? streamText(call) : await generateText(call);
    messages.push(...((await result.responseMessages) ?? (await result.response).messages));
    return (await result.content).find((part: any) => part.type === "tool-approval-request")?.approvalId as
      string | undefined;
  }
  const say = (content: string) => ((messages.length = 0), run({ role: "user", content }));
  const answer = (approvalId: string | undefined, approved: boolean) =>
    run({ role: "tool", content: [{ type: "tool-approval-response", approvalId: approvalId!, approved }] });
  return { refunds, prompts, say, answer };
}

for (const streams of [false, true]) {
  const mode = streams ? "streamText" : "generateText";

  test(`${mode}: the prompt follows a fact that changes`, async () => {
    const { say, prompts } = shop(client(), streams, [
      "Good to know.",
      "One moment.",
      "Good to know.",
      "One moment.",
    ]);
    for (const text of ["I live in Porto.", "Where do I live?", "I have moved to Leeds.", "Where do I live?"])
      await say(text);
    assert.match(prompts[1], /Porto/);
    assert.match(prompts[3], /Leeds/);
    assert.doesNotMatch(prompts[3], /Porto\.(?! \(may be outdated)/);
  });

  test(`${mode}: a held tool runs once if approved, and never if rejected or on a fallen belief`, async () => {
    const beliefs = client();
    await beliefs.assert(PAID);
    const { say, answer, refunds, prompts } = shop(beliefs, streams, [8, "Sorry.", 9, "Sorry.", 7, "Done."]);
    await answer(await say(ASK), false);
    assert.equal((await actionFor(beliefs, "c"))?.status, "REJECTED");

    const doomed = await say(ASK);
    await beliefs.retract("paid");
    await answer(doomed, true);
    assert.match(prompts.at(-1)!, /was not run.*undermined/);

    const approval = await say(ASK);
    assert.deepEqual([refunds.length, (await actionFor(beliefs, "c"))?.arguments], [0, { order: 7 }]);
    await answer(approval, true);
    assert.deepEqual([refunds, (await actionFor(beliefs, "c"))?.result], [[7], "SUCCESS"]);
    assert.deepEqual((await sources(beliefs)).slice(-3), [
      "person:nora HUMAN_ASSERTION",
      "tool:refund TOOL_RESULT",
      "agent MODEL_INFERENCE",
    ]);
  });
}

test("without the server the agent goes on, and gated tools don't", async (t) => {
  const [line, warn] = [await relay(), t.mock.method(console, "warn", () => {})];
  line.lose = Infinity;
  const { say, refunds, prompts } = shop(client({ url: line.url, retries: 0 }), false, [7, "Sorry."]);
  assert.equal(await say(ASK), undefined);
  assert.deepEqual(refunds, []);
  assert.match(prompts[1], /could not be checked/);
  assert.match(warn.mock.calls[0].arguments[0], /called without beliefs/);
});
