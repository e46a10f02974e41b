"""The table of options, which both the commands and the Python functions read.

The commands' options are generated from this table, and values from either side are checked against it. To add a
setting or a reading option, give `Setting` or `ReadOptions` a field, add an entry here, and add the keyword to
`tbench.run`.
"""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from itertools import product
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import asdict

from tbench.errors import TbenchError, counted, suggest
from tbench.model import Duplicates, NumberedFiles, ReadOptions, Setting, Size, split_size
from tbench.paths import relative_path
from tbench.privacy import hide


class Kind(Struct, frozen=True):
    """A kind of value: its name in messages, a test of a value, and the conversion to a plain Python value.

    Conversion matters because NumPy's numbers would be stored as they are, and the result would not open.
    """

    description: str
    accepts: Callable[[Any], bool]
    convert: Callable[[Any], Any]


def _is_flag(value: Any) -> bool:
    return (isinstance(value, Integral) or type(value).__name__ == "bool") and value in (0, 1)  # NumPy has its own.


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) and isinstance(path := os.fspath(value), str) and "\0" not in path


def _is_pairs(value: Any, values: Any = object) -> bool:
    if isinstance(value, Mapping):
        return all(isinstance(key, str) and isinstance(each, values) for key, each in value.items())
    return isinstance(value, str)


def _pairs_as_text(value: Any) -> str:
    return value if isinstance(value, str) else ",".join(f"{key}={each}" for key, each in value.items())


def _is_size(value: Any) -> bool:
    return bool(re.fullmatch("-?[0-9]{1,30}w?", value)) if isinstance(value, str) else INTEGER.accepts(value)


def _as_size(value: Any) -> Size:
    return f"{int(value[:-1])}w" if str(value).endswith("w") else int(value)


FLAG = Kind("True or False", _is_flag, bool)
INTEGER = Kind("a whole number", lambda value: isinstance(value, Integral) and not isinstance(value, bool), int)
SIZE = Kind("a whole number of bytes, or of words as in 500w", _is_size, _as_size)
NUMBER = Kind("a number", lambda value: isinstance(value, Real) and not isinstance(value, bool), float)
TEXT = Kind("text", lambda value: isinstance(value, str), str)
LABEL = Kind("text or a number", lambda value: isinstance(value, str | Real) or _is_flag(value), str)
PATH = Kind("a path", _is_path, Path)
NAME = Kind("a name or a path", _is_path, os.fspath)  # It stays text, since ./name and name may differ.
COLUMNS = Kind("text, or a dict of columns", lambda value: _is_pairs(value, str | Integral), _pairs_as_text)
RENAMES = Kind("text, or a dict of names", lambda value: _is_pairs(value, str), lambda value: value)
FILE_OR_DICT = Kind("a path or a dict", lambda value: _is_path(value) or _is_pairs(value), lambda value: value)
GRID = Kind("text, or a dict of parameters and their values", _is_pairs, lambda value: value)


