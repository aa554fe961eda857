// Drives `lungo acp` with the official client, and prints what it saw, one line for each thing.
// Arguments: the SDK's folder, then the command. Every message is checked against the SDK's schema,
// since the client itself quietly drops fields that do not fit.
import { deepStrictEqual } from "node:assert";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Readable, Writable } from "node:stream";

const [sdk, command, ...args] = process.argv.slice(2);
const acp = await import(`${sdk}/dist/v1/stable/acp.js`);
const schema = await import(`${sdk}/dist/v1/schema/zod.gen.js`);
const { session } = acp.methods.agent;

const lungo = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
const shapes = {
  "session/update": schema.zSessionNotification,
  "session/request_permission": schema.zRequestPermissionRequest,
};
const lines = createInterface(lungo.stdout).on("error", () => {}); // The SDK ends the stream so.
lines.on("line", (line) => {
  const { method, params } = JSON.parse(line);
  if (method) deepStrictEqual(JSON.parse(JSON.stringify(shapes[method].parse(params))), params);
});

let onRun = () => {};
await acp
  .client({ name: "test" })
  .onNotification(acp.methods.client.session.update, ({ params: { update } }) => {
    const detail = update.content?.text ?? update.content?.[0]?.type ?? "";
    console.log([update.sessionUpdate, update.kind, update.status, detail].filter(Boolean).join(" "));
    if (update.status === "in_progress") onRun();
  })
  .onRequest(acp.methods.client.session.requestPermission, ({ params }) => {
    console.log(`asked ${params.toolCall.title}`);
    const { optionId } = params.options.find((option) => option.kind === "allow_once");
    return { outcome: { outcome: "selected", optionId } };
  })
  .connectWith(acp.ndJsonStream(Writable.toWeb(lungo.stdin), Readable.toWeb(lungo.stdout)), async (agent) => {
    const hello = await agent.request(acp.methods.agent.initialize, { protocolVersion: acp.PROTOCOL_VERSION });
    console.log(`hello ${schema.zInitializeResponse.parse(hello).agentInfo.name}`);
    const place = { cwd: process.cwd(), mcpServers: [] };
    const { sessionId, modes } = schema.zNewSessionResponse.parse(await agent.request(session.new, place));
    console.log(`mode ${modes.currentModeId} of ${modes.availableModes.length}`);
    const say = async (text) => {
      const { stopReason } = await agent.request(session.prompt, { sessionId, prompt: [{ type: "text", text }] });
      console.log(`stopped ${stopReason}`);
    };

    await agent.request(session.setMode, { sessionId, modeId: "ask" });
    await say("Write it.");
    onRun = () => agent.notify(session.cancel, { sessionId });
    await say("Now wait.");
    onRun = () => {};
    await agent.request(session.close, { sessionId });
    await agent.request(session.load, { ...place, sessionId });
    await say("Go on.");
  });
lungo.stdin.end();
lungo.on("exit", (status) => console.log(`exit ${status}`));
