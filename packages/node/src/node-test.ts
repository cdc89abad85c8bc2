/** `ghsim` for `node:test`. */

import { resolve } from "node:path";
import type { TestContext } from "node:test";

import type { Options, Source } from "./records.js";
import { TestWorlds } from "./test-worlds.js";
import type { World } from "./world.js";

/** What Node's types, or Node 20, lack. */
type Context = TestContext & { filePath?: string; error?: unknown };

const byTest = new WeakMap<TestContext, TestWorlds>();

/** Starts a world that ends with the test `t`. Paths are relative to the test's file. */
export function ghsim(t: TestContext, source?: Source, options?: Options): Promise<World> {
  return (byTest.get(t) ?? attach(t)).start(source, options);
}

function attach(t: Context): TestWorlds {
  // Each test file runs as the main module of a process.
  const worlds = new TestWorlds(t.filePath ?? resolve(process.argv[1] ?? "test"), t.fullName);
  byTest.set(t, worlds);
  const print = (text: string) => text.split("\n").forEach((line) => t.diagnostic(line));
  t.after(() => worlds.end(t.error ? "fail" : "pass", print));
  return worlds;
}
