import os
import shutil
from contextlib import suppress
from importlib import metadata

from ._errors import GhsimError


def find_binary() -> str:
    """The `ghsim` program: that of `GH_SIM_BIN`, else this package's own, else the one on PATH."""
    if named := os.environ.get("GH_SIM_BIN"):
        if found := shutil.which(named):
            return os.path.abspath(found)
        raise GhsimError(f"GH_SIM_BIN is {named}, which is not a program")
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("ghsim") or []:
            if file.name == "ghsim" and (found := shutil.which(str(file.locate()))):
                return os.path.abspath(found)
    if found := shutil.which("ghsim"):
        return os.path.abspath(found)
    raise GhsimError("cannot find the ghsim program; install the wheel, or name it in GH_SIM_BIN")
