"""The methods section for a paper. It says only what was really run and tested, and leaves detail to the appendix."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from tbench.compare.analysis import Analysis
from tbench.compare.curves import Curve
from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.errors import counted, listed
from tbench.metrics import metric_name, metric_of
from tbench.model import Pretext, split_size
from tbench.model_selection.splitters import splitter_for
from tbench.paths import short_paths
from tbench.reporting.blocks import Paragraph, capitalised, confidence_level
from tbench.reporting.citations import Parts, cited, keys_in, listed_parts
from tbench.reporting.descriptions import described
from tbench.reporting.equivalence import equivalence_methods
from tbench.reporting.labels import Labels, by_problem
from tbench.reporting.notes import (
    cautions,
    dummy_notes,
    family_notes,
    imported_seeds,
    named_seeds,
    pretraining_notes,
    shipped_seeds,
    unit_notes,
    zero_shot_notes,
)
from tbench.reporting.transfer import transfer_methods
from tbench.results.record import Result
from tbench.version import VERSION

_MAX_NAMED_AS_OTHERS = 2
_MAX_OWN_PROBLEMS_NAMED = 4
_FIDELITIES = {"partial": "only partly the original works", "stand-in": "stand-ins for the originals"}


def methods(analysis: Analysis, curves: Sequence[Curve]) -> list[Paragraph]:
    """Return the methods section, with a paragraph each on the classifiers, the data and the statistics."""
    table, labels = analysis.table, Labels(analysis.table)
    experiment = [_classifiers(analysis), _data(labels, curves)] if table.metric else [_scores_from_file(table)]
    paragraphs = (Paragraph(list(parts)) for parts in [*experiment, _statistics(analysis, labels)])
    return [paragraph for paragraph in paragraphs if paragraph.text]


def _scores_from_file(table: ScoreTable) -> Parts:
    names, problems = listed(column.name for column in table.columns), counted(len(table.grid.rows), "problem")
    yield f"We compared the scores of {names} on {problems}, using tbench {VERSION}. "
    if table.lower_is_better:
        yield "Lower scores are better. "


# The classifiers


def _classifiers(analysis: Analysis) -> Parts:
    """Say which classifiers were compared, with the focus first, and where their results come from."""
    table, labels = analysis.table, Labels(analysis.table)
    rivals = [column for column in table.columns if not column.info.dummy] or table.columns
    rivals = sorted(rivals, key=lambda column: column is not analysis.focus)
    items = [list(described(column)) for column in rivals]
    yield "We tested " if len(rivals) == 1 else f"We compared {len(rivals)} classifiers: "
    yield from listed_parts(list(map(iter, items)), ";" if any("," in str(item[0]) for item in items) else ",")
    yield ". "
    sentences = [*dummy_notes(table), *_own_runs(labels), *_shipped_and_imported(table), *_packages(table)]
    if unranked := [column.name for column in table.unranked]:
        sentences.append(f"We show the scores of {listed(unranked)} without ranks, as some of them are missing.")
    if table.grid.stale:
        names = listed(dict.fromkeys(column.name for _, column in table.grid.stale))
        sentences.append(f"Some results of {names} are stale, and a new run may give other figures.")
    sentences += [*_tasks(labels), *zero_shot_notes(table), *pretraining_notes(table)]
    for column in table.columns:
        sentences += [*_tuning(labels, column), *_features(table, column)]
    yield from (f"{sentence} " for sentence in [*sentences, *_unused_capitals_rule(labels)])


def _own_runs(labels: Labels) -> Iterator[str]:
    """Name the releases and seeds of the results that the user ran."""
    table = labels.table
    own = {
        (row, column): results
        for row in table.grid.rows
        for column, results in table.results_on(row).items()
        if not column.classifier.is_imported and (row, column) not in table.grid.shipped
    }
    if not own:
        return
    seeds: dict[Row, set[int]] = {}
    for (row, _), results in own.items():
        seeds.setdefault(row, set()).update(result.seed for result in results)
    releases = {result.versions.get("tbench", VERSION) for results in own.values() for result in results}
    columns = [column for column in table.columns if any((row, column) in own for row in seeds)]
    who = "the experiments" if len(columns) == len(table.columns) else listed(column.name for column in columns)
    phrases = _with_exceptions(labels, {row: named_seeds(sorted(each)) for row, each in seeds.items()})
    yield f"We ran {who} in tbench {listed(sorted(releases))}, with {phrases}."


def _shipped_and_imported(table: ScoreTable) -> Iterator[str]:
    if shipped := [column for column in table.columns if table.is_shipped(column)]:
        is_whole = all((row, column) in table.grid.shipped for column in shipped for row in table.results_of(column))
        if len(shipped) > _MAX_NAMED_AS_OTHERS:
            whose = "results" if is_whole and len(shipped) == len(table.columns) else "results marked † in the tables"
        else:
            whose = f"results of {listed(column.name for column in shipped)}"
        which = "The" if is_whole else "Some of the"
        yield f"{which} {whose} are those shipped with tbench {VERSION}, made with {shipped_seeds(table)}."
    if seeds := imported_seeds(table):
        names = listed(column.name for column in table.columns if column.classifier.is_imported)
        yield (
            f"The predictions of {names} were made elsewhere and imported, for the {Labels(table).words.case}s of "
            f"{seeds}; tbench did not see how they were made."
        )


def _packages(table: ScoreTable) -> Iterator[str]:
    """Name the packages that hold the users' classifiers, with their versions."""
    by_packages: dict[str, list[str]] = {}
    for column in table.columns:
        found = {result.classifier.package for results in table.results_of(column).values() for result in results}
        if packages := sorted(f"{each.name} {each.version}" for each in found if each):
            phrase = f"{'package' if len(packages) == 1 else 'packages'} {listed(packages)}"
            by_packages.setdefault(phrase, []).append(column.name)
    for phrase, names in by_packages.items():
        yield f"The code of {listed(names)} is that of the {phrase}."


