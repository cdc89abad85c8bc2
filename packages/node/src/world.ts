/** A running world. */

import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { ask, type Query, type Ready, send } from "./control.js";
import { ExpectationError, GhsimError } from "./errors.js";
import { fetchThrough } from "./fetch.js";
import type {
  Call,
  Effect,
  Expectation,
  Fault,
  Finding,
  Options,
  Source,
  Step,
} from "./records.js";
import { overlay, route, unroute } from "./routing.js";
import { nameFor, type Server, sharedServer } from "./server.js";

interface Grade {
  verdict: "passed" | "failed" | "blocked";
  reason: string;
  report: string;
}

/** What the worlds of one test share. */
export interface Setting {
  /** What paths are relative to. */
  folder: string;
  worlds: World[];
}

/**
 * Starts a world, and routes this process and its children to it until `end`. Without a source, the
 * world is the user `octocat` and `acme/app`. Paths are relative to the working folder.
 */
export function startWorld(source?: Source, options?: Options): Promise<World> {
  return startIn({ folder: process.cwd(), worlds: [] }, source, options);
}

export async function startIn(
  setting: Setting,
  source?: Source,
  options: Options = {},
): Promise<World> {
  const server = await sharedServer();
  const name = (path: string) => nameFor(server, resolve(setting.folder, path));
  const given = source instanceof URL ? fileURLToPath(source) : source;
  const [place, body] =
    typeof given === "string" ? [{ file: name(given) }] : [{ source: name("<world>") }, given];
  const query = { ...place, as: options.viewer, strict: options.strict };
  const ready = await ask<Ready>(server.ready, "POST", "worlds", query, body);
  const world = new World(ready, server, setting, options);
  try {
    if (options.route ?? true) route(setting, ready, server.inherited);
  } catch (error) {
    await world.close();
    throw error;
  }
  return world;
}

/** A private GitHub. */
export class World {
  /** The base URL of the API, which is also the proxy that answers as github.com. */
  readonly url: string;
  /** Finds this world at github.com, as in `new Octokit({request: {fetch: world.fetch}})`. */
  readonly fetch: typeof fetch;

  readonly #ready: Ready;
  readonly #server: Server;
  readonly #setting: Setting;
  readonly #options: Options;
  readonly #callsBeforeReset: Call[][] = [];
  #closed = false;

