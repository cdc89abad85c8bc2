const tools = require("node:module").createRequire(`${__dirname}/target/tools/node/`);

module.exports = [
  { ignores: ["target/", "**/.ghsim/"] },
  tools("@eslint/js").configs.recommended,
  { languageOptions: { globals: tools("globals").node } },
  { files: ["crates/ghsim-pages/**"], languageOptions: { globals: tools("globals").browser } },
];