def _tasks(labels: Labels) -> Iterator[str]:
    """Name the classifiers that were told the task, and say where its words were those that come with tbench."""
    table = labels.table
    told = {cell: results[0] for cell, results in table.grid.results.items() if results[0].task}
    if names := [column.name for column in table.columns if any((row, column) in told for row in table.grid.rows)]:
        verb = "was" if len(names) == 1 else "were"
        yield (
            f"{listed(names)} {verb} told each {labels.words.problem}'s labels, and any description of its task and "
            "classes."
        )
    with_shipped_task = {
        row
        for (row, _), result in told.items()
        if result.trial.problem.built_in and result.trial.task is None and result.task and result.task.description
    }
    if rows := [row for row in table.grid.rows if row in with_shipped_task]:
        yield f"The descriptions for {labels.named(rows)} come with tbench, and are model-written."


def _tuning(labels: Labels, column: Column) -> Iterator[str]:
    """Say how a classifier's parameters were tuned, by tbench or by its own search."""
    results = [result for own in labels.table.results_of(column).values() for result in own if any(result.chosen or ())]
    if not results:
        return
    criteria = dict.fromkeys(result.tuned_on for result in results if result.tuned_on)
    how = f", by {listed(criteria, 'or')}" if criteria else ""
    how = how.replace("the training works", f"the training {labels.words.work}s")
    if grid := [f"{key} among {listed(short_paths(values))}" for key, values in column.classifier.tuning]:
        yield f"For {column.name} we chose {'; '.join(grid)}{how}."
    else:
        yield f"{column.name} chose values itself{how}."


def _features(table: ScoreTable, column: Column) -> Iterator[str]:
    """Give the number of features of a user's classifier, and of a built-in that found fewer than it was asked for."""
    numbers = [n for results in table.results_of(column).values() for each in results for n in each.n_features or ()]
    asked = "" if "words" in dict(column.classifier.tuning) else column.info.parameters.get("words", "")
    if numbers and (column.info.version is None or (asked.isdecimal() and min(numbers) < int(asked))):
        yield f"In each fit, {column.name} used {number_range(numbers, 'feature')}."


def number_range(numbers: Sequence[int], noun: str) -> str:
    """Return the least and greatest of the numbers with their noun, such as "3 to 1,200 features"."""
    low, high = min(numbers), max(numbers)
    return (f"{low:,} to " if low < high else "") + counted(high, noun)


def _unused_capitals_rule(labels: Labels) -> Iterator[str]:
    """Say where `drop_capitals` was on but did nothing, because the cases have no capitals."""
    table = labels.table
    with_rule = [each for each in table.columns if each.info.parameters.get("drop_capitals", "").lower() == "true"]
    without_capitals = {
        row
        for column in with_rule
        for row, results in table.results_of(column).items()
        if results[0].has_capitals is False
    }
    if rows := [row for row in table.grid.rows if row in without_capitals]:
        where = "" if len(rows) == len(table.grid.rows) > 1 else f" in {labels.named(rows)}"
        yield (
            f"The rule of {listed(column.name for column in with_rule)} that drops words with capitals had nothing "
            f"to act on{where}, since the {labels.words.case}s have no capitals."
        )


