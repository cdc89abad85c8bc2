/** The `ghsim` fixture for Vitest. */

import { test as base, type TestAPI, type TestContext } from "vitest";

import { type Start, TestWorlds } from "./test-worlds.js";

type Context = Pick<TestContext, "task" | "onTestFinished">;

export interface Fixtures {
  ghsim: Start;
}

/** For a `test` that has fixtures of its own: `myTest.extend(fixtures)`. */
export const fixtures = {
  // Vitest reads what a fixture needs from the pattern of its first parameter.
  ghsim: async ({ task, onTestFinished }: Context, use: (start: Start) => Promise<void>) => {
    const worlds = new TestWorlds(task.file.filepath, `${task.name} ${task.id}`);
    // This comes after the other fixtures' teardown, which an error in ours would break off.
    onTestFinished(() => {
      const state = task.result?.state;
      return worlds.end(state === "fail" || state === "skip" ? state : "pass", console.error);
    });
    await use(worlds.start);
  },
};

export const test: TestAPI<Fixtures> = base.extend<Fixtures>(fixtures);
export const it = test;
