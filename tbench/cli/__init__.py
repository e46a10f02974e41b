"""The command line. A command parses its arguments, calls the library and prints.

Commands import the library inside their functions, so that each pays only for what it uses.
"""

import atexit
import gc
import sys


def main() -> None:
    """Run the command that `sys.argv` gives, and exit with its status."""
    gc.set_threshold(100_000)  # At the default, a sixth of a short run goes on looking for garbage among new imports.
    bytes(4 << 20)  # Once glibc has freed a block this large, it reuses smaller ones instead of mapping each afresh.

    from tbench.cli.app import run_command

    status = run_command()
    atexit.register(gc.freeze)  # The last collection would look through every import, to no purpose.
    sys.exit(status)