  constructor(ready: Ready, server: Server, setting: Setting, options: Options) {
    this.url = ready.url;
    this.fetch = fetchThrough(ready.url);
    this.#ready = ready;
    this.#server = server;
    this.#setting = setting;
    this.#options = options;
    setting.worlds.push(this);
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** All the variables for a process that is to find this world. */
  get env(): NodeJS.ProcessEnv {
    return { ...process.env, ...overlay(this.#ready, this.#server.inherited) };
  }

  /** The secret of a user or token of the world; by default, the viewer's. */
  token(name?: string): string {
    const suffix = name?.replace(/[^A-Za-z0-9]/g, "_").toUpperCase();
    const secret = this.#ready.env[suffix === undefined ? "GH_TOKEN" : `GH_SIM_TOKEN_${suffix}`];
    if (secret) return secret;
    throw new GhsimError(
      `unknown user or token \`${name}\`; declare it under \`users\` or \`tokens\``,
    );
  }

  /** Lets the world act, as in a scenario: `step({gh: "issue close 1", as: "bob"})`. */
  async step(...steps: Step[]): Promise<void> {
    await this.#ask("POST", "steps", { source: this.#source("<step>") }, steps);
  }

  /** Replaces all faults. With none, clears them. */
  async faults(...faults: Fault[]): Promise<void> {
    await this.step({ faults });
  }

  /** Waits until no request is in flight, no delivery is pending and no run can proceed. */
  async settle(timeoutSeconds = 60): Promise<void> {
    await this.#ask("POST", "settle", { timeout: timeoutSeconds });
  }

  /** Reads the REST API with every right, and leaves no trace. */
  async get<T = unknown>(path: string): Promise<T> {
    try {
      return await this.#ask<T>("GET", "read", { path });
    } catch (error) {
      if (!(error instanceof GhsimError)) throw error;
      throw new GhsimError(`GET ${path}: ${error.message}`, error.status);
    }
  }

  /** The subject's calls after the one whose `seq` is `since`. */
  calls(since = 0): Promise<Call[]> {
    return this.#ask("GET", "calls", { since });
  }

  /** What the subject changed, and what followed from it. */
  effects(since = 0): Promise<Effect[]> {
    return this.#ask("GET", "effects", { since });
  }

  findings(since = 0): Promise<Finding[]> {
    return this.#ask("GET", "findings", { since });
  }

  /** The call log as text for a person. */
  async traffic(): Promise<string> {
    return (await this.#ask<{ text: string }>("GET", "traffic")).text;
  }

  /** Settles, and grades the time since the last `expect` as a scenario would. */
  async expect(block: Expectation): Promise<void> {
    const isEmpty = Object.values(block).every((value) => value === undefined);
    const findings = isEmpty ? undefined : (block.findings ?? this.#options.findings);
    const update = process.env.GH_SIM_UPDATE === "1";
    await this.#grade({ ...block, findings }, { final: false, update });
  }

  /**
   * Fails on a finding or a failed run since the last `expect`, or on a fault that never fired. A
   * test's end does this. A later `expect` still covers this time.
   */
  async verify(): Promise<void> {
    await this.#grade({ findings: this.#options.findings ?? {} }, { peek: true });
  }

  /** A copy of the world as it is now, with the same tokens and an empty log. It routes nothing. */
  async fork({ viewer }: Pick<Options, "viewer"> = {}): Promise<World> {
    const ready = await this.#ask<Ready>("POST", "fork", { as: viewer });
    return new World(ready, this.#server, this.#setting, this.#options);
  }

  /** Returns to the seed, with an empty log. A finding that this would lose fails first. */
  async reset(): Promise<void> {
    await this.#grade({ findings: this.#options.findings ?? {} }, { final: false });
    this.#callsBeforeReset.push(await this.#ask("GET", "calls", { world: true }));
    await this.#ask("POST", "reset");
  }

  /** Writes the world as it is now to a state file. */
  async save(path: string | URL): Promise<void> {
    await writeFile(path, await send(this.#open(), "GET", "state"));
  }

  /** Writes the call log as JSON Lines, with what came before any reset. */
  async saveLog(path: string | URL): Promise<void> {
    const since = await this.#ask<Call[]>("GET", "calls", { world: true });
    const calls = [...this.#callsBeforeReset, since].flat();
    await writeFile(path, calls.map((call) => `${JSON.stringify(call)}\n`).join(""));
  }

  /** Verifies the world and closes it. */
  async end(): Promise<void> {
    if (this.#closed) return;
    try {
      await this.verify();
    } catch (error) {
      if (!(error instanceof ExpectationError)) throw error;
      throw new ExpectationError(`${error.message}\n\n${await this.traffic()}`, error.verdict);
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.end();
  }

  /** Ends the world and its routing, and checks nothing. */
  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    unroute(this.#ready);
    await send(this.#ready, "DELETE", "world");
  }

  async #grade(block: Expectation, query: Query): Promise<void> {
    const source = this.#source("<expect>");
    const grade = await this.#ask<Grade>("POST", "expect", { source, ...query }, block);
    const report = grade.report.replaceAll("with --update", "with GH_SIM_UPDATE=1");
    if (grade.verdict !== "passed") {
      throw new ExpectationError(`${grade.verdict}: ${grade.reason}\n\n${report}`, grade.verdict);
    }
    if (report) console.warn(report);
  }

  #source(name: string): string {
    return nameFor(this.#server, resolve(this.#setting.folder, name));
  }

  #open(): Ready {
    if (this.#closed) throw new GhsimError("this world has ended");
    return this.#ready;
  }

  async #ask<T>(method: string, route: string, query?: Query, body?: unknown): Promise<T> {
    return await ask<T>(this.#open(), method, route, query, body);
  }
}
