check:
  clis: {claude: {}, codex: {}, copilot: {}, gemini: {}}
