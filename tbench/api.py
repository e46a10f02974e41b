"""The Python interface: `tbench.run`, the `Results` that it returns, and `tbench.report`.

Each function checks its keywords against the table in `options.py`. The commands `run` and `report` call these too.
"""

import os
from collections.abc import Iterable, Iterator, KeysView, Mapping, Sequence, ValuesView
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict, replace

from tbench import options
from tbench.data import catalogue
from tbench.data.catalogue import Entry
from tbench.errors import TbenchError
from tbench.metrics import OFFICIAL, check_metric
from tbench.model import ClassifierId, Duplicates, NumberedFiles, ProblemId, Setting
from tbench.naming import is_dev_name, parse_classifier_name
from tbench.options import refuse_unknown_keywords
from tbench.plugins import registry
from tbench.plugins.registry import Reference
from tbench.reporting.run_table import grouped, run_tables
from tbench.runner.execution import RunRequest, run_request
from tbench.runner.outcome import Outcome
from tbench.runner.plan import parse_tuning

if TYPE_CHECKING:
    import pandas

    from tbench.compare.scores import Unit
    from tbench.reporting.comparison import Comparison

Name = str | os.PathLike[str]


@refuse_unknown_keywords
def run(
    classifiers: Any,
    problems: Name | Iterable[Name] | Mapping[str, Any] = (),
    *,
    suite: Name | Iterable[Name] = (),
    seed: int | Iterable[int] = 0,
    tune: str | Iterable[str] | Mapping[str, Iterable[Any]] = (),
    metric: str | None = None,
    task: Name | Mapping[str, Any] | None = None,
    protocol: str | Iterable[str] | None = None,
    folds: int | None = None,
    whole_works: bool | None = None,
    case_size: int | str | Iterable[int | str] | None = None,
    join: bool | None = None,
    normalise: bool | None = None,
    keep_case: bool | None = None,
    fold_case: bool | None = None,
    mask: int | Iterable[int] | None = None,
    duplicates: Duplicates | None = None,
    train_works: int | Iterable[int] | None = None,
    test_works: int | None = None,
    dev: bool = False,
    encoding: str | None = None,
    columns: str | Mapping[str, str | int] | None = None,
    no_header: bool = False,
    delimiter: str | None = None,
    quote: str | None = None,
    sheet: str | None = None,
    numbered_files: NumberedFiles | None = None,
    skip_class: str | Iterable[str] = (),
    keep_elements: str | Iterable[str] = (),
    layout: str | None = None,
    exact_labels: bool = False,
    test_labels: str | None = None,
    read_as: str | None = None,
    texts: Name | None = None,
    results: Name | None = "results",
    force: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    timeout: float | None = None,
    debug: bool = False,
) -> "Results":
    """Run classifiers on problems and store the results, as `tbench run` does.

    Each combination of problem, classifier, seed, case size and number of training works is one trial. A trial whose
    result is already stored is not run again. A setting that is left as None keeps each problem's own.

    Parameters
    ----------
    classifiers : str, path, object, list of those, or dict
        A name such as "markov" or "svm:c=10", a plugin's file, or an object with `fit` and `predict`, such as a
        scikit-learn pipeline. The keys of a dict name its classifiers. An object is copied, and never fitted itself.
    problems : str, path, list of those, or dict, default=()
        A built-in problem's name, or a YAML spec, folder or table. The keys of a dict name its DataFrames, or its
        Hugging Face Datasets or DatasetDicts. With no problem and no suite, the default suite is run.
    suite : str, path or list of those, default=()
        Also run every problem of this built-in suite, or of this folder of problems.
    seed : int or list of int, default=0
        The seed of the folds and the classifiers.
    tune : dict, str or list of str, default=()
        The values to choose among within each fold, as in {"c": [1, 10]} or "c=1,10".
    metric : str, default=None
        What `tune` maximises, and what the results show beside accuracy, as in `tbench.report`. None is "official".
    task : path or dict, default=None
        What a classifier whose `fit` takes `task` is told, in place of a spec's own: a "description", and "classes",
        from each label to its description. A path is that of a YAML file with those keys.
    protocol : str or list of str, default=None
        How works are split into training and test, such as "k-fold". `tbench run --help` lists the protocols.
    folds : int, default=None
        The number of folds of k-fold cross-validation.
    whole_works : bool, default=None
        Whether each work is one case, instead of being cut into several. A row of your own table is one by default.
    case_size : int, str or a list of them, default=None
        The least size of a case in bytes, which is 999 as standard, or its number of words, as in "500w". With it,
        rows are normalised and cut as files are.
    join : bool, default=None
        Whether a class's works are joined before they are cut.
    normalise : bool, default=None
        If True, spacing, quotation marks and dashes are made plain even in rows that would stay as they were written.
    keep_case : bool, default=None
        Whether capitals are kept. Those of your own texts are kept by default.
    fold_case : bool, default=None
        Whether capitals are folded to lower case. It is the opposite of `keep_case`.
    mask : int or list of int, default=None
        Keep only this many of the commonest words of each fold's training works. In training and test, the letters of
        every other word become asterisks, and digits become #.
    duplicates : {"drop", "keep", "refuse"}, default=None
        What to do with test texts that are also in training.
    train_works : int or list of int, default=None
        Train on at most this many works a class, drawn by the seed.
    test_works : int, default=None
        Test at most this many works, drawn by the seed in the classes' proportions. Training is unchanged.
    dev : bool, default=False
        Whether to score the dev split, or else folds of the training works, and leave the test works unseen. A suite
        that has development problems runs just those, as they always run.
    encoding : str, default=None
        The encoding of your files, if it is not UTF-8, UTF-16 or Windows-1252.
    columns : dict or str, default=None
        A table's columns, by name or counting from 1, as in {"text": "review", "label": 2}. The other roles are
        "file", "work", "split" and "domain".
    no_header : bool, default=False
        Whether a table's first row is data.
    delimiter : str, default=None
        The character that separates a table's cells. None finds a tab, a semicolon, a bar or a comma.
    quote : str, default=None
        A table's quotation mark, if it is not the double one. With "none", every mark is part of the text.
    sheet : str, default=None
        The name of the sheet of a workbook that holds the table.
    numbered_files : {"parts", "works"}, default=None
        Whether files such as emma_01.txt and emma_02.txt are parts of one work, or are separate works.
    skip_class : str or list of str, default=()
        Classes to leave out.
    keep_elements : str or list of str, default=()
        What to read besides the running text of a file: TEI's and HTML's "note", "speaker", "stage", "figDesc", "rt"
        and "del", or "gutenberg" for Project Gutenberg's header and licence.
    layout : str, default=None
        How to read a folder, such as "class-folders", "split-folders" or "pan". By default it is detected.
    exact_labels : bool, default=False
        Whether every label is a class as it is spelt, so that none is merged, split or taken to mean "unlabelled".
    test_labels : {"real", "withheld"}, default=None
        What a table's test split means if it has one label throughout.
    read_as : {"0.2"}, default=None
        Read your files as that release did, which merged no labels, used no column unasked, and asked no question.
        Its results, specs and experiments are read so.
    texts : path, default=None
        Your own copy of one problem's texts.
    results : path or None, default="results"
        The folder where results are stored. With None, nothing is stored or reused.
    force : bool, default=False
        Whether to recompute results that are stored.
    jobs : int, default=1
        The number of worker processes. 0 is one for each core.
    scheduler : str, default=None
        The address of a Dask cluster to run on.
    timeout : float, default=None
        Fail a classifier that takes longer than this many seconds.
    debug : bool, default=False
        Whether to run in this process, and let a classifier's exception out.

    Returns
    -------
    Results
        A row for each trial. A classifier's failure is not raised: its row has the status "failed".

    Raises
    ------
    TbenchError
        If an argument or an input file is wrong.

    Examples
    --------
    >>> import pandas, tbench
    >>> reviews = pandas.DataFrame({
    ...     "text": [f"{word} film, part {part}" for word in ("good", "awful") for part in range(10)],
    ...     "label": ["for"] * 10 + ["against"] * 10,
    ... })
    >>> results = tbench.run(["naive-bayes", "majority"], {"reviews": reviews}, folds=2)
    >>> [(row["classifier"], row["accuracy"]) for row in results]
    [('naive-bayes', 1.0), ('majority', 0.5)]
    """
    given = options.check_values(options.RUN, locals())
    settings, reading = options.make_settings(given), options.make_read_options(given)
    tuning, metric = parse_tuning(given["tune"]), None if metric == OFFICIAL else given["metric"]
    if metric is not None:
        check_metric(metric)
    request = RunRequest(
        classifiers=_find_classifiers(classifiers, tuning),
        entries=catalogue.with_task(_find_problems(given["suite"], problems), given["task"]),
        reading=reading,
        settings=settings,
        seeds=list(dict.fromkeys(given["seed"])) or [0],
        tuning=tuning,
        metric=metric,
    )
    return Results(run_request(request, options.make_run_options(given)), request.entries, metric)


