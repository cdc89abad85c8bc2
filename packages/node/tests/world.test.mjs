// What a test can do with a world, and how clients find it.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import https from "node:https";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import tls from "node:tls";

import { getOctokit } from "@actions/github";
import { Octokit } from "@octokit/rest";
import { ExpectationError, startWorld } from "ghsim";
import { ghsim } from "ghsim/node-test";

const API = "https://api.github.com";
const repo = { owner: "acme", repo: "app" };
const log = { error() {}, warn() {}, info() {}, debug() {} };
const octokitOf = (world) =>
  new Octokit({ auth: world.token(), request: { fetch: world.fetch }, log });
const headers = () => ({ authorization: `Bearer ${process.env.GH_TOKEN}`, "user-agent": "test" });

const LOGINS = {
  Octokit: async () =>
    (await new Octokit({ auth: process.env.GH_TOKEN }).request("/user")).data.login,
  "@actions/github": async () =>
    (await getOctokit(process.env.GH_TOKEN).request("/user")).data.login,
  https: async () => {
    const get = (resolve) => https.get(`${API}/user`, { headers: headers() }, resolve);
    return (await json(await new Promise(get))).login;
  },
  gh: async () => execSync("gh api user --jq .login").toString().trim(),
};

for (const [client, login] of Object.entries(LOGINS)) {
  test(`${client} finds the newest world`, async (t) => {
    for (const name of ["alice", "bob"]) {
      await ghsim(t, { users: [name] });
      assert.equal(await login(), name);
    }
  });
}

test("the end of the newest world leads back to the one before", async (t) => {
  const worlds = [];
  for (const name of ["alice", "bob", "carol"]) worlds.push(await ghsim(t, { users: [name] }));
  await worlds[1].close();
  // First the variable, so that a failure sends nothing to the real GitHub.
  assert.equal(process.env.GH_SIM_URL, worlds[2].url);
  await worlds[2].close();
  assert.equal(process.env.GH_SIM_URL, worlds[0].url);
  assert.equal(await LOGINS.https(), "alice");
});

test("a client that is loaded after the world goes through its proxy", async (t) => {
  await ghsim(t, { users: ["alice"] });
  const { defaults } = await import(`${import.meta.resolve("@actions/github/lib/utils")}?anew`);
  assert.ok(defaults.request.agent);
  const octokit = new Octokit({ ...defaults, auth: process.env.GH_TOKEN });
  assert.equal((await octokit.request("/user")).data.login, "alice");
});

test("a world's fetch pages, sends any body and follows a redirect without the token", async (t) => {
  const world = await ghsim(t, "world.yaml", { route: false });
  const octokit = octokitOf(world);
  const labels = await octokit.paginate(octokit.issues.listLabelsForRepo, { ...repo, per_page: 2 });
  assert.equal(labels.length, 9);
  await octokit.issues.addAssignees({ ...repo, issue_number: 1, assignees: ["bob"] });
  await octokit.issues.removeAssignees({ ...repo, issue_number: 1, assignees: ["bob"] });
  assert.equal((await octokit.issues.deleteLabel({ ...repo, name: "bug" })).status, 204);
  await world.expect({ effects: ["issues.assigned", "issues.unassigned", "label.deleted"] });

  const { data } = await octokit.checks.listForRef({ ...repo, ref: "patch-2" });
  const job = { ...repo, job_id: data.check_runs[0].id };
  const logs = await octokit.actions.downloadJobLogsForWorkflowRun(job);
  assert.match(logs.data, /boom/);
  assert.match(logs.url, /githubusercontent\.com/);
  const request = { redirect: "manual" };
  assert.equal(
    (await octokit.actions.downloadJobLogsForWorkflowRun({ ...job, request })).status,
    302,
  );
  assert.deepEqual(await world.findings(), []);
});

