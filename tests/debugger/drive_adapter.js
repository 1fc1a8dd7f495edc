// Debugs as an editor would, with the client that Microsoft publishes for testing adapters.
// The arguments are a shell script that starts the adapter, course.sml, and a program that never ends.

const assert = require("assert");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const [script, course, endless] = process.argv.slice(2);
const thread = { threadId: 1 };

async function start(configuration, configure) {
  const client = new DebugClient("sh", script, "gvm");
  client.defaultTimeout = 60000;
  client.output = "";
  client.on("output", (event) => (client.output += event.body.output));
  await client.start();
  await Promise.all([client.waitForEvent("initialized"), client.launch(configuration)]);
  await configure(client);
  return client;
}

async function stopAfter(client, request, reason, line) {
  const [trace] = await Promise.all([client.assertStoppedLocation(reason, { line }), request()]);
  return trace.body.stackFrames;
}

async function variables(client, variablesReference, page) {
  const { body } = await client.variablesRequest({ variablesReference, ...page });
  return Object.fromEntries(body.variables.map((each) => [each.name, each]));
}

async function locals(client, frame) {
  const { body } = await client.scopesRequest({ frameId: frame.id });
  return variables(client, body.scopes[0].variablesReference);
}

async function inspecting() {
  const client = await start({ program: course }, async (client) => {
    const breakpoints = [{ line: 17, condition: "n = 2" }, { line: 18, condition: "m" }];
    const { body } = await client.setBreakpointsRequest({ source: { path: course }, breakpoints });
    const placed = body.breakpoints.map((each) => [each.verified, each.line]);
    assert.deepStrictEqual(placed, [[true, 18], [false, undefined]]);
    await client.setExceptionBreakpointsRequest({ filters: ["raised", "uncaught"] });
  });
  let frames = await stopAfter(client, () => client.configurationDoneRequest(), "breakpoint", 18);
  assert.deepStrictEqual(frames.map((each) => each.name), ["fact", "fact", "main", "the top level"]);
  assert.deepStrictEqual([frames[2].source.path, frames[2].line, frames[2].column], [course, 27, 13]);

  const { stack, ints } = await locals(client, frames[2]);
  assert.deepStrictEqual([stack.value, stack.type], ['S ["a", "\\195\\169"]', "string Stack.t"]);
  assert.strictEqual((await variables(client, ints.variablesReference))["1"].value, "Node (Leaf, 1, Leaf)");
  const evaluate = (expression, context) => client.evaluateRequest({ expression, context, frameId: frames[1].id });
  const { body: many } = await evaluate("List.tabulate (100000, fn i => i * n)", "repl");
  assert.strictEqual(many.indexedVariables, 100000);
  const page = await variables(client, many.variablesReference, { start: 99998, count: 5 });
  assert.deepStrictEqual(Object.values(page).map((each) => each.value), ["299994", "299997"]);
  await assert.rejects(evaluate("n ^ n", "repl"), /error/);
  await assert.rejects(evaluate("calls := 5", "hover"), /only a name/);
  await assert.rejects(client.scopesRequest({ frameId: 99 }), /no frame/);
  await assert.rejects(client.stackTraceRequest({ levels: "all" }), /not as the protocol/);
  await assert.rejects(client.customRequest("stepBack", thread), /does not support/);

  await stopAfter(client, () => client.stepInRequest(thread), "step", 18);
  frames = await stopAfter(client, () => client.stepOutRequest(thread), "step", 18);
  assert.strictEqual((await locals(client, frames[0]))["(returned)"].value, "1");
  await stopAfter(client, () => client.nextRequest(thread), "step", 19);
  await client.setFunctionBreakpointsRequest({ breakpoints: [{ name: "len", condition: "x > 3.0" }] });
  await stopAfter(client, () => client.continueRequest(thread), "breakpoint", 21);
  await stopAfter(client, () => client.continueRequest(thread), "exception", 30);
  await client.setExceptionBreakpointsRequest({ filters: ["uncaught"] });
  await stopAfter(client, () => client.continueRequest(thread), "exception", 31);
  const { body: failure } = await client.exceptionInfoRequest(thread);
  assert.deepStrictEqual([failure.exceptionId, failure.breakMode], ["Subscript", "unhandled"]);
  const [exited] = await Promise.all([client.waitForEvent("exited"), client.continueRequest(thread)]);
  assert.strictEqual(exited.body.exitCode, 1);
  assert.match(client.output, /^6\n.*uncaught exception Subscript/s);
  await client.stop();
}

async function pausing() {
  const client = await start({ program: endless, stopOnEntry: true }, async () => {});
  await stopAfter(client, () => client.configurationDoneRequest(), "entry", 2);
  await client.continueRequest(thread);
  while (!client.output.includes("child")) await client.waitForEvent("output");
  await assert.rejects(client.stackTraceRequest(thread), /not stopped/);
  await stopAfter(client, () => client.pauseRequest(thread), "pause", 1);
  await client.continueRequest(thread);
  const breakpoints = [{ line: 1, condition: "n mod 1000 = 7" }];
  const setting = () => client.setBreakpointsRequest({ source: { path: endless }, breakpoints });
  const frames = await stopAfter(client, setting, "breakpoint", 1);
  assert.strictEqual(BigInt((await locals(client, frames[0])).n.value) % 1000n, 7n);
  await client.stop();
}

async function refusing() {
  const client = new DebugClient("sh", script, "gvm");
  await client.start();
  await assert.rejects(client.launch({}), /needs a `program`/);
  await assert.rejects(client.launch({ program: "absent.sml" }), /absent.sml/);
  await assert.rejects(client.launch({ expression: "1 + true" }), /error/);
  await client.stop();
}

inspecting().then(pausing).then(refusing).then(() => console.log("done"));