class Results:
    """The trials of one run. `tbench.run` returns it, and it is not for constructing directly.

    It prints as the table that `tbench run` shows, and displays as a table in a notebook. Its length is the number of
    trials. Iterating gives a dict for each trial, with the fields of `tbench run --format json`. Among them are
    `problem`, `classifier`, `seed`, `status` ("ok", "failed" or "unavailable"), `cases`, `accuracy`,
    `balanced_accuracy`, `macro_f1`, and the `reason` for a failure. Scores are fractions. If the run was given a
    `metric`, that is a field too, with the `score` by it.

    Examples
    --------
    With the DataFrame from the example of `tbench.run`:

    >>> results = tbench.run(["naive-bayes", "majority"], {"reviews": reviews}, folds=2)
    >>> list(results.to_frame().status)
    ['ok', 'ok']
    >>> cases = results.predictions()
    >>> len(cases[cases.label != cases.predicted])
    10
    """

    def __init__(self, outcomes: Sequence[Outcome], entries: Sequence[Entry] = (), metric: str | None = None) -> None:
        self._metric = metric
        self._outcomes = outcomes
        self._in_memory = {entry.name: entry for entry in entries if entry.path is None}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for outcome in self._outcomes:
            chosen = {"metric": self._metric, "score": outcome.score(self._metric)} if self._metric else {}
            yield outcome.summary() | chosen

    def __len__(self) -> int:
        return len(self._outcomes)

    def __repr__(self) -> str:
        return run_tables(self._outcomes, self._metric)

    def _repr_html_(self) -> str:
        shown = ["problem", "variant", "fidelity", "classifier", "seed", "status", "cases", "accuracy"]
        frame = self.to_frame()[[*shown, "balanced_accuracy", *(["metric", "score"] if self._metric else [])]]
        return frame.dropna(axis="columns", how="all").to_html(index=False, na_rep="")

    def to_frame(self) -> "pandas.DataFrame":
        """Return a DataFrame with a row for each trial, and a column for each field that iterating gives."""
        import pandas

        return pandas.DataFrame(list(self))

    def predictions(self) -> "pandas.DataFrame":
        """Return a DataFrame with a row for each test case of each trial.

        The columns are the trial's `problem`, `variant`, `classifier` and `seed`, and the case's `id`, `work`, `fold`,
        `label`, `predicted`, `margin` and `text`. A result holds no text, so the problems are read again.
        The classifier's score for each class is in `score:CLASS`, if it gives scores and there are up to 20 classes.
        """
        import pandas

        from tbench.results.predictions import Prediction, with_texts

        trial_fields = ["problem", "variant", "classifier", "seed"]
        rows, columns = [], dict.fromkeys([*trial_fields, *Prediction.__struct_fields__])
        scored = [outcome for outcome in self._outcomes if outcome.status == "ok"]
        for outcomes in grouped(scored, lambda each: (each.trial.problem, each.trial.setting)):
            results = [result for outcome in outcomes if (result := outcome.result)]
            entry = self._find_again(outcomes[0].trial.problem)
            for outcome, result, cases in zip(outcomes, results, with_texts(results, entry), strict=True):
                summary = outcome.summary()
                trial = {field: summary[field] for field in trial_fields}
                names = [f"score:{label}" for label in result.classes if result.cases.scores]
                columns |= dict.fromkeys(names)
                for case, scores in zip(cases, result.cases.scores or [[]] * len(cases), strict=True):
                    rows.append(trial | asdict(case) | dict(zip(names, scores, strict=True)))
        return pandas.DataFrame(rows, columns=list(columns))

    @refuse_unknown_keywords
    def compare(
        self,
        *,
        metric: str | None = None,
        unit: "Unit | None" = None,
        published: bool = False,
        times: bool = False,
        details: bool = False,
        alpha: float = 0.05,
        focus: str | None = None,
        equivalence: float | None = None,
        rename: Mapping[str, str] | Iterable[str] | None = None,
        rename_latex: Mapping[str, str] | Iterable[str] | None = None,
        label_prefix: str | None = None,
        title: str | None = None,
        transpose: bool = False,
    ) -> "Comparison":
        """Compare the classifiers on these results alone, as `tbench.report` does on stored ones.

        Parameters
        ----------
        metric : str, default=None
            What to score, such as "accuracy", "macro-f1" or "f1:CLASS". None is the run's metric, if it was given one,
            and otherwise "official", which is each problem's own metric, or else balanced accuracy.
        unit : {"case", "work"}, default=None
            Whether to score each case, as None does, or each work once.
        published : bool, default=False
            Whether to add the scores that papers report. They enter no rank or test.
        times : bool, default=False
            Whether to add each classifier's times and memory, as far as they were measured on one kind of machine.
        details : bool, default=False
            Whether to add each problem's intervals, tests, precision and recall by class, confusions and missed works.
        alpha : float, default=0.05
            The significance level of tests and intervals.
        focus : str, default=None
            Test this classifier against each other one, and no other pairs.
        equivalence : float, default=None
            Also test whether the classifiers are within this many points of each other, by two one-sided tests.
        rename : dict or list of str, default=None
            Other names to show classifiers or problems under, as in {"svm": "SVM"} or ["svm=SVM"].
        rename_latex : dict or list of str, default=None
            As `rename`, but the new names are LaTeX, as in {"bert": "BERT$_{base}$"}. All other names stay text.
        label_prefix : str, default=None
            What each LaTeX label begins with, so that two reports can share a paper: "dev" gives `tab:dev-summary`.
        title : str, default=None
            The report's title.
        transpose : bool, default=False
            Whether to show classifiers as rows.

        Returns
        -------
        Comparison
            The scores, ranks and tests, which can be printed, rendered or saved.

        Examples
        --------
        With the DataFrame from the example of `tbench.run`:

        >>> results = tbench.run(["naive-bayes", "majority"], {"reviews": reviews}, folds=2)
        >>> results.compare(metric="macro-f1", rename={"naive-bayes": "Bayes"}).to_frame()["Bayes"].tolist()
        [1.0]
        """
        metric = self._metric if metric is None else metric
        given = options.check_values(options.DISPLAY, locals())

        from tbench.compare.selection import from_outcomes
        from tbench.reporting.comparison import Comparison

        return Comparison(from_outcomes(self._outcomes), **_display_keywords(given))

    def _find_again(self, problem: ProblemId) -> Entry:
        if problem.built_in or problem.path:
            return catalogue.find_again(problem)
        return replace(self._in_memory[problem.name], reading=problem.reading)


