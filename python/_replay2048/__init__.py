"""The native module of replay2048, and the command that is built into it.

They are outside the `replay2048` package so that the command starts without importing NumPy.
"""

import signal
import sys

from . import native


def main() -> int:
    """Runs the `replay2048` command."""
    # Python's own handler would only set a flag, which the command never reads.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return native.run_command(["replay2048", *sys.argv[1:]])
