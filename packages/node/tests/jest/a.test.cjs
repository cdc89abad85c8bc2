/* global test */
const { ghsim } = require("ghsim/jest");

for (const [name, body] of Object.entries(require("../cases.cjs"))) test(name, () => body(ghsim));