@refuse_unknown_keywords
def report(
    classifiers: Name | Iterable[Name] = (),
    problems: Name | Iterable[Name] = (),
    *,
    suite: Name | Iterable[Name] = (),
    results: Name | Iterable[Name] | None = None,
    baselines: bool = False,
    seed: int | Iterable[int] | None = None,
    dev: bool = False,
    allow_stale: bool = False,
    scores: Name | None = None,
    columns: str | Mapping[str, str | int] | None = None,
    skip: str | Iterable[str] = (),
    lower_is_better: bool = False,
    higher_is_better: bool = False,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    metric: str | None = None,
    unit: "Unit | None" = None,
    published: bool = False,
    times: bool = False,
    details: bool = False,
    alpha: float = 0.05,
    focus: str | None = None,
    equivalence: float | None = None,
    rename: Mapping[str, str] | Iterable[str] | None = None,
    rename_latex: Mapping[str, str] | Iterable[str] | None = None,
    label_prefix: str | None = None,
    title: str | None = None,
    transpose: bool = False,
) -> "Comparison":
    """Compare stored results, or a table of scores, as `tbench report` does.

    Parameters
    ----------
    classifiers : str or list of str, default=()
        The classifiers to compare, in order. The default is all that have results.
    problems : str, path or list of those, default=()
        The problems to compare them on. With no problem and no suite, all that have results are taken.
    suite : str or list of str, default=()
        Take the problems of these suites.
    results : path or list of paths, default=None
        The folders where results are stored, which are read as one. None is the folder "results".
    baselines : bool, default=False
        Whether to add the built-in classifiers' results that ship with tbench.
    seed : int or list of int, default=None
        Take only the results with these seeds.
    dev : bool, default=False
        Whether to take only the results that were made with `dev=True`, and those on a suite's development problems.
    allow_stale : bool, default=False
        Whether to show, marked, results whose classifier or texts have changed since. Otherwise they raise an error.
    scores : path, default=None
        A CSV file or a workbook to compare instead of stored results. It has a row for each problem, for each
        classifier or for each score.
    columns : dict or str, default=None
        The file's columns, by name or counting from 1, as in {"score": "macro_f1"}. The other roles are "problem" and
        "classifier".
    skip : str or list of str, default=()
        The names of the file's rows or columns to leave out.
    lower_is_better : bool, default=False
        Whether the file's scores are error rates or the like.
    higher_is_better : bool, default=False
        Whether higher scores are better, although the file's headings suggest error rates or the like.
    encoding : str, default=None
        The file's encoding. None detects it.
    delimiter : str, default=None
        The character that separates the file's cells. None finds a tab, a semicolon, a bar or a comma.
    sheet : str, default=None
        The name of the sheet of a workbook that holds the scores.
    metric : str, default=None
        What to score, such as "accuracy", "macro-f1" or "f1:CLASS". None is "official", which is each problem's own
        metric, or else balanced accuracy.
    unit : {"case", "work"}, default=None
        Whether to score each case, as None does, or each work once.
    published : bool, default=False
        Whether to add the scores that papers report. They enter no rank or test.
    times : bool, default=False
        Whether to add each classifier's times and memory, as far as they were measured on one kind of machine.
    details : bool, default=False
        Whether to add each problem's intervals, tests, precision and recall by class, confusions and missed works.
    alpha : float, default=0.05
        The significance level of tests and intervals.
    focus : str, default=None
        Test this classifier against each other one, and no other pairs.
    equivalence : float, default=None
        Also test whether the classifiers are within this many points of each other, by two one-sided tests.
    rename : dict or list of str, default=None
        Other names to show classifiers or problems under, as in {"svm": "SVM"} or ["svm=SVM"].
    rename_latex : dict or list of str, default=None
        As `rename`, but the new names are LaTeX, as in {"bert": "BERT$_{base}$"}. All other names stay text.
    label_prefix : str, default=None
        What each LaTeX label begins with, so that two reports can share a paper: "dev" gives `tab:dev-summary`.
    title : str, default=None
        The report's title.
    transpose : bool, default=False
        Whether to show classifiers as rows.

    Returns
    -------
    Comparison
        The scores, ranks and tests, which can be printed, rendered or saved.

    Raises
    ------
    TbenchError
        If an argument or an input file is wrong, or if an argument would have no effect.

    Examples
    --------
    With the DataFrame from the example of `tbench.run`:

    >>> results = tbench.run(["naive-bayes", "majority"], {"reviews": reviews}, folds=2)
    >>> comparison = tbench.report(["naive-bayes", "majority"], "reviews")
    >>> comparison.to_frame()["naive-bayes"].tolist()
    [1.0]
    >>> latex = comparison.render("latex")
    """
    given = options.check_values(options.REPORT, locals())
    compare = _compare_stored_results if scores is None else _compare_scores
    return compare(_as_names("classifiers", classifiers), _as_names("problems", problems), given)