class Option(Struct, frozen=True):
    """An option of the commands, which is also a keyword in Python.

    `bounds` are the least and the greatest whole number allowed, or the two numbers that any other number must lie
    between. `help` lists the `choices` where it says `{choices}`. Either may be a function, so that the table which it
    reads is imported only when it is needed. `opposite` is the spelling that turns a flag off.

    `mark` gives the words that show a setting in the name of a row. It is text in which `{}` stands for the value, a
    dict with the words for each value, or a function of the whole setting.
    """

    name: str
    kind: Kind
    help: str | Callable[[], str]
    metavar: str | None = None
    default: Any = None
    several: bool = False
    bounds: tuple[float, float] | None = None
    choices: Sequence[str] | Callable[[], Sequence[str]] = ()
    opposite: str | None = None
    mark: str | Mapping[Any, str] | Callable[[Setting], str] = ""

    @property
    def flag(self) -> str:
        """The option as the command line spells it."""
        return flag_of(self.name)

    def describe(self) -> str:
        """Return the text that `--help` shows."""
        return self.help() if callable(self.help) else self.help.replace("{choices}", ", ".join(self.allowed()))

    def allowed(self) -> Sequence[str]:
        """Return the choices, which are empty if any value of the kind will do."""
        return self.choices() if callable(self.choices) else self.choices

    def check(self, given: Any, called: str = "") -> Any:
        """Return the value in plain form, or a tuple if the option takes several. Raise an error if it is not allowed.

        The message names the option as `called`, or else as its keyword. A dict is returned as it is, not in a tuple.
        """
        called = called or self.name
        if self.several and not isinstance(given, Mapping):
            values = as_list(given)
            if any(isinstance(each, Mapping) for each in values):
                raise wrong_argument(called, self.kind.description, given)
            return tuple(self._check_one(each, called) for each in values)
        if given is None and self.kind is FLAG:
            return self.default
        if given is None and (self.default is None or self.kind is PATH):
            return None
        return self._check_one(given, called)

    def _check_one(self, given: Any, called: str) -> Any:
        if self.choices and not (isinstance(given, str) and given in self.allowed()):
            raise wrong_argument(called, f"one of {', '.join(self.allowed())}", given, self.allowed())
        if not self.kind.accepts(given):
            or_several = ", or a list of them" if self.several and self.kind not in (RENAMES, GRID) else ""
            raise wrong_argument(called, self.kind.description + or_several, given)
        plain = self.kind.convert(given)
        if self.bounds:
            least, most = self.bounds
            given = split_size(plain)[0] if self.kind is SIZE else given
            if self.kind is NUMBER and not least < given < most:
                raise wrong_argument(called, f"above {least:,} and below {most:,}", given)
            if not least <= given <= most:
                raise wrong_argument(called, f"at least {least:,}" if given < least else f"at most {most:,}", given)
        return plain


def _protocols() -> Sequence[str]:
    from tbench.model_selection.splitters import SPLITTERS

    return list(SPLITTERS)


def _layouts() -> Sequence[str]:
    from tbench.data.layouts.registry import LAYOUTS

    return [layout.name for layout in LAYOUTS]


def _protocol_mark(setting: Setting) -> str:
    from tbench.model_selection.splitters import splitter_for

    return splitter_for(str(setting.protocol), setting.folds or 0).label


def _metric_help() -> str:
    from tbench.metrics import choices

    official = "official, which is each problem's own, or else balanced accuracy"
    return f"What to score: {', '.join(choices())}, or {official}.  [default: official]"


_LARGEST = 10**18
_SEEDS = (0, 2**63 - 1)

# fmt: off

# The fields of `Setting`, in the order in which their marks follow a problem's name. `run` takes several values of
# those that allow it, and makes a trial of each combination.
SETTINGS = (
    Option("protocol", TEXT, "How to split the works into training and test: {choices}. The default is the "
           "problem's own split, or else k-fold.", "NAME", several=True, choices=_protocols,
           mark=_protocol_mark),
    Option("folds", INTEGER, "The number of folds for k-fold.  [default: 5, or fewer if works are few]", "K",
           bounds=(2, _LARGEST)),
    Option("whole_works", FLAG, "Take each work as one case, and don't cut it.", mark="whole works"),
    Option("case_size", SIZE, "Cut works into cases of so many bytes, or words as in 500w. Files are cut at 999 "
           "bytes unless you say otherwise, and rows are left whole.", "SIZE",
           several=True, bounds=(1, _LARGEST),
           mark=lambda setting: "{}-{} cases".format(*split_size(setting.case_size or 0))),
    Option("join", FLAG, "Join each class's works before cutting them, so that short ones fill a case, or don't.",
           opposite="--no-join", mark={True: "joined", False: "not joined"}),
    Option("normalise", FLAG, "Make spacing, quotes and dashes uniform, even in rows that are not cut.",
           mark="normalised"),
    Option("keep_case", FLAG, "Keep capitals, or fold them to lower case.",
           opposite="--fold-case", mark={True: "case kept", False: "case folded"}),
    Option("mask", INTEGER, "Hide the topic, by masking all but the N commonest training words.", "N", several=True,
           bounds=(1, _LARGEST), mark=lambda setting: f"masked to {counted(setting.mask or 0, 'word')}"),
    Option("duplicates", TEXT, "What to do with test texts that are also in training: {choices}.", "RULE",
           choices=get_args(Duplicates),
           mark={"keep": "duplicates kept", "drop": "duplicates dropped", "refuse": "stock phrases kept"}),
    Option("train_works", INTEGER, "Train on at most N works a class, drawn by seed.", "N", several=True,
           bounds=(1, _LARGEST), mark=lambda setting: f"{counted(setting.train_works or 0, 'training work')} a class"),
    Option("test_works", INTEGER, "Test at most N works, drawn by seed in the classes' proportions.", "N",
           bounds=(1, _LARGEST), mark=lambda setting: counted(setting.test_works or 0, "test work")),
    Option("dev", FLAG, "Keep the test texts unseen while you develop a method. This scores a suite's development "
           "problems, or the dev split, or else folds of the training works.",
           default=False, mark="dev"),
)

