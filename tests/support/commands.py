"""Run tbench's commands, and wait for what they do."""

import json
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

TBENCH = (sys.executable, "-m", "tbench")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refuses(self, *phrases, status=2):
        assert self.status == status, self.out + self.err
        assert "Traceback (most recent" not in self.err
        for phrase in phrases:
            assert phrase in self.err


def in_new_process(*arguments, command=TBENCH, **options):
    done = subprocess.run([*command, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
    return Outcome(done.returncode, done.stdout, done.stderr)


def allow_ctrl_c():
    """A `preexec_fn` for a process that will be interrupted. A background job inherits the signal ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def stored_cases(folder="results"):
    """What each stored result says of its cases, by problem and classifier."""
    results = (json.loads(path.read_bytes()) for path in Path(folder).rglob("*.json"))
    return {(each["problem"]["name"], each["classifier"]["name"]): each["cases"] for each in results}
