"""The group of all commands, and what surrounds any one of them: errors, notices and interruption."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import click

from tbench.cli.attribute import attribute
from tbench.cli.catalogue import audit, check, list_, new, show
from tbench.cli.exchange import export, fetch, import_
from tbench.cli.explain import explain
from tbench.cli.help import GroupWithHeadings
from tbench.cli.reporting import errors, report
from tbench.cli.results import results_
from tbench.cli.running import replicate, reproduce, run
from tbench.errors import TbenchError
from tbench.terminal import notices_to_stderr, notify, print_in_utf8
from tbench.version import VERSION

_INTERRUPTED_STATUS = 130
_GRACE_SECONDS = 1.5


@click.group(
    cls=GroupWithHeadings,
    sections={
        "Score and compare classifiers": [run, report, errors, results_, reproduce],
        "Study authorship": [attribute, explain, replicate],
        "Find, add and check classifiers and problems": [list_, show, new, check, audit],
        "Move texts and predictions": [fetch, export, import_],
    },
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, prog_name="tbench")
def tbench() -> None:
    """Run text classifiers on shared problems or on your own texts, and compare them in tables for a paper.

    \b
    To begin, run the reference classifier, and then compare it with the other built-ins:
      tbench run --classifier markov
      tbench report --baselines

    Give --help after any command for its options and examples.
    """


def run_command() -> int | None:
    """Run the command that `sys.argv` gives, and return its exit status."""
    print_in_utf8()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that workers are stopped on the way out.
    with notices_to_stderr():
        return _exit_status(is_debugging="--debug" in sys.argv)


def _exit_status(is_debugging: bool) -> int | None:
    """Run the command and return its status. An error that the user can mend is shown without a traceback."""
    try:
        with nullcontext() if is_debugging else _prompt_interruption():
            status: int | None = tbench(prog_name="tbench", standalone_mode=False)
            return status
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        notify(_interrupted_message())
        return _INTERRUPTED_STATUS
    except TbenchError as error:
        notify(f"Error: {error}")
        return error.exit_status
    except OSError as error:
        if is_debugging:
            raise
        notify(f"Error: {os.fsdecode(error.filename)}: {error.strerror}." if error.filename else f"Error: {error}.")
        return 1


def _interrupted_message() -> str:
    """Say what the interrupted command has kept. Only `run` and `fetch` can carry on from where they stopped."""
    if sys.argv[1:2] == ["fetch"]:
        return "Interrupted. The finished downloads are kept, and the same command carries on from them."
    if sys.argv[1:2] != ["run"]:
        return "Interrupted."
    if "--force" in sys.argv:
        return "Interrupted. The finished results are stored. With --force, the same command would begin again."
    return (
        "Interrupted. The finished results are stored, as are the finished fits that were slow or came from a plugin. "
        "The answers of an unfinished fit are kept only if the classifier sets checkpoint_every. "
        "The same command carries on from what is kept, except for a classifier that is always run afresh."
    )


@contextmanager
def _prompt_interruption() -> Iterator[None]:
    """Stop soon after Ctrl-C, even while a library's compiled code keeps Python from seeing the signal.

    The system tells a thread of the signal at once. If the command hasn't ended soon after, the thread ends it.
    """
    listening, signalled = socket.socketpair()
    signalled.setblocking(False)
    ended = threading.Event()

    def watch() -> None:
        with listening:
            while number := listening.recv(1):
                if number[0] in (signal.SIGINT, signal.SIGTERM) and not ended.wait(_GRACE_SECONDS):
                    notify(_interrupted_message())
                    os._exit(_INTERRUPTED_STATUS)  # Each worker's guardian cleans up.

    threading.Thread(target=watch, daemon=True).start()
    previous = signal.set_wakeup_fd(signalled.fileno())
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        ended.set()
        signalled.close()
