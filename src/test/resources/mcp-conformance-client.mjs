// The client for the MCP conformance suite: the real program, a model that calls each MCP tool
// once, and a user who logs in when lungo says to. Arguments: the launcher, then the server's URL.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";

const [launcher, url] = process.argv.slice(2);
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const home = mkdtempSync(`${tmpdir()}/lungo-conformance-`);
const oauth = { clientId: context.client_id, clientSecret: context.client_secret };
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
if (scenario.includes("client-credentials")) oauth.grant = "client_credentials";
if (scenario.includes("cimd")) {
  oauth.clientId = "https://conformance-test.local/client-metadata.json";
}
writeFileSync(`${home}/settings.json`, JSON.stringify({ mcpServers: { s: { url, oauth, timeout: 15 } } }));

const model = createServer(async (request, response) => {
  const { tools = [], messages = [] } = JSON.parse((await text(request)) || "{}");
  const calls = tools
    .filter((tool) => tool.function.name.startsWith("mcp__") && messages.at(-1).role !== "tool")
    .map(({ function: { name } }, index) => ({ index, id: `c${index}`, function: { name, arguments: '{"a":1,"b":2}' } }));
  const delta = calls.length ? { tool_calls: calls } : { content: "Done." };
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  response.end(`data: ${JSON.stringify({ choices: [{ delta, finish_reason: "stop" }] })}\n\ndata: [DONE]\n\n`);
});
await new Promise((ready) => model.listen(0, "127.0.0.1", ready));

function lungo(...args) {
  const env = { PATH: process.env.PATH, HOME: home, LUNGO_HOME: home };
  const child = spawn(launcher, args, { cwd: mkdtempSync(`${home}/work`), env, stdio: ["ignore", "inherit", "pipe"] });
  let said = "";
  child.stderr.on("data", (chunk) => {
    said += chunk;
    process.stderr.write(chunk);
    const consent = String(chunk).match(/^http:\/\/(localhost|127\.0\.0\.1):\S+/m);
    if (consent) fetch(consent[0]);
  });
  return new Promise((ended) => child.on("close", (status) => ended({ status, said })));
}

const endpoint = `http://127.0.0.1:${model.address().port}/v1`;
for (let logins = 0; ; logins++) {
  const { said } = await lungo("--base-url", endpoint, "-m", "scripted", "--allow", "mcp__s", "-p", "Go.");
  if (!said.includes("lungo mcp login") || logins === 2) break;
  process.exitCode = (await lungo("mcp", "login", "s")).status;
  if (process.exitCode) break;
}
model.close();
rmSync(home, { recursive: true });
