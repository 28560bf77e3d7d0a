// Plays scenario.json through the official TypeScript client.
// Usage: node typescript_client.mjs BINARY CHECKOUT

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [binary, checkout] = process.argv.slice(2);
const steps = JSON.parse(readFileSync(new URL("scenario.json", import.meta.url), "utf8"));

const holds = (actual, expected) =>
  expected?.constructor === Object
    ? Object.entries(expected).every(([name, value]) => holds(actual?.[name], value))
    : isDeepStrictEqual(actual, expected);

async function call(client, step) {
  let notices = 0;
  const request = { name: step.tool, arguments: step.arguments ?? {} };
  const result = await client.callTool(request, undefined, { onprogress: () => notices++ });
  const { text } = result.content[0];
  const what = `${JSON.stringify(step)}\n${text}`;
  if (step.error) {
    assert(result.isError && text.startsWith(step.error) && !result.structuredContent, what);
    return;
  }
  assert(!result.isError && holds(result.structuredContent, step.expect ?? {}), what);
  assert.deepEqual(JSON.parse(text), result.structuredContent);
  assert(notices > 0 || !step.progress, `no progress: ${what}`);
}

const home = mkdtempSync(join(tmpdir(), "rebase-safe-"));
const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
const cwd = join(home, "work");
const client = new Client({ name: "scenario", version: "1" });
try {
  execFileSync("sh", [join(checkout, "docs/example-repository.sh"), home], { env });
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp"], cwd, env }));
  assert.match(client.getInstructions(), /status/);
  // The client validates the results of the tools that it has listed.
  const { tools } = await client.listTools();
  assert(tools.every((tool) => tool.outputSchema));
  for (const step of steps) {
    if (step.shell) execFileSync("sh", ["-c", step.shell], { cwd, env });
    else await call(client, step);
  }
  console.log(`TypeScript client: ${steps.length} steps passed`);
} finally {
  await client.close();
  rmSync(home, { recursive: true, force: true });
}
