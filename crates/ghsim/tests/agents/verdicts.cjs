// Usage: verdicts.cjs SUMMARY VERDICT REASON. Fails unless every CLI ran, and each case ended so.
"use strict";

const { readFileSync } = require("node:fs");

const [file, verdict, reason] = process.argv.slice(2);
const { results } = JSON.parse(readFileSync(file, "utf8"));
const complaints = results
  .filter((result) => result.verdict !== verdict || !result.reason.includes(reason))
  .map((result) => `${result.name} [${result.harness}] is ${result.verdict}: ${result.reason}`);
for (const harness of ["claude", "codex", "copilot", "gemini"]) {
  const uses = results.flatMap((result) => result.agents ?? []);
  const own = uses.filter((use) => use.harness === harness);
  if (own.length === 0) complaints.push(`${harness} did not run`);
  if (verdict !== "blocked" && !own.every((use) => use.tokens > 0)) {
    complaints.push(`${harness} reported no tokens`);
  }
}
complaints.forEach((complaint) => console.error(`test-agents: ${complaint}`));
process.exitCode = complaints.length > 0 ? 1 : 0;
