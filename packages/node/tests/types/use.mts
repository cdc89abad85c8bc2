// Only compiled.
import { test as nodeTest } from "node:test";

import { Octokit } from "@octokit/rest";
import type { Effect, World } from "ghsim";
import { ghsim as forJest } from "ghsim/jest";
import { ghsim as forNode } from "ghsim/node-test";
import { fixtures, type Fixtures, test } from "ghsim/vitest";
import { test as base } from "vitest";

async function use(world: World): Promise<Effect[]> {
  await new Octokit({
    auth: world.token(),
    request: { fetch: world.fetch },
  }).users.getAuthenticated();
  await world.step({ advance: "1d" }, { gh: "issue close 1", as: "bob" });
  // @ts-expect-error: a misspelt step
  await world.step({ advnce: "1d" });
  // @ts-expect-error: a misspelt key
  await world.expect({ efects: [] });
  return world.effects();
}

test("vitest", async ({ ghsim }) => use(await ghsim("world.yaml", { viewer: "bob" })));
base.extend<Fixtures>(fixtures)("extended", async ({ ghsim }) => use(await ghsim()));
nodeTest("node", async (t) => void (await use(await forNode(t, { users: ["alice"] }))));
await use(await forJest(new URL("world.yaml", import.meta.url)));