def _compare_stored_results(classifiers: list[str], problems: list[str], given: dict[str, Any]) -> "Comparison":
    from tbench.compare.selection import from_folders
    from tbench.reporting.comparison import Comparison
    from tbench.reporting.page import PageRequest

    _refuse_idle(options.SCORES, given, "without --scores")
    seeds, baselines, dev = list(given["seed"]), given["baselines"], given["dev"]
    folders = given["results"] or [Path("results")]
    grid = from_folders(
        folders, classifiers, list(given["suite"]), problems, seeds, baselines, dev, allow_stale=given["allow_stale"]
    )
    arguments = [options.flag_of(name) for name in ("baselines", "dev", "allow_stale") if given[name]]
    if seeds:
        arguments += ["--seed", *map(str, seeds)]
    return Comparison(grid, None, PageRequest(arguments, whole_suites=not problems), **_display_keywords(given))


def _compare_scores(classifiers: list[str], problems: list[str], given: dict[str, Any]) -> "Comparison":
    from tbench.compare.grid import Column, Grid, Row
    from tbench.compare.scores_file import ScoreOptions, read_score_file
    from tbench.compare.selection import narrowed
    from tbench.reporting.comparison import Comparison
    from tbench.reporting.page import PageRequest

    _refuse_idle([*options.SELECTION, *options.DISPLAY_OF_RESULTS], given, "with --scores")
    path, lower_is_better = given["scores"], given["lower_is_better"]
    if lower_is_better and given["higher_is_better"]:
        raise TbenchError("Give only one of --lower-is-better and --higher-is-better.")
    directions = [name for name in ("lower_is_better", "higher_is_better") if given[name]]
    reading, skip = options.make_read_options(given), given["skip"]
    table = read_score_file(path, ScoreOptions(reading, skip, lower_is_better if directions else None))
    rows = [Row(info, info.name, info.family or info.name, Setting(dev=is_dev_name(info.name))) for info in table.infos]
    columns = [Column(info.name, info, ClassifierId(info.name)) for info in table.classifier_infos]
    scores = {(rows[row], columns[column]): score for (row, column), score in table.scores.items()}
    grid = narrowed(Grid(rows, columns), classifiers, problems)
    arguments = [
        *options.as_arguments(reading),
        *map(options.flag_of, directions),
        *(["--skip", *skip] if skip else []),
    ]
    request = PageRequest(["--scores", path.name, *arguments])
    return Comparison(grid, scores, request, [path], lower_is_better=lower_is_better, **_display_keywords(given))


