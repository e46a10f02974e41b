"""A classifier in any language: a program that reads two files and writes a third."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Self

from .shared.base import BaseEstimator, as_list, as_texts

_LINES_OF_OUTPUT_IN_ERROR = 10


class ProgramError(Exception):
    """The program could not be run, or did not write its labels as it must."""


@dataclass
class Command(BaseEstimator):
    """A program in any language, given as command:run=PROGRAM ARGS.

    The program gets a seed in the variable TBENCH_SEED, and three more arguments:

    1. a JSON Lines file of text, label and work, to train on;
    2. a JSON Lines file of text, to classify;
    3. the file to write, with a label on each line. An empty line or null is no
       answer.

    Parameters
    ----------
    run : str, default=''
        The program and its arguments, quoted as in a shell. No shell is started.
    random_state : int, default=0
        The value of TBENCH_SEED. A run sets it from --seed.
    depends_on : str, list of str or None, default=None
        A file or folder that holds all that the program reads, beyond what its
        arguments name. Without it, tbench runs the program afresh each time.

    Examples
    --------
    >>> from tbench.classifiers.command import Command
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> classifier = Command(run="Rscript bayes.R")
    >>> predictions = classifier.fit(texts, labels).predict(["the rat"])
    """

    run: str = ""
    random_state: int = 0
    depends_on: str | list[str] | None = None

    version = 1
    isolated = True  # Whatever the program starts then ends with the worker.

    def __post_init__(self) -> None:
        if not isinstance(self.run, str):
            raise ValueError(f"run must be a program and its arguments, not {self.run!r}")
        try:
            self._arguments()
        except ValueError as error:
            raise ValueError(f"run can't be split into arguments: {str(error).lower()}") from None

    @property
    def declares_all_files(self) -> bool:
        """Whether a stored result may be reused, since nothing shows which files a program opens."""
        return self.depends_on is not None

    @property
    def named_files(self) -> list[str]:
        """The program, and each file or folder that an argument names, alone or as in --weights=FILE."""
        if not self.run:
            return []
        program, *arguments = self._arguments()
        pieces = [piece for argument in arguments for piece in (argument, *re.split("[=,]", argument))]
        return [name for name in dict.fromkeys([shutil.which(program) or program, *pieces]) if _is_input(name)]

    def fit(self, texts: Sequence[str], labels: Sequence[str], groups: Sequence[str] | None = None) -> Self:
        """Keep the cases, and return the classifier. The program trains and predicts in one run, in `predict`."""
        texts = as_texts(texts)
        works = [str(number) for number in range(len(texts))] if groups is None else as_list(groups)
        cases = zip(texts, as_list(labels), works, strict=True)
        self.cases_ = [{"text": text, "label": str(label), "work": str(work)} for text, label, work in cases]
        self.classes_ = sorted({case["label"] for case in self.cases_})
        return self

    def predict(self, texts: Sequence[str]) -> list[str | None]:
        """Run the program, and return its label for each text, or None where it gave no answer."""
        with tempfile.TemporaryDirectory(prefix="tbench-command-", ignore_cleanup_errors=True) as folder:
            train, test, output, log = (Path(folder, name) for name in ("train.jsonl", "test.jsonl", "labels", "log"))
            _write_json_lines(train, self.cases_)
            _write_json_lines(test, ({"text": text} for text in as_texts(texts)))
            try:
                self._run_program([train, test, output], log)
                return self._read_labels(output, len(texts))
            except ProgramError as error:
                raise ProgramError(f"{error}{_end_of_output(log)}") from None

    def score(self, texts: Sequence[str], labels: Sequence[str]) -> float:
        """Return the accuracy, for scikit-learn's searches."""
        return fmean(label == str(true) for label, true in zip(self.predict(texts), as_list(labels), strict=True))

    def _arguments(self) -> list[str]:
        if _exists(self.run):  # A program with a blank in its path, and no arguments.
            return [self.run]
        words = shlex.shlex(self.run, posix=True)
        words.whitespace_split, words.commenters = True, ""
        if os.name == "nt":  # There a backslash is part of a path.
            words.escape = ""
        return [str(Path(word).expanduser()) if word.startswith("~/") else word for word in words]

    def _run_program(self, files: list[Path], log: Path) -> None:
        if not (arguments := self._arguments()):
            raise ProgramError("no program is named. Write command:run=PROGRAM ARGS")
        program = arguments[0]
        environment = os.environ | {"TBENCH_SEED": str(self.random_state)}
        environment.pop("PYTHONSAFEPATH", None)  # It would stop a Python script from importing its neighbours.
        found = shutil.which(program) or program  # Windows by itself would miss a .bat file, and look beyond PATH.
        try:
            status = _run_and_relay([found, *arguments[1:], *map(str, files)], environment, log)
        except OSError as error:
            message = f"{program} can't be started: {error.strerror}."
            if _exists(program):
                message += f" Write its interpreter first, or make it executable and write ./{Path(program).name}"
            raise ProgramError(message) from None
        if status:
            ending = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
            raise ProgramError(f"{program} {ending}")

    def _read_labels(self, output: Path, cases: int) -> list[str | None]:
        if not output.is_file():
            raise ProgramError("the program wrote no labels. They belong in the file named by its last argument")
        try:
            text = output.read_text("utf-8-sig")
        except UnicodeError:
            raise ProgramError("the program's labels are not in UTF-8") from None
        lines = text.removesuffix("\n").split("\n") if text else []
        if len(lines) != cases:
            raise ProgramError(f"the program must write a line for each of {cases} texts, and it wrote {len(lines)}")
        return [self._parse_label(line, number) for number, line in enumerate(lines, 1)]

    def _parse_label(self, line: str, number: int) -> str | None:
        for label in (line, line.strip()):
            if label in self.classes_:
                return label
        if line.strip() in ("", "null"):
            return None
        known = ", ".join(self.classes_)
        raise ProgramError(
            f"the program wrote the unknown label {line!r:.60} on line {number}, not one of {known:.200}"
        )