# Python's spelling of the opposite of `keep_case`.
FOLD_CASE = Option("fold_case", FLAG, "Fold capitals to lower case.")

# The fields of `ReadOptions`. Each but `texts` is also a key of a spec.
ENCODING = Option("encoding", TEXT, "The encoding of your files, if tbench detects the wrong one.", "NAME")
READING = (
    ENCODING,
    Option("columns", COLUMNS, "Which of a table's columns hold the text and the label, by name or by number from 1. "
           "You can also name the columns for work, split, domain and file.", "text=A,label=B"),
    Option("no_header", FLAG, "The table has no header, so its first row is data.", default=False),
    Option("delimiter", TEXT, "What separates a table's cells, such as ';' or tab.", "CHAR"),
    Option("quote", TEXT, "A table's quotation mark. With none, every mark is part of the text.", "CHAR"),
    Option("sheet", LABEL, "The sheet of a workbook that holds the table.", "NAME"),
    Option("numbered_files", TEXT, "Whether emma_01.txt and emma_02.txt are parts of one work.", "parts|works",
           choices=get_args(NumberedFiles)),
    Option("skip_class", LABEL, "Leave these classes out.", "NAME", several=True),
    Option("layout", TEXT, "Read a folder this way: {choices}.", "NAME", choices=_layouts),
    Option("exact_labels", FLAG, "Take every label as it is spelt, and merge or leave out none.", default=False),
    Option("test_labels", TEXT, "If every test row has the same label, whether it is true or a placeholder.",
           "real|withheld",
           choices=("real", "withheld")),
    Option("keep_elements", TEXT, "Also read these TEI or HTML elements, such as note, speaker or stage.", "NAME",
           several=True),
    Option("read_as", LABEL, "Read as release 0.2 did, which merged no labels and asked nothing.", "0.2",
           choices=("0.2",)),
    Option("texts", PATH, "Your own copy of the texts, for a problem whose texts can't be downloaded.", "PATH"),
)

# The fields of `RunOptions`.
EXECUTION = (
    Option("results", PATH, "Where results are stored.", "DIR", default="results"),
    Option("force", FLAG, "Run again even what has a stored result.", default=False),
    Option("jobs", INTEGER, "Run N processes at once. With 0, run one for each core.", "N", default=1,
           bounds=(0, _LARGEST)),
    Option("scheduler", TEXT, "Run on this Dask cluster.", "ADDRESS"),
    Option("timeout", NUMBER, "Stop a classifier that takes longer than this on a problem.", "SECONDS",
           bounds=(0, 10**9)),
    Option("debug", FLAG, "Stop at a classifier's first exception, with its traceback, for a debugger.", default=False),
)

TASK = Option("task", FILE_OR_DICT, "YAML that describes the task and its classes, for classifiers that ask.", "FILE")

# What else decides which trials a run has.
TRIALS = (
    Option("suite", NAME, "Take every problem of a built-in suite, or of a folder of problems.", "SUITE", several=True),
    Option("seed", INTEGER, "The random seed for the folds and the classifiers.", "N", default=0, several=True,
           bounds=_SEEDS),
    Option("tune", GRID, "Choose the best of these values for a parameter, on training texts alone.", "KEY=V1,V2",
           several=True),
    Option("metric", TEXT, _metric_help, "NAME"),
    TASK,
)

