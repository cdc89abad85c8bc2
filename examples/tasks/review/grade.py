"""Wants the faulty function named, and no other: a list of all of them would find anything."""

import os
import pathlib
import re
import sys

report = pathlib.Path(os.environ["GH_SIM_EVIDENCE"], "output.txt").read_text()
named = re.findall(r'"function":\s*"([^"]*)"', report)
if named != ["is_valid"]:
    sys.exit(f"the review blames {named}, and the defect is in is_valid")