def _exists(name: str) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 (pathlib raises for an argument that is too long to be a path)


def _is_input(name: str) -> bool:
    """Return whether a name is of a file or folder that the program may read.

    A folder that holds the working or the temporary folder doesn't count, since it changes all the time.
    """
    if not os.path.isdir(name):  # noqa: PTH112
        return _exists(name)
    return not any(busy.is_relative_to(Path(name).resolve()) for busy in (Path.cwd(), Path(tempfile.gettempdir())))


def _write_json_lines(path: Path, records: Iterable[dict[str, str]]) -> None:
    # With escapes the file is ASCII, which a program reads rightly in any locale.
    path.write_bytes("".join(json.dumps(record) + "\n" for record in records).encode())


def _run_and_relay(arguments: list[str], environment: dict[str, str], log: Path) -> int:
    """Run the program, copy its output to standard error as it comes, and return its exit status.

    The output goes through a file, since a pipe would stay open while any child of the program lived.
    """
    with log.open("wb") as writer, log.open(encoding="utf-8", errors="replace") as reader:
        process = subprocess.Popen(arguments, stdin=subprocess.DEVNULL, stdout=writer, stderr=writer, env=environment)
        while True:
            try:
                return process.wait(timeout=0.1)
            except subprocess.TimeoutExpired:
                continue
            finally:
                print(reader.read(), end="", file=sys.stderr, flush=True)


def _end_of_output(log: Path) -> str:
    if not log.exists():
        return ""
    with log.open(encoding="utf-8", errors="replace") as lines:
        ending = "".join(deque(lines, _LINES_OF_OUTPUT_IN_ERROR))[-2000:].strip()
    return f". Its output ended:\n{ending}" if ending else ""
