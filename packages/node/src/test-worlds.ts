/** The worlds of one test, under any runner. */

import { createHash } from "node:crypto";
import { mkdir, rm } from "node:fs/promises";
import { dirname, join, relative } from "node:path";

import type { Options, Source } from "./records.js";
import { type Setting, startIn, type World } from "./world.js";

/** Starts a world that ends with the test. Paths are relative to the test's file. */
export type Start = (source?: Source, options?: Options) => Promise<World>;

export class TestWorlds {
  readonly #setting: Setting;
  readonly #starts: Promise<unknown>[] = [];

  constructor(
    private readonly file: string,
    private readonly name: string,
  ) {
    this.#setting = { folder: dirname(file), worlds: [] };
  }

  readonly start: Start = (source, options) => {
    const started = startIn(this.#setting, source, options);
    this.#starts.push(started.catch(() => {}));
    return started;
  };

  /** Ends the worlds. Rejects if the test has passed so far, and should not. */
  async end(state: "pass" | "fail" | "skip", print: (text: string) => void): Promise<void> {
    // A world that the test did not wait for must not stay routed.
    await Promise.all(this.#starts);
    const worlds = this.#setting.worlds.filter((world) => !world.closed);
    let failed = true;
    try {
      if (state === "pass") for (const world of worlds) await world.verify();
      failed = state === "fail";
    } finally {
      try {
        for (const [index, world] of worlds.entries()) {
          if (failed) print(`ghsim traffic\n${await world.traffic()}`);
          await this.#keep(world, index + 1, failed);
        }
      } finally {
        await Promise.all(worlds.map((world) => world.close()));
      }
    }
  }

  async #keep(world: World, number: number, failed: boolean): Promise<void> {
    const out = process.env.GH_SIM_OUT;
    if (!out) return;
    // The hash keeps apart the tests whose names differ only in what a file name cannot hold.
    const id = `${relative("", this.file)} ${this.name}`;
    const digest = createHash("sha256").update(id).digest("hex").slice(0, 8);
    const name = this.name.replace(/\W+/g, "-").slice(-80).replace(/^-|-$/g, "");
    const folder = join(out, `${name}-${digest}-${number}`);
    await mkdir(folder, { recursive: true });
    await world.saveLog(join(folder, "calls.jsonl"));
    const state = join(folder, "world.state");
    await (failed ? world.save(state) : rm(state, { force: true }));
  }
}
