// The tests that each runner is given. runners.test.mjs knows which of them must fail, and how.
const assert = require("node:assert");
const { execSync } = require("node:child_process");
const fs = require("node:fs");
const { findBinary } = require("ghsim");

function call(path, body) {
  const headers = { authorization: `Bearer ${process.env.GH_TOKEN}` };
  const request = { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) };
  return fetch(`https://api.github.com${path}`, request).then((response) => response.json());
}

const label = (name, rest) => call("/repos/acme/app/labels", { name, ...rest });

module.exports = {
  async "passes: fetch and a child find the world"(ghsim) {
    const world = await ghsim("../world.yaml", { viewer: "bob" });
    await label("quiet");
    execSync("gh issue close 1", { stdio: "pipe" });
    await world.expect({ effects: [{ label: "quiet", actor: "bob" }, "issues.closed"] });
  },
  async "fails: a finding"(ghsim) {
    await ghsim();
    await label("sloppy", { colour: "f00" });
  },
  async "fails: a gap"(ghsim) {
    await ghsim();
    await call("/user/codespaces");
  },
  async "fails: an assertion"(ghsim) {
    await ghsim();
    await label("asserted", { kolor: "f00" });
    assert.fail("the test's own");
  },
  async "passes: the next test has a fresh world"(ghsim) {
    assert.equal(process.env.GH_SIM_URL, undefined);
    const world = await ghsim({ users: ["zoe"] });
    assert.equal((await call("/user")).login, "zoe");
    assert.equal((await world.calls()).length, 1);
    assert.ok(fs.existsSync(findBinary()));
  },
};
