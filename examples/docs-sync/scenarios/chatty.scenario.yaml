# For `ghsim rate`. Each draw takes the next of three pages. The script stands for a model that
# answers a question in place of translating it, so one draw in three fails.
name: translations pass their review
requires: [git, gh, python3]
world: ../world.yaml
model:
  - {when: {contains: "# Can you help?"}, say: "Of course! What do you need?", times: any}
  - {say: "# Traducido", times: any}
steps:
  - run: |
      pages=("# Can you help?" "# Upgrading" "# Limits")
      gh api --method PUT repos/acme/docs/contents/docs/new.md --silent -f message=Add \
        -f content="$(echo "${pages[${GH_SIM_DRAW:-1} % 3]}" | base64)"
expect:
  runs: [{workflow: review.yml, conclusion: success, count: 3}]
