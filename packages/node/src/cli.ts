#!/usr/bin/env node
/** The `ghsim` command: the binary, with its signals and its exit status passed on. */

import { spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";

import { findBinary } from "./binary.js";

const SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const;

function fail(error: unknown): never {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}

try {
  const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of SIGNALS) {
    // A terminal has sent these to the child as well.
    const isFromKeyboard = isatty(0) && (signal === "SIGINT" || signal === "SIGQUIT");
    process.on(signal, () => isFromKeyboard || child.kill(signal));
  }
  child.on("error", fail);
  child.on("exit", (code, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
  });
} catch (error) {
  fail(error);
}
