import { runInThisContext } from "node:vm";

/** Jest gives each test file a copy of `process`, which `child_process` knows nothing of. */
export const realProcess = runInThisContext("process") as NodeJS.Process;

/** A value that the whole process shares, though a runner loads this module anew for each file. */
export function shared<T>(name: string, create: () => T): T {
  const values = realProcess as unknown as Record<symbol, T | undefined>;
  return (values[Symbol.for(`ghsim.${name}`)] ??= create());
}