test("a world's fetch meets faults as fetch does", async (t) => {
  const world = await ghsim(t, undefined, { route: false });
  const get = (init) => world.fetch(`${API}/users/octocat`, init);
  const once = (kind) => world.faults({ match: "GET /users/*", kind, times: 1 });
  await once("reset");
  await assert.rejects(get(), { name: "TypeError", message: "fetch failed" });
  await once("cut");
  await assert.rejects((await get()).text());
  await once("hang");
  const caller = new AbortController();
  const hung = get({ signal: caller.signal });
  while ((await world.calls()).length < 3);
  caller.abort();
  await assert.rejects(hung, { name: "AbortError" });
  assert.equal((await world.fetch(`${world.url}/users/octocat`)).status, 200);
});

test("steps, reads, forks and resets", async (t) => {
  const world = await ghsim(t, new URL("world.yaml", import.meta.url));
  await world.step(
    { advance: "1d" },
    { api: "PATCH /repos/acme/app/issues/1", body: { state: "closed" } },
  );
  const fork = await world.fork({ viewer: "bob" });
  await world.reset();
  await octokitOf(fork).issues.createComment({ ...repo, issue_number: 1, body: "Hi" });
  await fork.expect({
    effects: [{ actor: "bob" }],
    state: [{ get: "/repos/acme/app/issues/1", match: { state: "closed" } }],
  });
  assert.equal((await world.get("/repos/acme/app/issues/1")).state, "open");
  assert.deepEqual([await world.effects(), (await fork.effects()).length], [[], 1]);
});

test("a policy allows findings in each expect and at the end", async (t) => {
  const world = await ghsim(t, undefined, { findings: { allow: ["ignored-key"] } });
  await octokitOf(world).issues.createLabel({ ...repo, name: "a", colour: "f00" });
  await world.expect({ effects: [{ label: "a" }] });
  await octokitOf(world).issues.createLabel({ ...repo, name: "b", colour: "f00" });
  assert.equal((await world.findings(1)).length, 1);
  await assert.rejects(world.expect({}), /expects nothing/);
});

test("golden files are written only when asked", async (t) => {
  const world = await ghsim(t);
  const block = {
    state: [{ get: "/users/octocat", jq: ".login", match: { golden: "login.txt" } }],
  };
  await assert.rejects(world.expect(block), /run again with GH_SIM_UPDATE=1/);
  const warn = t.mock.method(console, "warn", () => {});
  process.env.GH_SIM_UPDATE = "1";
  await world.expect(block).finally(() => delete process.env.GH_SIM_UPDATE);
  assert.equal(fs.readFileSync("login.txt", "utf8"), "octocat");
  assert.match(warn.mock.calls[0].arguments[0], /wrote login.txt/);
});

test("bad input names its cure", async (t) => {
  await assert.rejects(ghsim(t, { repoz: {} }), /<world>:2: .*did you mean `repos`/);
  await assert.rejects(ghsim(t, "missing.yaml"), /missing\.yaml/);
  const world = await ghsim(t);
  await assert.rejects(startWorld(), /route: false/);
  await assert.rejects(world.step({ advnce: "1d" }), /did you mean `advance`/);
  await assert.rejects(world.expect({ effects: [{ body: /a/ }] }), /`body` is a RegExp.*matches/);
  await assert.rejects(world.get("/repos/acme/gone"), { status: 404 });
  assert.throws(() => world.token("nobody"), /unknown user or token `nobody`/);
});

test("`end` checks a world, and leaves the process as it was", async () => {
  const before = [{ ...process.env }, tls.connect];
  const world = await startWorld();
  await fetch(`${API}/user?colour=1`, { headers: headers() });
  await assert.rejects(world.end(), (error) => {
    return error instanceof ExpectationError && /ignored-key.*#1 GET \/user/s.test(error.message);
  });
  assert.deepEqual([{ ...process.env }, tls.connect], before);
  await assert.rejects(world.calls(), /has ended/);
});
