/** The one `ghsim serve` of a process. */

import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { isAbsolute, relative } from "node:path";
import { createInterface } from "node:readline";

import { findBinary } from "./binary.js";
import type { Ready } from "./control.js";
import { GhsimError } from "./errors.js";
import { shared } from "./realm.js";

export interface Server {
  /** The first world, through which the others are started. */
  ready: Ready;
  folder: string;
  inherited: NodeJS.ProcessEnv;
  /** Kept for its stdin: the server ends when that closes, with this process. */
  child: ChildProcess;
}

export function sharedServer(): Promise<Server> {
  const slot = shared<{ server?: Promise<Server> }>("server", () => ({}));
  return (slot.server ??= start(() => delete slot.server));
}

/** What the server should call a path: short, where it can be. */
export function nameFor(server: Server, path: string): string {
  const short = relative(server.folder, path);
  return short.startsWith("..") || isAbsolute(short) || !short ? path : short;
}

function start(onEnd: () => void): Promise<Server> {
  const [folder, inherited] = [process.cwd(), { ...process.env }];
  const binary = findBinary();
  const child = spawn(binary, ["serve", "--json", "--until-stdin-closes"], { env: inherited });
  return new Promise((resolve, reject) => {
    let said = "";
    const fail = (reason: string) => {
      onEnd();
      reject(new GhsimError(`${binary} serve did not start: ${reason.trim()}`));
    };
    child.stderr.on("data", (chunk) => (said += chunk));
    child.on("error", (error) => fail(error.message));
    child.on("close", () => fail(said));
    createInterface(child.stdout).once("line", (line) => {
      try {
        resolve({ ready: JSON.parse(line), folder, inherited, child });
      } catch {
        said += line;
        child.kill();
        return;
      }
      child.unref();
      for (const pipe of child.stdio) (pipe as Socket).unref();
    });
  });
}