def _display_keywords(given: dict[str, Any]) -> dict[str, Any]:
    """Return the keywords of `Comparison` that say what to show. Those left as None keep its defaults."""
    return {option.name: given[option.name] for option in options.DISPLAY if given[option.name] is not None}


def _refuse_idle(idle: Iterable[options.Option], given: dict[str, Any], situation: str) -> None:
    """Raise an error if any of these options, which have no effect in this situation, is given."""
    for option in idle:
        if given[option.name]:
            raise TbenchError(f"{option.flag} has no effect {situation}. Leave it out.")


def _find_classifiers(given: Any, tuning: Mapping[str, Any]) -> list[tuple[Reference, str | None]]:
    """Return each classifier that `run` was given, with the other name that a dict gives it, or None."""

    def as_text(each: Name) -> str:
        """A name may carry the mark of the tuning that this run is given."""
        name = parse_classifier_name(os.fspath(each))
        return name.plain if name.tuned_over and tuning.keys() >= set(name.tuned_over) else os.fspath(each)

    found: list[tuple[Reference, str | None]] = []
    if isinstance(given, Mapping):
        for key, each in given.items():
            name = str(key)
            reference = registry.resolve(as_text(each)) if _is_name(each) else _live_reference(each, name)
            found.append((reference, None if name == reference.name else name))
    else:
        references = []
        for each in given if isinstance(given, list | tuple | Iterator | KeysView | ValuesView) else [given]:
            references += registry.resolve_all([as_text(each)]) if _is_name(each) else [_live_reference(each)]
        found = [(reference, None) for reference in registry.distinct(references)]
    if not found:
        raise TbenchError("Name at least one classifier.")
    return found


