/**
 * A private GitHub from a YAML file, for testing automation.
 *
 * Tests use `ghsim/vitest`, `ghsim/jest` or `ghsim/node-test`. Other programs use `startWorld`.
 */

export { findBinary } from "./binary.js";
export { ExpectationError, GhsimError } from "./errors.js";
export type * from "./records.js";
export { startWorld, type World } from "./world.js";
