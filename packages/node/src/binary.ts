import { dirname, join, resolve } from "node:path";

import { GhsimError } from "./errors.js";

/** The `ghsim` program: that of `GH_SIM_BIN`, else that of this platform's package. */
export function findBinary(): string {
  const named = process.env.GH_SIM_BIN;
  if (named) return named.includes("/") ? resolve(named) : named;
  const name = `@ghsim/${process.platform}-${process.arch}`;
  try {
    return join(dirname(require.resolve(`${name}/package.json`)), "ghsim");
  } catch {
    throw new GhsimError(
      `the package ${name}, which holds the ghsim program, is not installed; ` +
        "install it beside ghsim (Linux and macOS only), or name the program in GH_SIM_BIN",
    );
  }
}
