"""Find the files of an attribution problem from the PAN shared tasks.

A problem has a folder for each candidate and a folder of test texts. `problem-info.json` (2018 and 2019) or
`meta-file.json` (the earlier corpora) names these folders, and `ground-truth.json` gives each test text's author.
"""

from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct, field

from tbench import shell
from tbench.data.layouts.listing import DataFile, Folder, entries, files_in
from tbench.data.layouts.summary import ReadSummary
from tbench.errors import TbenchError, counted, suggest
from tbench.files import MEGABYTE, read_text
from tbench.model import ReadOptions
from tbench.terminal import printable

COLLECTION_FILE = "collection-info.json"
_PROBLEM_FILE = "problem-info.json"
_EARLIER_PROBLEM_FILE = "meta-file.json"
_TRUTH_FILE = "ground-truth.json"
_NO_CANDIDATE = "<UNK>"
_SIZE_LIMIT = 50 * MEGABYTE

_Parsed = TypeVar("_Parsed")


class _Candidate(Struct, rename="kebab"):
    author_name: str


class _Description(Struct, rename="kebab"):
    """What the problem's file says. `folder` is the earlier name of `unknown-folder`."""

    candidate_authors: list[_Candidate]
    unknown_folder: str = ""
    folder: str = "unknown"


class _Answer(Struct, rename="kebab"):
    unknown_text: str
    true_author: str


class _Truth(Struct):
    """The list of answers, whose key has an underscore since 2018, and had a hyphen before."""

    answers: list[_Answer] = field(default_factory=list, name="ground_truth")
    earlier_answers: list[_Answer] = field(default_factory=list, name="ground-truth")


def find_pan_problem(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the candidates' works and the test works. Those by none of the candidates are set aside."""
    if options.read_as:  # That release took the folders for classes.
        return None
    if not (path := problem_file(folder)):
        _refuse_collection(folder)
        return None
    description = _parse(path, _Description)
    subfolders = {each.name: each.path for each in folder.subfolders}
    candidates = {
        each.author_name: _named(each.author_name, subfolders, path) for each in description.candidate_authors
    }
    test_folder = _named(description.unknown_folder or description.folder, subfolders, path)
    if test_folder in candidates.values():
        raise TbenchError(f"{path}: '{test_folder.name}' is both a candidate and the folder of unknown texts.")

    summary.describe("one of PAN's attribution problems")
    truth_path = folder.path / _TRUTH_FILE
    summary.leave_out_others(folder.path, [path, truth_path, test_folder, *candidates.values()])
    files = [DataFile(file, "train", printable(name)) for name, each in candidates.items() for file in files_in(each)]
    if not truth_path.exists():
        summary.leave_out_path(test_folder, f"with no {_TRUTH_FILE} to label it")
        return files

    authors = _true_authors(truth_path, test_folder, list(candidates))
    for file in entries(test_folder):
        if file in authors:
            files.append(
                DataFile(file, "aside" if authors[file] == _NO_CANDIDATE else "test", printable(authors[file]))
            )
        else:
            summary.leave_out_path(file, f"not in {_TRUTH_FILE}")
    if others := list(authors.values()).count(_NO_CANDIDATE):
        summary.cautions.append(
            f"It sets aside {counted(others, 'test work')} by none of the candidates ({_NO_CANDIDATE}), "
            "so its scores can't be compared with PAN's, which count them."
        )
    return files


def problem_file(folder: Folder) -> Path | None:
    """Return the file that describes the problem. Other programs also write a `meta-file.json`."""
    if (path := folder.path / _PROBLEM_FILE).is_file():
        return path
    path = folder.path / _EARLIER_PROBLEM_FILE
    return path if path.is_file() and "candidate-authors" in read_text(path, None, _SIZE_LIMIT) else None


def _refuse_collection(folder: Folder) -> None:
    problems = [each for each in folder.subfolders if problem_file(each)]
    if len(problems) > 1 or (problems and (folder.path / COLLECTION_FILE).exists()):
        raise TbenchError(
            f"{folder.path}: is a suite of {counted(len(problems), 'problem')} from PAN. "
            f"Give one, such as {problems[0].path}, or all with --suite {shell.quote(folder.path)}."
        )


def _true_authors(path: Path, test_folder: Path, candidates: list[str]) -> dict[Path, str]:
    """Return the author of each test file. Raise an error if an answer fits no file or no candidate."""
    truth, files = _parse(path, _Truth), {file.name: file for file in entries(test_folder)}
    authors: dict[Path, str] = {}
    for answer in truth.answers or truth.earlier_answers:
        name, author = answer.unknown_text, answer.true_author
        if author not in (*candidates, _NO_CANDIDATE):
            raise TbenchError(
                f"{path}: '{author}', the author of {name}, is no candidate. {suggest(author, candidates)}"
            )
        if authors.setdefault(_named(name, files, path), author) != author:
            raise TbenchError(f"{path}: gives {name} two authors, {authors[files[name]]} and {author}.")
    if not authors:
        raise TbenchError(f"{path}: has no answers under 'ground_truth'.")
    return authors


def _named(name: str, present: dict[str, Path], origin: Path) -> Path:
    """Return the file or folder that a JSON file names. It is looked up in a listing, and never joined to a path."""
    if name not in present:
        raise TbenchError(f"{origin}: names '{name}', which is not in the problem's folder. {suggest(name, present)}")
    if not present[name].resolve().is_relative_to(origin.parent.resolve()):
        raise TbenchError(f"{origin}: names '{name}', which is a link out of the problem's folder. Copy it in.")
    return present[name]


def _parse(path: Path, shape: type[_Parsed]) -> _Parsed:
    try:
        return msgspec.json.decode(read_text(path, None, _SIZE_LIMIT), type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise TbenchError(f"{path}: is not in PAN's format. {error}.") from None