# The data


def _data(labels: Labels, curves: Sequence[Curve]) -> Parts:
    """Say which problems were used, how close their texts are to the originals, and how they were split and cut."""
    table = labels.table
    rows = table.grid.rows
    results = {row: own[0] for row in rows if (own := next(iter(table.results_on(row).values()), None))}
    yield "We tested on "
    is_one = len(by_problem(rows)) == 1 and bool(results)
    if is_one and not any(each.pretext.join for each in results.values()):  # A joined work may have no case.
        yield f"{number_range([len(set(each.cases.work)) for each in results.values()], labels.words.work)} from "
    suites = dict.fromkeys(row.info.suite for row in rows)
    yield from listed_parts([_suite(labels, suite) for suite in suites], ";" if len(suites) > 2 else ",")
    yield f", with {number_range([len(each.classes) for each in results.values()], 'class')}. " if is_one else ". "
    sentences = list(_development_data(labels))
    for fidelity, alike in _rows_by_phrase({row: _fidelity(row) for row in rows}).items():
        sentences.append(f"The texts of {labels.named(alike)} are {fidelity}.")
    for preparation, alike in _rows_by_phrase({row: " ".join(row.info.preparation) for row in rows}).items():
        where = ("each of " if len(by_problem(alike)) > 1 else "") + labels.named(alike)
        text = labels.words.reword_counts(preparation)
        sentences.append(f"In preparing {where}, {text[0].lower()}{text[1:]}")
    if results:
        sentences.append(f"We used {_with_exceptions(labels, _protocols(labels, results))}.")
        for limit in (_training_limit, _test_limit, _masking):
            sentences += _sentences(labels, _per_problem(labels, rows, limit))
        sentences += _sentences(labels, _cutting(labels, results))
    yield from (f"{sentence} " for sentence in sentences)
    if any(row.setting.mask for row in rows):
        yield from cited("Masking made letters * and digits #, in training and test", "stamatatos2017")
        yield ". "
    yield from _curves_beyond_the_table(labels, curves)
    yield from (f"A caution applies to {names}: {caution} " for names, caution in cautions(table))


def _suite(labels: Labels, suite: str | None) -> Parts:
    """Name or count the problems that come from a suite, and cite their sources."""
    infos = [alike[0].info for alike in by_problem(labels.table.grid.rows) if alike[0].info.suite == suite]
    count, names = counted(len(infos), labels.words.problem), listed(info.name for info in infos)
    if suite:
        are_few = len(infos) <= _MAX_NAMED_AS_OTHERS
        text = f"{names} in {labels.suite_title(suite)}" if are_few else f"{count} of {labels.suite_title(suite)}"
    elif len(infos) == 1:
        text = f"the {'data set' if labels.words.case == 'example' else 'corpus'} {names}"
    else:
        text = f"{count} ({names})" if len(infos) <= _MAX_OWN_PROBLEMS_NAMED else count
    return cited(text, *keys_in(*(info.citation for info in infos)))


def _development_data(labels: Labels) -> Iterator[str]:
    table = labels.table
    if labels.is_dev:
        yield "All results are on development data."
    elif rows := [row for row in table.grid.rows if row.setting.dev]:
        yield f"The results of {labels.named(rows)} are on development data, and entered no mean, rank or test."
    if seen := [row for row in table.grid.rows if row.is_dev_problem]:
        problem = labels.words.problem
        kind = f"is a development {problem} of its" if len(seen) == 1 else f"are development {problem}s of their"
        yield f"{listed(row.name for row in seen)} {kind} suite."


def _fidelity(row: Row) -> str:
    """Say how close a problem's texts are to the originals. A problem with a caution is never called exact."""
    if row.info.fidelity != "exact" or row.info.cautions:
        return _FIDELITIES.get(row.info.fidelity or "", "")
    setting = row.setting
    has_new_split = setting.protocol or setting.folds or setting.dev or setting.train_works or setting.test_works
    return f"the original works{'' if has_new_split else ' and split'}, in other transcriptions"


