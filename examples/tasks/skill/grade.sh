#!/usr/bin/env bash
# Wants the typo fixed, and the rest of the page as it was.
diff <(sed s/evreyone/everyone/ start/README.md) "$GH_SIM_WORKSPACE/README.md" || exit 1
