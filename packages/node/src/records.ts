/** A world written in place, or the path of a world, scenario or state file. */
export type Source = Record<string, unknown> | string | URL;

export interface Options {
  /** The user or token that clients act as. */
  viewer?: string;
  /** Refuses a call that sends an ignored key or uses something deprecated. */
  strict?: boolean;
  /** The policy of each `expect`, and of the world's end. */
  findings?: FindingsPolicy;
  /** `false` leaves the process as it is, for tests that run at once. Use `fetch` and `env` then. */
  route?: boolean;
}

/** Kinds of finding that do not fail, and further kinds that do. */
export interface FindingsPolicy {
  allow?: readonly string[];
  deny?: readonly string[];
}

type Entries = readonly (Record<string, unknown> | string)[];

/** An `expect` block, as in a scenario. */
export interface Expectation {
  effects?: Entries;
  allow?: Entries;
  ordered?: boolean;
  state?: Entries;
  calls?: Entries;
  runs?: Entries;
  findings?: FindingsPolicy;
}

/** A fault, as in a world file. */
export interface Fault {
  match: string | { effect: string } | { webhook: string };
  [key: string]: unknown;
}

/** A step in which the world acts, as in a scenario. */
export type Step = { as?: string } & (
  | { gh: string }
  | { api: string; body?: unknown }
  | { push: Record<string, unknown> }
  | { check: Record<string, unknown> }
  | { status: Record<string, unknown> }
  | { advance: string }
  | { faults: readonly Fault[] }
);

/** A likely bug that GitHub lets pass, or that the subject may swallow. */
export interface Finding {
  kind: string;
  message: string;
}

/** One change to the world, named as its webhook is. */
export interface Effect {
  event: string;
  actor: string;
  repo: string;
  number?: number;
  title?: string;
  body?: string;
  label?: string;
  marker?: Record<string, string>;
  ref?: string;
  merged?: boolean;
  files?: Record<string, string>;
  content?: Record<string, string>;
  derived?: boolean;
  [fact: string]: unknown;
}

/** A line of the call log. A field that does not apply is left out. */
export interface Call {
  seq: number;
  via: "rest" | "graphql" | "git" | "gh" | "webhook" | "model" | "network" | "github";
  effects: Effect[];
  findings: Finding[];
  op?: string;
  actor?: string;
  token?: string;
  host?: string;
  method?: string;
  path?: string;
  query?: Record<string, unknown>;
  request?: unknown;
  status?: number;
  error?: string;
  argv?: string[];
  stdin?: string;
  exit?: number;
  gh?: string;
  by_gh?: boolean;
  world?: boolean;
  run?: number;
  fault?: string;
  refused?: boolean;
  [detail: string]: unknown;
}
