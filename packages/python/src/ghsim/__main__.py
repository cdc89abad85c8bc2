"""`python -m ghsim` is the `ghsim` command."""

import os
import sys

from . import GhsimError, find_binary

try:
    binary = find_binary()
except GhsimError as error:
    sys.exit(f"error: {error}")
os.execv(binary, [binary, *sys.argv[1:]])
