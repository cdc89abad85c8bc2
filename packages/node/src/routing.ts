/** Leads this process, and those that it starts, to a world. */

import { readFileSync } from "node:fs";
import tls from "node:tls";

import type { Ready } from "./control.js";
import { GhsimError } from "./errors.js";
import { realProcess, shared } from "./realm.js";

const GITHUB = /(^|\.)(github|githubusercontent)\.com\.?$/i;
const LISTS = ["PATH", "NODE_OPTIONS"];
const OF_ONE_WORLD = /^(GH_REPO$|GH_SIM_TOKEN_)/;

type Variables = Record<string, string>;
type Undo = () => void;

/**
 * A world's variables for this process as it is now. The server made them from the variables that it
 * `inherited`, which a test may since have changed.
 */
export function overlay(world: Ready, inherited: NodeJS.ProcessEnv): Variables {
  const stale = Object.keys(process.env).filter((name) => OF_ONE_WORLD.test(name));
  const changes: Variables = Object.fromEntries(stale.map((name) => [name, ""]));
  for (const [name, value] of Object.entries(world.env)) {
    const [before, now] = [inherited[name], process.env[name]];
    if (LISTS.includes(name) && before && now && value.endsWith(before)) {
      changes[name] = value.slice(0, -before.length) + now;
    } else if (value !== before || name in changes) {
      changes[name] = value;
    }
  }
  return changes;
}

interface Routes {
  owner?: object;
  /** The owner's open worlds, oldest first. */
  worlds: { world: Ready; inherited: NodeJS.ProcessEnv }[];
  undo?: Undo;
}

/** A process has one set of variables, so one owner at a time may route it. */
const routes = shared<Routes>("routes", () => ({ worlds: [] }));

export function route(owner: object, world: Ready, inherited: NodeJS.ProcessEnv): void {
  if (routes.worlds.length && routes.owner !== owner) {
    throw new GhsimError(
      "another world has this process's variables; end that one first, " +
        "or give tests that run at once `{route: false}` and use `world.fetch` and `world.env`",
    );
  }
  routes.owner = owner;
  routes.worlds.push({ world, inherited });
  routeToNewest();
}

/** While any of the owner's worlds is open, the process must not fall back to the real GitHub. */
export function unroute(world: Ready): void {
  const wasNewest = routes.worlds.at(-1)?.world === world;
  routes.worlds = routes.worlds.filter((each) => each.world !== world);
  if (wasNewest) routeToNewest();
}

function routeToNewest(): void {
  routes.undo?.();
  routes.undo = undefined;
  const newest = routes.worlds.at(-1);
  if (!newest) return;
  const variables = overlay(newest.world, newest.inherited);
  const environments = [...new Set([process.env, realProcess.env])];
  const undos = [routeTls(newest.world), ...environments.map((env) => lay(variables, env))];
  routes.undo = () => undos.forEach((undo) => undo());
}

function lay(variables: Variables, env: NodeJS.ProcessEnv): Undo {
  const before = Object.keys(variables).map((name) => [name, env[name]] as const);
  Object.assign(env, variables);
  return () => {
    for (const [name, value] of before) {
      if (value === undefined) delete env[name];
      else env[name] = value;
    }
  };
}

/** Node reads proxies and roots only when it starts. `fetch` and `https` both end in `tls.connect`. */
function routeTls(world: Ready): Undo {
  const connect = tls.connect;
  const address = { host: "127.0.0.1", port: Number(new URL(world.url).port) };
  const ca = readFileSync(world.env.NODE_EXTRA_CA_CERTS ?? "");
  const sockets = new Set<tls.TLSSocket>();

  tls.connect = (...args: unknown[]) => {
    const given = args.find((arg) => typeof arg === "object") as tls.ConnectionOptions | undefined;
    const name = given?.servername || given?.host || args.find((arg) => typeof arg === "string");
    if (!name || !GITHUB.test(name)) return Reflect.apply(connect, tls, args);

    // A client with a socket of its own has come through the world's proxy.
    const options = { ...given, ...(given?.socket ? {} : address), servername: name, ca };
    const onSecure = args.find((arg) => typeof arg === "function") as (() => void) | undefined;
    const socket = connect({ ...options, secureContext: undefined }, onSecure);
    sockets.add(socket.once("close", () => sockets.delete(socket)));
    return socket;
  };
  return () => {
    tls.connect = connect;
    // A pool would offer these to the next test, whose github.com is another world.
    sockets.forEach((socket) => socket.destroy());
  };
}