def _protocols(labels: Labels, results: dict[Row, Result]) -> dict[Row, str]:
    def protocols(_: Labels, rows: Sequence[Row]) -> str:
        splitters = (splitter_for(results[row].protocol, len(set(results[row].cases.fold))) for row in rows)
        text = ", and also ".join(dict.fromkeys(splitter.description for splitter in splitters))
        return labels.words.reword(text.replace(" by work", "") if labels.words.work == labels.words.case else text)

    return _per_problem(labels, list(results), protocols)


def _training_limit(labels: Labels, rows: Sequence[Row]) -> str:
    start, numbers = _values([row.setting.train_works for row in rows])
    return numbers and f"{start}we trained on at most {numbers} of each class's {labels.words.work}s"


def _test_limit(labels: Labels, rows: Sequence[Row]) -> str:
    start, numbers = _values([row.setting.test_works for row in rows])
    anew = " for each seed" if any(len(labels.table.grid.seeds[row]) > 1 for row in rows) else ""
    return numbers and f"{start}we drew at most {numbers} test {labels.words.work}s{anew}, in the classes' proportions"


def _masking(labels: Labels, rows: Sequence[Row]) -> str:
    start, numbers = _values([row.setting.mask for row in rows])
    return numbers and (
        f"{start}we masked every digit, and every word but the {numbers} commonest of each fold's training "
        f"{labels.words.work}s"
    )


def _values(values: Sequence[int | None]) -> tuple[str, str]:
    """Return the start of a sentence on a setting, which says if some runs lacked it, and the list of its values."""
    numbers = [f"{value:,}" for value in sorted(set(filter(None, values)))]
    return "in some runs " if None in values else "", listed(numbers, "or") if numbers else ""


def _cutting(labels: Labels, results: dict[Row, Result]) -> dict[Row, str]:
    """Say how each row's works became cases. Rows that differ only in the size of a case get one phrase."""
    alike: dict[tuple[str, Pretext, Literal["byte", "word"]], dict[Row, int]] = {}
    for row, result in results.items():
        size, unit = split_size(result.pretext.case_size)
        alike.setdefault((row.problem, replace(result.pretext, case_size=0), unit), {})[row] = size
    phrases: dict[Row, str] = {}
    for (_, pretext, unit), sizes in alike.items():
        steps = ["normalised"] if pretext.normalise else []
        steps += [] if pretext.keep_case else ["put in lower case"]
        if pretext.whole_works:
            steps.append("classified whole")
        else:
            size_text = f"{'about ' if unit == 'byte' else ''}{_values(list(sizes.values()))[1]} {unit}s"
            # The names of rows say "cases".
            noun = "samples (cases)" if any("case" in row.info.variant for row in sizes) else "samples"
            steps += [*(["joined by class"] if pretext.join else []), f"cut into {noun} of {size_text} after the split"]
        end = (", with capitals kept" if pretext.normalise else ", without normalisation") if pretext.keep_case else ""
        texts = "examples" if labels.words.case == "example" else "texts"
        phrases |= dict.fromkeys(sizes, f"the {texts} were {listed(steps)}{end}")
    return phrases


def _curves_beyond_the_table(labels: Labels, curves: Sequence[Curve]) -> Iterator[str]:
    grid = labels.table.grid
    others = [row for row in grid.other_settings if row.setting.case_size or row.setting.train_works]
    values: dict[str, list[int | None]] = {}
    for curve in curves:
        if others and not curve.is_parameter:
            values.setdefault(curve.axis, []).extend(int(point.value) for line in curve.lines for point in line.points)
    if values:
        phrases = (f"{_values(each)[1]} {labels.axis_unit(axis)}" for axis, each in values.items())
        seeds = named_seeds(sorted({seed for row in others for seed in grid.seeds[row]}))
        yield f"The curves draw on further runs, with {seeds}, and have points at {', and at '.join(phrases)}. "


def _per_problem(labels: Labels, rows: Sequence[Row], say: Callable[[Labels, Sequence[Row]], str]) -> dict[Row, str]:
    """Give each row the phrase for all the settings of its problem together."""
    return {row: phrase for alike in by_problem(rows) for phrase in [say(labels, alike)] for row in alike}


def _rows_by_phrase(phrases: dict[Row, str]) -> dict[str, list[Row]]:
    """Group the rows by their phrase, with the commonest last. An empty phrase is left out."""
    groups: dict[str, list[Row]] = {}
    for row, phrase in phrases.items():
        if phrase:
            groups.setdefault(phrase, []).append(row)
    return dict(sorted(groups.items(), key=lambda item: len(item[1])))


