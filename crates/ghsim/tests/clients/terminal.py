"""Runs a command at a terminal: `terminal.py [AWAITED TYPED]... -- COMMAND`. Prints the screen."""

import os
import pty
import signal
import sys

split = sys.argv.index("--")
dialogue, command = sys.argv[1:split], sys.argv[split + 1 :]

pid, terminal = pty.fork()
if pid == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvp(command[0], command)

screen = b""
while True:
    try:
        chunk = os.read(terminal, 4096)
    except OSError:  # Linux reports the end of a terminal as an error.
        break
    if not chunk:
        break
    screen += chunk
    if dialogue and dialogue[0].encode() in screen:
        os.write(terminal, dialogue[1].encode())
        dialogue = dialogue[2:]

print(screen.decode())
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
