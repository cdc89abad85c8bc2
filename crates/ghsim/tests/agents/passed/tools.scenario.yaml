name: "{{matrix.cli.name}} loads a skill with its own tool"
timeout: 2m
matrix:
  cli:
    - {name: claude, tool: Skill, input: {skill: triage}}
    - {name: copilot, tool: skill, input: {skill: triage}}
    - {name: gemini, tool: activate_skill, input: {name: triage}}
model:
  - {tool: "{{matrix.cli.tool}}", input: "{{matrix.cli.input}}"}
  - {when: {contains: "Leave the issue open, and change no file"}, say: Got it}
steps:
  - agent:
      harness: "{{matrix.cli.name}}"
      skills: [../../../../../examples/agent/skills/triage]
      prompt: Look after issue 1
expect:
  output: Got it
  agent: {skills_read: [triage], tools: ["{{matrix.cli.tool}}"], commands: []}