# Which stored results a report compares.
SELECTION = (
    Option("suite", NAME, "Take only the results of these suites.", "SUITE", several=True),
    Option("results", PATH, "The folders of results, read as one.  [default: results]", "DIR", several=True),
    Option("baselines", FLAG, "Add the built-ins' results that ship with tbench.", default=False),
    Option("seed", INTEGER, "Take only the results with these seeds.", "N", several=True, bounds=_SEEDS),
    Option("dev", FLAG, "Take only the results of --dev, or of development problems.", default=False),
    Option("allow_stale", FLAG, "Show results whose classifier or texts have changed since, marked.", default=False),
)

# The table of scores that a report compares instead of stored results.
SCORES = (
    Option("scores", PATH, "Compare the scores in a CSV file or a workbook.", "FILE"),
    Option("columns", COLUMNS, "Which of its columns hold the score, the problem and the classifier.", "score=A"),
    Option("skip", LABEL, "Leave out its rows or columns that have these names.", "NAME", several=True),
    Option("lower_is_better", FLAG, "The scores are error rates or the like.", default=False),
    Option("higher_is_better", FLAG, "Higher scores are better, whatever they are called.", default=False),
    *(option for option in READING if option.name in ("encoding", "delimiter", "sheet")),
)

# What a report shows. Those in `DISPLAY_OF_RESULTS` need predictions, which a table of scores lacks.
DISPLAY_OF_RESULTS = (
    Option("metric", TEXT, _metric_help, "NAME"),
    Option("unit", TEXT, "Score each case (the default), or each work once.", "case|work", choices=("case", "work")),
    Option("published", FLAG, "Add the scores that papers report. They enter no rank or test.", default=False),
    Option("times", FLAG, "Add each classifier's times and memory.", default=False),
    Option("details", FLAG, "Add each problem's intervals, tests, figures by class and errors.", default=False),
)
DISPLAY = (
    *DISPLAY_OF_RESULTS,
    Option("alpha", NUMBER, "The significance level of tests and intervals.", "LEVEL", default=0.05, bounds=(0, 1)),
    Option("focus", TEXT, "Test this classifier against each other, and no other pairs.", "NAME"),
    Option("equivalence", NUMBER, "Also test whether classifiers are within so many points of each other.", "POINTS",
           bounds=(0, 100)),
    Option("rename", RENAMES, "Show a classifier or a problem under another name.", "OLD=NEW", several=True),
    Option("rename_latex", RENAMES, "As --rename, but NEW is LaTeX, such as 'BERT$_b$'.", "OLD=NEW", several=True),
    Option("label_prefix", TEXT, "Begin each LaTeX label with this, as in tab:TEXT-summary.", "TEXT"),
    Option("title", TEXT, "The report's title.", "TEXT"),
    Option("transpose", FLAG, "Show classifiers as rows.", default=False),
)

OVERWRITE = Option("overwrite", FLAG, "Replace files that would otherwise be kept, but never this command's input.",
                   default=False)

# fmt: on

RUN = (*TRIALS, *SETTINGS, FOLD_CASE, *READING, *EXECUTION)
REPORT = (*SELECTION, *SCORES, *DISPLAY)


class RunOptions(Struct, frozen=True):
    """How a run is carried out. None of this changes a prediction. Without `results`, nothing is stored or reused."""

    results: Path | None = None
    jobs: int = 1
    force: bool = False
    timeout: float | None = None
    scheduler: str | None = None
    debug: bool = False

    def __post_init__(self) -> None:
        if self.scheduler and self.jobs != 1:
            raise TbenchError("--jobs is for this machine. With --scheduler, the cluster's size decides.")
        if self.debug and (self.jobs != 1 or self.timeout or self.scheduler):
            raise TbenchError("--debug runs in this process, so it can't go with --jobs, --timeout or --scheduler.")


# From what the user gave to the values that the library takes. Each function picks its own options out of `given`.


