import { test } from "ghsim/vitest";

import cases from "../cases.cjs";

for (const [name, body] of Object.entries(cases)) test(name, ({ ghsim }) => body(ghsim));

test("skips: with a fault that never fired", async ({ ghsim, skip }) => {
  await ghsim({ faults: [{ match: "GET /user", status: 500 }] });
  skip();
});

test.concurrent.for(["ann", "ben"])("passes: %s at once", async (name, { ghsim, expect }) => {
  const world = await ghsim({ users: [name] }, { route: false });
  const headers = { authorization: `Bearer ${world.token()}` };
  const response = await world.fetch("https://api.github.com/user", { headers });
  expect((await response.json()).login).toBe(name);
});
