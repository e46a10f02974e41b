"""Arguments that may be one value or several, and text or a path.

What `tbench.run` returns.

`tbench.run`.

A comparison of classifiers, in every format.

`tbench.report`.
"""

import os
from collections.abc import Iterable, Iterator, KeysView, Mapping, Sequence, ValuesView
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict, replace

from tbench.data import catalogue
from tbench.data.catalogue import Entry
from tbench.errors import TbenchError
from tbench.model import ClassifierId, Duplicates, ProblemId, ReadOptions, Setting
from tbench.options import RunOptions
from tbench.plugins import registry
from tbench.plugins.registry import Reference
from tbench.reporting.run_table import grouped, run_tables
from tbench.runner.execution import RunRequest, run_request
from tbench.runner.outcome import Outcome
from tbench.runner.plan import checked_seeds, each_setting, parse_tuning

if TYPE_CHECKING:
    import pandas

    from tbench.compare.grid import CellKey, Grid
    from tbench.compare.scores import Unit
    from tbench.compare.selection import Renames
    from tbench.reporting.comparison import Comparison

Name = str | os.PathLike[str]


def as_names(given: Name | Iterable[Name] | None) -> list[str]:
    return [os.fspath(name) for name in ([given] if isinstance(given, str | os.PathLike) else given or ())]


def as_path(given: Name | None) -> Path | None:
    return None if given is None else Path(given)


def as_numbers(keyword: str, given: Any) -> list[int]:
    numbers = _as_list(given)
    if not all(isinstance(number, Integral) for number in numbers):
        raise TbenchError(f"{keyword} must be a whole number or several, not {given!r}.")
    return [int(number) for number in numbers]


def as_number(keyword: str, given: Any) -> int | None:
    if given is not None and not isinstance(given, Integral):
        raise TbenchError(f"{keyword} must be a whole number, not {given!r}.")
    return None if given is None else int(given)


def as_flag(keyword: str, given: Any) -> bool | None:
    """1 and NumPy's True would be stored as they are, and the result would not open."""
    if given not in (None, False, True):
        raise TbenchError(f"{keyword} must be True or False, not {given!r}.")
    return None if given is None else bool(given)


def as_reading(
    encoding: str | None = None,
    texts: Name | None = None,
    columns: str | Mapping[str, str | int] | None = None,
    no_header: bool = False,
    skip_class: str | Iterable[str] = (),
) -> ReadOptions:
    if isinstance(columns, Mapping):
        columns = ",".join(f"{role}={column}" for role, column in columns.items())
    return ReadOptions(
        encoding=encoding,
        texts=None if texts is None else os.fspath(texts),
        columns=columns,
        no_header=bool(as_flag("no_header", no_header)),
        skip_class=tuple(map(str, _as_list(skip_class))),
    )