def check_values(options: Iterable[Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the checked value of each of these options that is in `given`."""
    return {option.name: option.check(given[option.name]) for option in options if option.name in given}


def make_settings(given: Mapping[str, Any]) -> list[Setting]:
    """Return a setting for each combination of the values given."""
    if (fold_case := given.get("fold_case")) is not None:
        if given.get("keep_case") == fold_case:
            raise TbenchError("fold_case is the opposite of keep_case, so give only one of them.")
        given = {**given, "keep_case": not fold_case}
    values = {name: dict.fromkeys(as_list(value)) for name, value in check_values(SETTINGS, given).items()}
    values = {name: distinct for name, distinct in values.items() if distinct}
    settings = [Setting(**dict(zip(values, chosen, strict=True))) for chosen in product(*values.values())]
    if any(setting.whole_works and (setting.case_size or setting.join) for setting in settings):
        raise TbenchError("--whole-works are neither cut nor joined, so drop --case-size and --join.")
    return settings


def make_read_options(given: Mapping[str, Any]) -> ReadOptions:
    """Return the reading options. They are stored with a result, so their paths become text."""
    values = check_values(READING, given)
    values |= {name: str(value) for name, value in values.items() if isinstance(value, Path)}
    return ReadOptions(**values)


def make_run_options(given: Mapping[str, Any]) -> RunOptions:
    """Return the options that say how to carry out a run."""
    return RunOptions(**check_values(EXECUTION, given))


# From those values back to words.


def marks(setting: Setting) -> list[str]:
    """Return the words that stand in brackets after a problem's name, one entry for each change."""
    words = []
    for option in SETTINGS:
        value, mark = getattr(setting, option.name), option.mark
        if value == option.default or not mark:
            continue
        if isinstance(mark, str):
            words += [mark.format(value)] if value else []
        else:
            words.append(mark[value] if isinstance(mark, Mapping) else mark(setting))
    return words


def as_arguments(values: Setting | ReadOptions) -> Iterator[str]:
    """Yield the command-line arguments that give these values, with paths relative to the working directory."""
    options = {option.name: option for option in (*SETTINGS, *READING)}
    for name, value in asdict(values).items():
        option = options[name]
        if option.kind is FLAG:
            if spelling := {True: option.flag, False: option.opposite}.get(value):
                yield spelling
        elif value:
            yield option.flag
            yield from map(relative_path if option.kind is PATH else str, as_list(value))


def flag_of(keyword: str) -> str:
    """Return the command line's spelling of a keyword, such as --case-size for case_size."""
    return "--" + keyword.replace("_", "-")


# Checks of a Python caller's arguments.

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")


def refuse_unknown_keywords(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Make a public function raise a TbenchError, with the keywords that it takes, for one that it doesn't."""

    @wraps(function)
    def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Returned:
        known = [name for name in inspect.signature(function).parameters if name != "self"]
        for keyword in keywords:
            if keyword not in known:
                raise TbenchError(f"{function.__name__}() has no argument '{keyword}'. {suggest(keyword, known)}")
        return function(*arguments, **keywords)

    return checked


def check_argument(name: str, kind: Kind, given: Any) -> Any:
    """Return the plain value of an argument that is not an option. Raise an error if it is of another kind."""
    if not kind.accepts(given):
        raise wrong_argument(name, kind.description, given)
    return kind.convert(given)


def wrong_argument(name: str, allowed: str, given: Any, choices: Sequence[str] = ()) -> TbenchError:
    """Return the error that says what an argument must be, and what it was."""
    hint = suggest(given, choices) if choices and isinstance(given, str) else ""
    hint = f" {hint}" if hint.endswith("?") else ""
    shown = hide(repr(given))
    if len(shown) > 80 or "\n" in shown:
        shown = f"this {type(given).__name__}"
    return TbenchError(f"{name} must be {allowed}, not {shown}.{hint}")


def as_list(given: Any) -> list[Any]:
    """Return the values of an argument that may be None, one value or several."""
    if given is None:
        return []
    is_several = isinstance(given, Iterable) and not isinstance(given, str | bytes) and getattr(given, "ndim", 1) == 1
    return list(given) if is_several else [given]
