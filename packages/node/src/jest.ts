/** `ghsim` for Jest. Loading this module adds the `afterEach` that ends each test's worlds. */

import { GhsimError } from "./errors.js";
import { type Start, TestWorlds } from "./test-worlds.js";

declare const afterEach: (hook: () => Promise<void>) => void;
declare const expect: { getState(): { testPath: string; currentTestName?: string } };

interface RunningTest {
  errors: unknown[];
  concurrent: boolean;
}

/** Jest tells a hook nothing of its test, but its runner keeps the test in a global. */
function runningTest(): RunningTest | null | undefined {
  const symbols = Object.getOwnPropertySymbols(globalThis);
  const key = symbols.find((symbol) => symbol.description === "JEST_STATE_SYMBOL");
  return key && Reflect.get(globalThis, key).currentlyRunningTest;
}

let worlds: TestWorlds | undefined;

export const ghsim: Start = async (source, options) => {
  const test = runningTest();
  if (test === null || test?.concurrent) {
    throw new GhsimError(
      "ghsim() belongs in `beforeEach` or in a test that is not concurrent; " +
        'elsewhere use `startWorld` of "ghsim", and call `end` yourself',
    );
  }
  const { testPath, currentTestName = "" } = expect.getState();
  worlds ??= new TestWorlds(testPath, currentTestName);
  return await worlds.start(source, options);
};

afterEach(async () => {
  const ending = worlds;
  worlds = undefined;
  await ending?.end(runningTest()?.errors.length ? "fail" : "pass", console.error);
});
