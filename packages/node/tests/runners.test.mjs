// What Vitest, Jest and node:test make of the tests that use ghsim.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { findBinary } from "ghsim";

const RUNNERS = {
  vitest: { command: "vitest run", tally: /\[3\/3\].*3 failed \| 4 passed \| 1 skipped/s },
  jest: {
    command: "jest --runInBand --testMatch '**/*.test.cjs' --roots",
    tally: /3 failed, 3 passed/,
  },
  node: { command: "node --test --test-reporter spec", tally: /pass 2\n. fail 3/ },
};

function run(script, variables = {}) {
  const env = { ...process.env, NO_COLOR: "1", NODE_TEST_CONTEXT: undefined, ...variables };
  const ran = spawnSync(`${script} 2>&1`, { env, shell: true, encoding: "utf8", timeout: 120_000 });
  return { status: ran.status, said: ran.stdout };
}

for (const [runner, { command, tally }] of Object.entries(RUNNERS)) {
  test(`${runner} fails the right tests, shows their traffic and keeps the logs`, () => {
    const folder = fs.mkdtempSync(join(process.cwd(), "run-"));
    const [spy, starts, out] = ["spy", "starts", "out"].map((name) => join(folder, name));
    const script = `#!/bin/sh\necho >>"${starts}"\nexec "${findBinary()}" "$@"\n`;
    fs.writeFileSync(spy, script, { mode: 0o755 });
    const files = runner === "node" ? "node/a.test.mjs" : `${runner}/`;
    const { status, said } = run(`${command} ${files}`, { GH_SIM_BIN: spy, GH_SIM_OUT: out });

    assert.equal(status, 1, said);
    assert.match(said, tally);
    assert.match(said, /failed: ignored-key: `colour` is ignored/);
    assert.match(said, /blocked: unsupported: /);
    assert.match(said, /label\.created on acme\/app by octocat, label: "sloppy"/);
    assert.match(said, /label\.created on acme\/app by octocat, label: "asserted"/);
    assert.doesNotMatch(said, /label\.created.*quiet|failed: ignored-key: `kolor`/);
    assert.equal(fs.readFileSync(starts, "utf8"), "\n", "one server");

    const kept = fs.readdirSync(out, { recursive: true });
    assert.equal(kept.filter((file) => file.endsWith("world.state")).length, 3);
    const log = kept.find((file) => /a-finding.*calls\.jsonl$/.test(file));
    assert.equal(JSON.parse(fs.readFileSync(join(out, log))).request.name, "sloppy");
  });
}

test("the manual's examples pass", () => {
  const blocks = fs
    .readFileSync("node_modules/ghsim/README.md", "utf8")
    .matchAll(/```js\n\/\/ (\S+)\n(.*?)```/gs);
  fs.mkdirSync("manual");
  for (const [, name, source] of blocks) fs.writeFileSync(join("manual", name), source);
  for (const command of [
    "vitest run manual/vitest",
    `${RUNNERS.jest.command} manual`,
    "node --test manual/node.test.mjs",
  ]) {
    const { status, said } = run(command);
    assert.equal(status, 0, said);
  }
});

test("the types take a right use and refuse a wrong one", () => {
  const options = "--noEmit --strict --skipLibCheck --module node16 --target es2022 --types node";
  const { status, said } = run(`tsc ${options} types/use.mts`);
  assert.equal(status, 0, said);
});