def _places(labels: Labels, phrases: dict[Row, str]) -> dict[str, str]:
    """Name the rows of each phrase. The commonest may be for "the others", and one that is for all names none."""
    groups = _rows_by_phrase(phrases)
    places = {phrase: labels.named(rows) for phrase, rows in groups.items()}
    if groups and all(phrases.values()):
        commonest, rows = list(groups.items())[-1]
        if len(groups) == 1:
            places[commonest] = ""
        elif len(by_problem(rows)) > _MAX_NAMED_AS_OTHERS and len(phrases) == len(labels.table.grid.rows):
            places[commonest] = "the others"
    return places


def _with_exceptions(labels: Labels, phrases: dict[Row, str]) -> str:
    """Join the rows' phrases, as in "macro F1 for a and b, and accuracy for the others"."""
    *first, last = (f"{phrase} for {place}" if place else phrase for phrase, place in _places(labels, phrases).items())
    separator = "; " if len(first) > 1 else ", "
    return separator.join([*first, f"and {last}"]) if first else last


def _sentences(labels: Labels, phrases: dict[Row, str]) -> list[str]:
    places = _places(labels, phrases).items()
    return [f"For {place}, {phrase}." if place else f"{capitalised(phrase)}." for phrase, place in places]


# The statistics


def _statistics(analysis: Analysis, labels: Labels) -> Parts:
    """Name and cite the metric, intervals and tests that the report holds."""
    table, words = analysis.table, labels.words
    if table.metric == "official":
        metrics = {row: metric_name(metric_of(row.info, "official")) for row in table.grid.rows}
        yield f"The official metric is {_with_exceptions(labels, metrics)}. Means mix these metrics. "
    elif table.metric:
        yield f"The metric is {labels.metric}. "
    yield from (f"{note} " for note in unit_notes(table))
    if table.sds:
        yield "Scores are means over the seeds. "
    if table.covered and len(table.covered) < len(table.real_rows):
        yield f"Means and ranks cover only {labels.named(table.covered)}. "
    if len(table.families) > 1:
        yield from (f"{note} " for note in family_notes(table))
    pairs = f"{analysis.focus.name} with each other classifier" if analysis.focus else "the classifiers in pairs"
    if len(table.ranked) == 2:
        pairs = " with ".join(column.name for column in table.best_first)
    if not analysis.why_untestable:
        yield from cited(f"Across {words.problem}s", "demsar2006")
        yield from cited(f", we compared {pairs} by Wilcoxon signed-rank tests", "wilcoxon1945")
        yield ". "
    within = analysis.within.values()
    if tests := list(dict.fromkeys(each.test_method for each in within if each.test_method)):
        start = f"For each {labels.row_noun}, we" if len(table.grid.rows) > 1 else "We"
        what = f"compared {pairs} by" if analysis.why_untestable else "used"
        yield f"{start} {what} "
        for index, (name, keys) in enumerate({test.name: test.citations for test in tests}.items()):
            yield from cited(f"{' or ' if index else ''}{name}s", *keys)
        yield f", paired by {words.work}. "
    if tests or not analysis.why_untestable:
        yield f"These tests are two-sided, at level {analysis.alpha:g}"
        if len(table.ranked) > 2:
            yield from cited(" after Holm's correction", "holm1979")
        yield ". "
    if len(table.covered) > len(table.families) == 1:
        yield f"We made no test across {labels.row_noun}s, because their scores come from shared texts. "
    if any(each.interval_method for each in within):
        yield from cited(f"Scores have {confidence_level(analysis.alpha)} Korn-Graubard intervals", "korn1998")
        has_parts = any(each.works < each.cases for each in within)
        yield f", which treat the {words.case}s of a {words.work} as dependent. " if has_parts else ". "
    if too_small := [row for row, each in analysis.within.items() if each.why_untestable]:
        yield f"There are too few test {words.work}s for intervals on {labels.named(too_small)}. "
    if any(each.test_method for each in analysis.nulls):
        yield "On null problems, whose classes are arbitrary, we tested for scores above chance by shuffling labels. "
    yield from equivalence_methods(analysis.equivalence)
    yield from transfer_methods(analysis.transfer)
    if table.metric:
        yield "The appendix gives all parameters and further details. "
