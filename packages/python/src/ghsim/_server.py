"""The one `ghsim serve` of a process."""

import atexit
import json
import os
import subprocess
import tempfile
import threading
from pathlib import Path

from ._binary import find_binary
from ._control import Control
from ._errors import GhsimError


class Server:
    def __init__(self) -> None:
        self.folder = Path.cwd()
        self.inherited = dict(os.environ)
        self._owner = os.getpid()
        with tempfile.TemporaryFile() as errors:
            # In a session of its own it outlasts Ctrl-C, so worlds can still be reported and ended.
            self._process = subprocess.Popen(
                [find_binary(), "serve", "--json", "--until-stdin-closes"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )
            assert self._process.stdout
            try:
                self.control = Control(json.loads(self._process.stdout.readline()))
            except (ValueError, LookupError, TypeError):
                self.close()
                errors.seek(0)
                said = errors.read().decode(errors="replace").strip()
                raise GhsimError(f"ghsim serve did not start: {said}") from None
        atexit.register(self.close)

    def is_running(self) -> bool:
        """A forked process goes on with its parent's server, for which it cannot wait."""
        if os.getpid() == self._owner:
            return self._process.poll() is None
        try:
            os.kill(self._process.pid, 0)
        except OSError:
            return False
        return True

    def name(self, path: Path) -> str:
        """What the server should call a path: short, where it can be."""
        return str(path.relative_to(self.folder) if path.is_relative_to(self.folder) else path)

    def close(self) -> None:
        if os.getpid() == self._owner:
            with self._process:
                self._process.terminate()


_lock = threading.Lock()
_shared: Server | None = None


def shared_server() -> Server:
    global _shared
    with _lock:
        if not (_shared and _shared.is_running()):
            _shared = Server()
        return _shared