def _live_reference(given: Any, name: str | None = None) -> Reference:
    """Return the reference to an object. Only plain values are refused here, and its methods are checked on loading."""
    if given is None or isinstance(given, int | float | bytes | list | tuple | set | dict):
        raise options.wrong_argument("classifiers", "names, paths, or objects with fit and predict", given)
    return registry.live_reference(given, name)


def _find_problems(suites: Sequence[str], problems: Any) -> list[Entry]:
    """Return the problems that `run` was given, after those of its suites."""
    if any(map(_is_table, problems if isinstance(problems, list | tuple) else [problems])):
        raise TbenchError('A DataFrame or a Dataset needs a name. Pass {"name": table} as the problems.')
    if not isinstance(problems, Mapping):
        return catalogue.select(suites, _as_names("problems", problems))
    if hasattr(problems, "column_names") or (len(problems) > 1 and hasattr(problems.get("train"), "to_pandas")):
        raise TbenchError('A DatasetDict needs a name. Pass {"name": splits} as the problems.')
    for name, source in problems.items():
        is_splits = isinstance(source, Mapping) and source and all(isinstance(key, str) for key in source)
        if not all(map(_is_table, source.values() if is_splits else [source])):
            raise TbenchError(
                f"problems['{name}'] must be a pandas DataFrame, a Hugging Face Dataset that is not streamed, or a "
                f"dict of splits that are those, and not this {type(source).__name__}."
            )
    return [*catalogue.select(suites, ()), *(Entry(str(name), None, frame=frame) for name, frame in problems.items())]


def _as_names(argument: str, given: Any) -> list[str]:
    return [options.check_argument(argument, options.NAME, each) for each in options.as_list(given)]


def _is_name(given: object) -> bool:
    return options.NAME.accepts(given)


def _is_table(given: object) -> bool:
    """Return whether this is a pandas DataFrame or a Hugging Face Dataset, without importing either library."""
    kinds = (("iloc", "columns"), ("features", "to_pandas", "__len__"))
    return any(all(hasattr(given, name) for name in names) for names in kinds)