def _as_list(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


class Results:
    """Iterating gives a dict for each trial, as `--format json` does. It is not for constructing directly."""

    def __init__(self, outcomes: Sequence[Outcome], entries: Sequence[Entry] = ()) -> None:
        self._outcomes = outcomes
        self._in_memory = {entry.name: entry for entry in entries if entry.path is None}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (outcome.summary() for outcome in self._outcomes)

    def __len__(self) -> int:
        return len(self._outcomes)

    def __repr__(self) -> str:
        return run_tables(self._outcomes)

    def _repr_html_(self) -> str:
        shown = ["problem", "variant", "fidelity", "classifier", "seed", "status", "cases", "accuracy"]
        frame = self.to_frame()[[*shown, "balanced_accuracy"]]
        return frame.dropna(axis="columns", how="all").to_html(index=False, na_rep="")

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each trial."""
        import pandas

        return pandas.DataFrame(list(self))

    def predictions(self) -> "pandas.DataFrame":
        """A row for each test case of each trial, with its text. The problems are read again for their texts."""
        import pandas

        from tbench.results.predictions import Prediction, with_texts

        rows = []
        scored = [outcome for outcome in self._outcomes if outcome.status == "ok"]
        for alike in grouped(scored, lambda each: (each.trial.problem, each.trial.setting)):
            results = [result for outcome in alike if (result := outcome.result)]
            for outcome, cases in zip(alike, with_texts(results, self._entry(alike[0].trial.problem)), strict=True):
                trial = {key: outcome.summary()[key] for key in ("problem", "variant", "classifier", "seed")}
                rows += [trial | asdict(case) for case in cases]
        return pandas.DataFrame(
            rows, columns=["problem", "variant", "classifier", "seed", *Prediction.__struct_fields__]
        )

    def compare(
        self, *, metric: str = "accuracy", alpha: float = 0.05, focus: str | None = None, **options: Any
    ) -> "Comparison":
        """The comparison that `tbench report` makes, of these results alone. It takes the options on what to show."""

        from tbench.compare.selection import from_outcomes
        from tbench.reporting.comparison import Comparison

        return Comparison(from_outcomes(self._outcomes), metric=metric, alpha=alpha, focus=focus, **options)

    def _entry(self, problem: ProblemId) -> Entry:
        if problem.built_in or problem.path:
            return catalogue.find_again(problem)
        return replace(self._in_memory[problem.name], reading=problem.reading)


def run(
    classifiers: Any,
    problems: Name | Iterable[Name] | Mapping[str, Any] = (),
    *,
    suite: Name | Iterable[Name] = (),
    results: Name | None = "results",
    seed: int | Iterable[int] = 0,
    jobs: int = 1,
    force: bool = False,
    timeout: float | None = None,
    scheduler: str | None = None,
    debug: bool = False,
    tune: str | Iterable[str] | Mapping[str, Iterable[Any]] = (),
    dev: bool = False,
    protocol: str | None = None,
    folds: int | None = None,
    case_size: int | Iterable[int] | None = None,
    train_works: int | Iterable[int] | None = None,
    keep_case: bool | None = None,
    whole_works: bool | None = None,
    join: bool | None = None,
    duplicates: Duplicates | None = None,
    encoding: str | None = None,
    texts: Name | None = None,
    columns: str | Mapping[str, str | int] | None = None,
    no_header: bool = False,
    skip_class: str | Iterable[str] = (),
) -> Results:
    """Run classifiers on problems, as `tbench run` does.

    `classifiers` is a name, a live object, a list of either, or a dict that names them. `problems` may be a dict of
    names and DataFrames. The other arguments are the command's options. With `results=None`, nothing is stored.
    """
    shared = Setting(
        protocol=protocol,
        folds=as_number("folds", folds),
        keep_case=as_flag("keep_case", keep_case),
        whole_works=as_flag("whole_works", whole_works),
        join=as_flag("join", join),
        duplicates=duplicates,
        dev=bool(as_flag("dev", dev)),
    )
    request = RunRequest(
        classifiers=_classifiers(classifiers),
        entries=_entries(as_names(suite), problems),
        reading=as_reading(encoding, texts, columns, no_header, skip_class),
        settings=each_setting(shared, as_numbers("case_size", case_size), as_numbers("train_works", train_works)),
        seeds=checked_seeds(as_numbers("seed", seed)),
        tuning=parse_tuning(tune),
    )
    options = RunOptions(as_path(results), jobs, force, timeout, scheduler, debug)
    return Results(run_request(request, options), request.entries)


def _classifiers(given: Any) -> list[tuple[Reference, str | None]]:
    named: list[tuple[Reference, str | None]] = []
    if isinstance(given, Mapping):
        for key, each in given.items():
            name = str(key)
            reference = registry.resolve(os.fspath(each)) if _is_name(each) else registry.live_reference(each, name)
            named.append((reference, None if name == reference.name else name))
    else:
        references = []
        for each in given if isinstance(given, list | tuple | Iterator | KeysView | ValuesView) else [given]:
            references += registry.resolve_all([os.fspath(each)]) if _is_name(each) else [registry.live_reference(each)]
        named = [(reference, None) for reference in registry.distinct(references)]
    if not named:
        raise TbenchError("Name at least one classifier.")
    return named


def _entries(suites: list[str], problems: Any) -> list[Entry]:
    if any(map(_is_frame, problems if isinstance(problems, list | tuple) else [problems])):
        raise TbenchError('A DataFrame needs a name. Pass {"name": frame} as the problems.')
    if not isinstance(problems, Mapping):
        return catalogue.select(suites, as_names(problems))
    if others := [name for name, frame in problems.items() if not _is_frame(frame)]:
        raise TbenchError(
            f"The problem '{others[0]}' must be a pandas DataFrame. Hugging Face's sets have to_pandas()."
        )
    return [*catalogue.select(suites, ()), *(Entry(str(name), None, frame=frame) for name, frame in problems.items())]


def _is_name(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def _is_frame(given: object) -> bool:
    return hasattr(given, "iloc") and hasattr(given, "columns")


def report(
    classifiers: str | Iterable[str] = (),
    problems: Name | Iterable[Name] = (),
    *,
    suite: str | Iterable[str] = (),
    results: Name | None = None,
    scores: Name | None = None,
    metric: str | None = None,
    unit: "Unit | None" = None,
    alpha: float = 0.05,
    focus: str | None = None,
    seed: int | Iterable[int] | None = None,
    dev: bool = False,
    baselines: bool = False,
    published: bool = False,
    lower_is_better: bool = False,
    rename: "Renames | None" = None,
    title: str | None = None,
    transpose: bool = False,
    times: bool = False,
    details: bool = False,
    encoding: str | None = None,
) -> "Comparison":
    """Compare stored results, or a table of `scores`, as `tbench report` does. The arguments are its options."""
    from tbench.compare.selection import from_folder, narrowed
    from tbench.reporting.comparison import Comparison
    from tbench.reporting.page import PageRequest

    columns, suites, rows, seeds = as_names(classifiers), as_names(suite), as_names(problems), as_numbers("seed", seed)
    shown: dict[str, Any] = {"alpha": alpha, "focus": focus, "rename": rename, "title": title, "transpose": transpose}
    of_results: dict[str, Any] = {"published": published, "times": times, "details": details}
    if scores is not None:
        chosen = {"results": results, "suite": suites, "seed": seeds, "dev": dev, "baselines": baselines}
        _refuse("with --scores", **chosen, **of_results, metric=metric, unit=unit)
        grid, given = _given_scores(Path(scores), encoding)
        request = PageRequest(["--scores", Path(scores).name, *_flags(lower_is_better=lower_is_better)])
        grid = narrowed(grid, columns, rows)
        return Comparison(grid, given, request, [Path(scores)], lower_is_better=lower_is_better, **shown)

    _refuse("without --scores", lower_is_better=lower_is_better, encoding=encoding)
    if dev:
        _refuse("with --dev, since no such results are shipped", baselines=baselines)
    grid = from_folder(Path(results or "results"), columns, suites, rows, seeds, baselines, dev)
    seed_option = ["--seed", *map(str, seeds)] if seeds else []
    request = PageRequest([*_flags(baselines=baselines, dev=dev), *seed_option], whole_suites=not rows)
    return Comparison(grid, None, request, metric=metric or "accuracy", unit=unit or "case", **shown, **of_results)


def _given_scores(path: Path, encoding: str | None) -> "tuple[Grid, dict[CellKey, float]]":
    from tbench.compare.grid import Column, Grid, Row
    from tbench.compare.scores_file import read_score_file

    read = read_score_file(path, encoding)
    rows = [Row(info, info.name, info.family or info.name) for info in read.infos]
    columns = [Column(info.name, info, ClassifierId(info.name)) for info in read.classifier_infos]
    return Grid(rows, columns), {(rows[row], columns[column]): score for (row, column), score in read.scores.items()}


def _flags(**options: object) -> Sequence[str]:
    """Those that are given, as the command line spells them."""
    return [f"--{name.replace('_', '-')}" for name, value in options.items() if value]


def _refuse(situation: str, **options: object) -> None:
    if given := _flags(**options):
        raise TbenchError(f"{given[0]} has no effect {situation}. Leave it out.")
