// The `ghsim` command of the npm package.
import assert from "node:assert/strict";
import { execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";

const GHSIM = "node_modules/.bin/ghsim";

test("it runs a scenario", () => {
  const said = execSync(`${GHSIM} init starter && ${GHSIM} test starter`, { stdio: "pipe" });
  assert.match(said.toString(), /1 passed/);
});

test("it passes on the exit status and signals", async () => {
  assert.equal(spawnSync(GHSIM, ["exec", "--", "sh", "-c", "exit 7"]).status, 7);
  const server = spawn(GHSIM, ["serve", "--json"]);
  const { url } = JSON.parse(await once(server.stdout, "data"));
  server.kill("SIGTERM");
  assert.deepEqual(await once(server, "exit"), [0, null]);
  await assert.rejects(fetch(url));
});

test("without a binary it says what is missing", () => {
  const lie = 'data:text/javascript,Object.defineProperty(process, "arch", {value: "mips"})';
  const ran = spawnSync("node", ["--import", lie, GHSIM], { encoding: "utf8" });
  assert.equal(ran.status, 2);
  assert.match(ran.stderr, /@ghsim\/\w+-mips, which holds the ghsim program, is not installed/);
});
