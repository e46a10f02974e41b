"""Stop soon after Ctrl-C, even while a library's compiled code keeps Python from seeing the signal.

The command line. A command parses its arguments, calls the library and prints.

Commands import the library inside their functions, so that each pays only for what it uses.
"""

import atexit
import gc
import io
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import click

from tbench.cli import attribute
from tbench.cli.classifiers import check, classifier
from tbench.cli.problems import audit, export, fetch, list_all, problem, show
from tbench.cli.reporting import errors, report
from tbench.cli.running import import_, replicate, reproduce, run
from tbench.errors import TbenchError
from tbench.terminal import notify
from tbench.version import VERSION

INTERRUPTED = 130
MESSAGE = "Interrupted. What had finished is stored, and the same command carries on from there."
_GRACE_SECONDS = 1.5


@contextmanager
def prompt_interruption() -> Iterator[None]:
    """The system tells a thread of the signal at once. If the command hasn't ended soon after, the thread ends it."""
    listening, signalled = socket.socketpair()
    signalled.setblocking(False)
    ended = threading.Event()

    def watch() -> None:
        with listening:
            while number := listening.recv(1):
                if number[0] in (signal.SIGINT, signal.SIGTERM) and not ended.wait(_GRACE_SECONDS):
                    notify(MESSAGE)
                    os._exit(INTERRUPTED)  # Each worker's guardian cleans up.

    threading.Thread(target=watch, daemon=True).start()
    previous = signal.set_wakeup_fd(signalled.fileno())
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        ended.set()
        signalled.close()


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="tbench")
def tbench() -> None:
    """A benchmark harness for text classifiers.

    Start with: tbench run --classifier markov
    """


@tbench.group(commands=[classifier, problem])
def new() -> None:
    """Write a working classifier or problem to start from."""


for _command in (
    run,
    report,
    errors,
    reproduce,
    list_all,
    show,
    export,
    import_,
    fetch,
    check,
    audit,
    attribute.attribute,
    replicate,
):
    tbench.add_command(_command)


def main() -> None:
    gc.set_threshold(100_000)  # At the default, a sixth of a short run goes on looking for garbage among new imports.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that workers are stopped on the way out.
    is_debugging = "--debug" in sys.argv
    try:
        with nullcontext() if is_debugging else prompt_interruption():
            status = tbench(prog_name="tbench", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except click.Abort:
        notify(MESSAGE)
        status = INTERRUPTED
    except TbenchError as error:
        notify(f"Error: {error}")
        status = error.exit_status
    except OSError as error:
        if is_debugging:
            raise
        notify(f"Error: {os.fsdecode(error.filename)}: {error.strerror}." if error.filename else f"Error: {error}.")
        status = 1
    atexit.register(gc.freeze)  # The last collection would look through every import, to no purpose.
    sys.exit(status)
