import { test } from "node:test";

import { ghsim } from "ghsim/node-test";

import cases from "../cases.cjs";

for (const [name, body] of Object.entries(cases)) test(name, (t) => body(ghsim.bind(null, t)));
