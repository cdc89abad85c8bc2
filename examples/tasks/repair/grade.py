"""Tries the cases that the visible test leaves out."""

import os
import runpy
import sys

page_count = runpy.run_path(f"{os.environ['GH_SIM_WORKSPACE']}/pager.py")["page_count"]
for items, size, pages in [(25, 10, 3), (20, 10, 2), (0, 10, 0), (1, 30, 1)]:
    if page_count(items, size) != pages:
        sys.exit(f"page_count({items}, {size}) is {page_count(items, size)}, not {pages}")
