"""The prose of a report: the verdict with which it begins, the methods section for a paper, and its bibliography.

The methods say only what was really run and tested.
"""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources

from tbench.compare.analysis import Analysis, PairTest, PairwiseTests
from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.within import Procedure
from tbench.errors import counted
from tbench.metrics import official_notes
from tbench.model import Pretext, split_size
from tbench.model_selection.splitters import splitter_for
from tbench.paths import short_paths
from tbench.reporting.blocks import Cite, Paragraph, confidence_level, listed
from tbench.reporting.equivalence import equivalence_methods, equivalence_verdict
from tbench.reporting.labels import Labels
from tbench.reporting.notes import (
    cautions,
    family_notes,
    imported_seeds,
    named_seeds,
    pretraining_notes,
    shipped_seeds,
    unit_notes,
    zero_shot_notes,
)
from tbench.reporting.transfer import transfer_methods, transfer_verdict
from tbench.results.record import Result
from tbench.version import VERSION

_MAX_CLASSIFIERS_IN_VERDICT = 4
_MAX_PROBLEMS_NAMED = 13
_MAX_RANGES_OF_FEATURES = 4
_FIDELITIES = {"partial": "only partly the original works", "stand-in": "stand-ins for the originals"}
# The two groups are a whole entry and its key.
_BIBTEX_ENTRY = re.compile(r"^\s*(@\w+\s*\{\s*([\w:./-]+)\s*,.*?)(?=^\s*@|\Z)", re.MULTILINE | re.DOTALL)
_BIBTEX_YEAR = re.compile(r"\byear\s*=", re.IGNORECASE)

# The pieces of a paragraph. They are joined as they are, so each sentence ends with its own space.
_Parts = Iterator[str | Cite]


# The verdict


def verdict(analysis: Analysis) -> str:
    """Say which classifier leads, what the test finds, who failed or is not ranked, and what null problems show."""
    table = analysis.table
    sentences = [
        _leader(analysis),
        _test_result(analysis),
        equivalence_verdict(analysis),
        transfer_verdict(analysis.transfer),
    ]
    sentences += [_failures(table), *_unranked(table), _null_alarms(analysis)]
    return " ".join(filter(None, sentences))


def _leader(analysis: Analysis) -> str:
    table, labels = analysis.table, Labels(analysis.table)
    if table.dev_rows and not table.eligible:
        return "No classifier leads, because these results were made with --dev, and there are test results elsewhere."
    if not table.ranked:
        return "No classifier, besides dummies, has a score on a problem that is not null."
    if not table.covered:
        return "No classifier leads, because no real problem has a score from every one."
    leader = table.best_first[0]
    score = f"{labels.metric} {labels.score(table.mean_score(leader))}{'%' if table.metric else ''}"
    if len(table.covered) == 1:
        where = f"on {table.covered[0].name}"
    else:
        where = f"across {labels.coverage}"  # "Leads on ten problems" would read as ten wins.
        score = f"mean {score}"
    if len(table.ranked) == 1:
        return f"{leader.name} has no rival here: {score} {where}."

    is_alone = len(table.leaders) == 1
    if len(table.families) > 1:
        rank = f"mean rank {table.mean_ranks[leader]:.2f} of {len(table.ranked)}"
        score = f"{rank}; {score}" if is_alone else f"{rank}, by {labels.metric}"
    names = listed(column.name for column in table.leaders)
    lead = f"{names} {'leads' if is_alone else 'share the lead'} {where} ({score})"
    pair_test = analysis.headline_test
    if not pair_test:
        return f"{lead}."
    margin = _margin(pair_test, analysis, labels)
    if table.leaders != [pair_test.first]:
        return f"{lead}, and {pair_test.first.name} is {margin}."
    return f"{lead}, {margin}." if pair_test.difference > 0 else f"{lead}, though {margin}."


def _margin(pair_test: PairTest, analysis: Analysis, labels: Labels) -> str:
    """Say how far the first of a pair is ahead of the second, or behind it, as a positive amount with its interval."""
    table = analysis.table
    positive = pair_test if pair_test.difference >= 0 else pair_test.swapped()
    amount = labels.score(positive.difference)
    if amount.strip("0."):
        side = "ahead of" if pair_test.difference > 0 else "behind"
        text = f"{amount}{' points' if table.metric else ''} {side} {pair_test.second.name}"
    else:
        text = f"level with {pair_test.second.name}"
    if not analysis.why_untestable:
        text += " on average over families" if len(table.families) < len(table.covered) else " on average"
    if positive.interval:
        kind = "uncorrected " if analysis.pairwise and len(analysis.pairwise.pair_tests) > 1 else ""
        text += f" ({kind}{confidence_level(analysis.alpha)} interval {labels.interval(positive.interval)})"
    return text


def _test_result(analysis: Analysis) -> str:
    table, pairwise, reference = analysis.table, analysis.pairwise, analysis.reference
    if len(table.ranked) < 2 or not reference or not table.covered:
        return ""
    if not pairwise:
        within = analysis.within.get(table.covered[0]) if len(table.covered) == 1 else None
        reason = within.why_untestable if within else None
        return f"No test is possible: {reason or analysis.why_untestable}."
    correction = " with Holm's correction" if len(pairwise.pair_tests) > 1 else ""
    findings = _findings(pairwise, reference, "it" if table.leaders == [reference] else reference.name)
    power = " (with so few problems, no scores could show one)" if analysis.is_underpowered else ""
    return f"The {pairwise.test}{correction}, at level {analysis.alpha:g}, {findings}{power}."


def _findings(pairwise: PairwiseTests, reference: Column, name: str) -> str:
    """Say what the test finds between `reference`, which the sentence calls `name`, and the other classifiers."""
    pair_tests = pairwise.tests_of(reference)
    better_than, worse_than, undecided = (
        [pair_test.second.name for pair_test in pair_tests if pair_test.finding == finding]
        for finding in ("better", "worse", "no evidence")
    )
    if not better_than and not worse_than:
        are_few = len(undecided) <= _MAX_CLASSIFIERS_IN_VERDICT
        others = listed(undecided, "or") if are_few else f"any of the other {len(undecided)}"
        return f"finds no evidence of a difference between {name} and {others}"
    found = [f"worse than {listed(worse_than)}"] if worse_than else []
    if len(better_than) > _MAX_CLASSIFIERS_IN_VERDICT:
        found.append(f"better than {'' if worse_than or undecided else 'all '}{len(better_than)} others")
    elif better_than:
        found.append(f"better than {listed(better_than)}")
    doubt = f", but no evidence of a difference from {listed(undecided, 'or')}" if undecided else ""
    return f"finds {name} {' and '.join(found)}{doubt}"


def _failures(table: ScoreTable) -> str:
    failed = []
    for column in table.columns:
        if count := sum((row, column) in table.grid.failures for row in table.grid.rows):
            failed.append(f"{column.name} failed on {counted(count, 'problem')}")
    return f"{listed(failed)}." if failed else ""


def _unranked(table: ScoreTable) -> Iterator[str]:
    """Name the classifiers that are not ranked, and say how to compare those that have some scores."""
    if not table.covered:
        return
    are_few = len(table.covered) <= _MAX_CLASSIFIERS_IN_VERDICT
    where = listed((row.name for row in table.covered), "or") if are_few else "these problems"
    if absent := [column.name for column in table.unranked if not table.scored_rows[column]]:
        subject = "has no score on {}, and is" if len(absent) == 1 else "have no scores on {}, and are"
        yield f"{listed(absent)} {subject.format(where)} not ranked."
    partial = [column for column in table.unranked if table.scored_rows[column]]
    if len(partial) > 1:
        yield f"{listed(column.name for column in partial)} are not ranked, as each lacks a score on some problem."
        yield "To compare one of them where it has scores, name it with --focus."
    elif partial:
        lacking = [row.name for row in table.covered if row not in table.scored_rows[partial[0]]]
        where = listed(lacking, "or") if are_few or len(lacking) == 1 else f"{len(lacking)} of these problems"
        yield f"{partial[0].name} is not ranked, as it has no score on {where}."
        yield f"To compare it where it has scores, give --focus {shlex.quote(partial[0].name)}."


def _null_alarms(analysis: Analysis) -> str:
    tested = [each for each in analysis.nulls if each.holm_p is not None]
    alarms: dict[str, list[str]] = {}
    for each in tested:
        if each.verdict == "above chance":
            alarms.setdefault(each.problem, []).append(each.classifier)
    if alarms:
        who = "; ".join(f"{listed(names)} on {problem}" for problem, names in alarms.items())
        return f"A null problem raised an alarm, with scores above chance that may point to a leak: {who}."
    return "No null problem raised an alarm." if tested else ""


# The methods


def methods(analysis: Analysis, has_curves: bool) -> list[Paragraph]:
    """Return the methods section, with a paragraph each on the classifiers, the problems and the statistics.

    The templates of any prompts follow them.
    """
    table = analysis.table
    experiment = [_classifiers(table), _problems(table, has_curves)] if table.metric else [_scores_from_file(table)]
    paragraphs = (Paragraph(list(parts)) for parts in [*experiment, _statistics(analysis)])
    return [*(paragraph for paragraph in paragraphs if paragraph.text), *_templates(table)]


def _templates(table: ScoreTable) -> Iterator[Paragraph]:
    """Show each template of prompts once, after the names of the classifiers that used it."""
    names: dict[str, list[str]] = {}
    for column in table.columns:
        for template in column.info.templates:
            names.setdefault(template, []).append(column.name)
    for template, users in names.items():
        yield Paragraph([f"The prompts of {listed(users)} were made from this template:"])
        yield Paragraph([template], verbatim=True)


def _scores_from_file(table: ScoreTable) -> _Parts:
    names, problems = listed(column.name for column in table.columns), counted(len(table.grid.rows), "problem")
    yield f"We compared the scores of {names} on {problems}, using tbench {VERSION}. "
    if table.lower_is_better:
        yield "Lower scores are better. "


def _classifiers(table: ScoreTable) -> _Parts:
    """Say which classifiers were compared, where their results come from, and which parameters they had."""
    yield "We compared "
    yield from _listed_parts([_cited(column.name, *_keys_in(column.info.citation)) for column in table.columns])
    yield ". "
    yield from _own_runs(table)
    yield from _packages(table)
    yield from _shipped_and_imported(table)
    if described := [f"{column.name}: {text}" for column in table.columns if (text := _parameters(column))]:
        yield f"Their parameters, defaults included, were these. {'. '.join(described)}. "
    yield from _tasks(table)
    yield from (f"{note} " for note in zero_shot_notes(table))
    if dummies := [column.name for column in table.columns if column.info.dummy]:
        yield f"{listed(dummies)} {'is a dummy' if len(dummies) == 1 else 'are dummies'}, shown but never ranked. "
    if unranked := [column.name for column in table.unranked]:
        yield f"We show the scores of {listed(unranked)} without ranks, as some of them are missing. "
    yield from (f"{note} " for note in pretraining_notes(table))
    for column in table.columns:
        if models := {
            model for results in table.results_of(column).values() for each in results for model in each.models
        }:
            yield f"For {column.name} the server reported the model {listed(sorted(models))}. "
        yield from _tuning(table, column)
        yield from _features_used(table, column)
    yield from _unused_capitals_rule(table)


def _tasks(table: ScoreTable) -> _Parts:
    """Name the classifiers that were told the task, and say where its words were those that come with tbench."""
    told = {cell: results[0] for cell, results in table.grid.results.items() if results[0].task}
    if names := [column.name for column in table.columns if any((row, column) in told for row in table.grid.rows)]:
        verb = "was" if len(names) == 1 else "were"
        yield f"{listed(names)} {verb} told each problem's labels, and any description of its task and classes. "
    with_shipped_task = {
        row
        for (row, _), result in told.items()
        if result.trial.problem.built_in and result.trial.task is None and result.task and result.task.description
    }
    if rows := [row for row in table.grid.rows if row in with_shipped_task]:
        yield f"The descriptions for {_named_problems(table, rows)} come with tbench, and are model-written. "


def _own_runs(table: ScoreTable) -> _Parts:
    """Name the releases and seeds of the results that the user ran."""
    by_seeds: dict[tuple[int, ...], list[Row]] = {}
    releases = set()
    for row in table.grid.rows:
        own = [
            result
            for column, results in table.results_on(row).items()
            if not column.classifier.is_imported and (row, column) not in table.grid.shipped
            for result in results
        ]
        if own:
            releases |= {result.versions.get("tbench", VERSION) for result in own}
            by_seeds.setdefault(tuple(sorted({result.seed for result in own})), []).append(row)
    if by_seeds:
        phrases = (
            named_seeds(seeds) + (f" on {_named_problems(table, rows)}" if len(by_seeds) > 1 else "")
            for seeds, rows in by_seeds.items()
        )
        yield f"We ran tbench {listed(sorted(releases))} with {'; '.join(phrases)}. "


def _packages(table: ScoreTable) -> _Parts:
    """Name the packages that hold the users' classifiers, with their versions."""
    by_packages: dict[str, list[str]] = {}
    for column in table.columns:
        found = {result.classifier.package for results in table.results_of(column).values() for result in results}
        if packages := sorted(f"{each.name} {each.version}" for each in found if each):
            phrase = f"{'package' if len(packages) == 1 else 'packages'} {listed(packages)}"
            by_packages.setdefault(phrase, []).append(column.name)
    for phrase, names in by_packages.items():
        yield f"The code of {listed(names)} is that of the {phrase}. "


def _shipped_and_imported(table: ScoreTable) -> _Parts:
    if shipped := [column.name for column in table.columns if table.is_shipped(column)]:
        whose = "All classifiers have" if len(shipped) == len(table.columns) > 1 else f"For {listed(shipped)} we took"
        yield f"{whose} results that are shipped with tbench {VERSION}, made with {shipped_seeds(table)}. "
    if seeds := imported_seeds(table):
        names = listed(column.name for column in table.columns if column.classifier.is_imported)
        yield (
            f"The predictions of {names} were made elsewhere and imported, for the cases of {seeds}; tbench did not "
            "see how they were made. "
        )


def _parameters(column: Column) -> str:
    """List the parameters that were not tuned, after the classifier's own name if it is shown under another."""
    tuned = dict(column.classifier.tuning)
    fixed = [f"{key}={_unquoted(value)}" for key, value in column.info.parameters.items() if key not in tuned]
    is_renamed = column.classifier.origin == "plugin" and not column.name.startswith(column.classifier.name)
    return ", ".join([column.classifier.name, *fixed] if is_renamed else fixed)


def _unquoted(value: str) -> str:
    """Remove the quotation marks from a value that is one word, so that it reads as on the command line."""
    return re.sub(r"^'([A-Za-z][\w./-]*)'$", r"\1", value)


def _tuning(table: ScoreTable, column: Column) -> _Parts:
    """Say how a classifier's parameters were tuned, by tbench or by its own search, and which values were chosen."""
    tuned = {
        row: results
        for row, results in table.results_of(column).items()
        if any(any(result.chosen or ()) for result in results)
    }
    if not tuned:
        return
    criteria = dict.fromkeys(result.tuned_on for results in tuned.values() for result in results if result.tuned_on)
    how = f", by {listed(criteria, 'or')}" if criteria else ""
    if grid := [f"{key} among {listed(short_paths(values))}" for key, values in column.classifier.tuning]:
        yield f"For {column.name} we chose {'; '.join(grid)}{how}. "
    else:
        yield f"{column.name} chose values itself{how}. "
    by_choice: dict[str, list[Row]] = {}
    for row, results in tuned.items():
        by_choice.setdefault(_chosen_values(results), []).append(row)
    choices = (f"{choice} on {_named_problems(table, rows)}" for choice, rows in by_choice.items())
    yield f"The values chosen were {'; '.join(choices)}. "


def _chosen_values(results: Sequence[Result]) -> str:
    """Name the values that tuning chose, with the number of folds for each if the folds disagree."""
    by_fold = (chosen for result in results for chosen in result.chosen or () if chosen)
    counts = Counter(", ".join(f"{key}={value}" for key, value in chosen.items()) for chosen in by_fold)
    if len(counts) == 1:
        return next(iter(counts))
    return listed(f"{choice} ({counted(count, 'fold')})" for choice, count in counts.most_common())


def _features_used(table: ScoreTable, column: Column) -> _Parts:
    """Say how many features a classifier really used, which may be fewer than its parameters allow."""
    by_row = {
        row: numbers
        for row, results in table.results_of(column).items()
        if (numbers := [n for result in results for n in result.n_features or ()])
    }
    if not by_row:
        return
    by_range: dict[str, list[Row]] = {}
    for row, numbers in by_row.items():
        by_range.setdefault(_range(numbers), []).append(row)
    if len(by_range) > _MAX_RANGES_OF_FEATURES:
        by_range = {_range([n for numbers in by_row.values() for n in numbers]): list(by_row)}
    is_alike = len(by_range) == 1 and len(by_row) == len(table.results_of(column))
    parts = (text + ("" if is_alike else f" on {_named_problems(table, rows)}") for text, rows in by_range.items())
    yield f"In each fold, {column.name} used {'; '.join(parts)}. "


def _range(numbers: Sequence[int]) -> str:
    low, high = min(numbers), max(numbers)
    return (f"{low:,} to " if low < high else "") + counted(high, "feature")


def _unused_capitals_rule(table: ScoreTable) -> _Parts:
    """Say where `drop_capitals` was on but did nothing, because the cases have no capitals."""
    with_rule = [each for each in table.columns if each.info.parameters.get("drop_capitals", "").lower() == "true"]
    without_capitals = {
        row
        for column in with_rule
        for row, results in table.results_of(column).items()
        if results[0].has_capitals is False
    }
    if rows := [row for row in table.grid.rows if row in without_capitals]:
        where = "any problem" if len(rows) == len(table.grid.rows) > 1 else _named_problems(table, rows)
        yield (
            f"The rule of {listed(column.name for column in with_rule)} that drops words with capitals had nothing "
            f"to act on in {where}, since the cases have no capitals. "
        )


def _problems(table: ScoreTable, has_curves: bool) -> _Parts:
    """Say which problems were used, how close their texts are to the originals, and how they were split and cut."""
    rows = table.grid.rows
    yield "We tested on "
    yield from _listed_parts([_suite(table, suite) for suite in dict.fromkeys(row.info.suite for row in rows)])
    yield f", under {len(rows)} settings in all. " if len({row.problem for row in rows}) < len(rows) else ". "
    for fidelity in dict.fromkeys(filter(None, map(_fidelity, rows))):
        names = _named_problems(table, [row for row in rows if _fidelity(row) == fidelity])
        yield f"The texts of {names} are {fidelity}. "
    for names, caution in cautions(table):
        yield f"A caution applies to {names}: {caution} "
    by_preparation: dict[str, list[Row]] = {}
    for row in rows:
        if sentences := " ".join(row.info.preparation):
            by_preparation.setdefault(sentences, []).append(row)
    for sentences, alike in by_preparation.items():
        where = ("each of " if len(alike) > 1 else "") + _named_problems(table, alike)
        yield f"In preparing {where}, {sentences[0].lower()}{sentences[1:]} "
    by_protocol: dict[str, list[Row]] = {}
    for row in rows:
        if results := next(iter(table.results_on(row).values()), None):
            by_protocol.setdefault(_protocol(results[0]), []).append(row)
    for protocol, alike in by_protocol.items():
        who = "We" if len(by_protocol) == 1 else f"For {_named_problems(table, alike)} we"
        yield f"{who} used {protocol}. "
    if any(row.setting.mask for row in rows):
        yield from _cited("Masking made letters * and digits #, in training and test", "stamatatos2017")
        yield ". "
    if has_curves and (others := table.grid.other_settings):
        seeds = sorted({seed for row in others for seed in table.grid.seeds[row]})
        yield f"The curves also draw on {counted(len(others), 'other setting')}, with {named_seeds(seeds)}. "


def _suite(table: ScoreTable, suite: str | None) -> _Parts:
    """Count the problems that come from a suite, and cite their sources."""
    infos = {row.problem: row.info for row in table.grid.rows if row.info.suite == suite}.values()
    owner = Labels(table).suite_title(suite) if suite else "our own"
    return _cited(f"{counted(len(infos), 'problem')} of {owner}", *_keys_in(*(info.citation for info in infos)))


def _fidelity(row: Row) -> str | None:
    """Say how close a problem's texts are to the originals. A problem with a caution is never called exact."""
    if row.info.fidelity != "exact" or row.info.cautions:
        return _FIDELITIES.get(row.info.fidelity or "")
    setting = row.setting
    has_new_split = setting.protocol or setting.folds or setting.dev or setting.train_works or setting.test_works
    return f"the original works{'' if has_new_split else ' and split'}, in other transcriptions"


def _protocol(result: Result) -> str:
    """Say how a result's works were split, and how they were cut into cases."""
    setting = result.trial.setting
    parts = [splitter_for(result.protocol, len(set(result.cases.fold))).description]
    if setting.dev:
        parts.append("on development data, without the test set")
    if setting.train_works:
        parts.append(f"with at most {counted(setting.train_works, 'training work')} a class")
    if setting.test_works:
        parts.append(f"with at most {counted(setting.test_works, 'test work')}, drawn in the classes' proportions")
    if setting.mask:
        parts.append(
            f"with every word but the {setting.mask:,} commonest of each fold's training works masked, and every digit"
        )
    return f"{', '.join(parts)}, and {_cases(result.pretext)}"


def _cases(pretext: Pretext) -> str:
    if not pretext.keep_case:
        form = "in lower case"
    else:
        form = "with case kept" if pretext.normalise else "exactly as published"
    if pretext.whole_works:
        return f"whole works as cases, {form}"
    where = "after joining works" if pretext.join else "within works"
    size, unit = split_size(pretext.case_size)
    return f"cases cut {'at a line end ' if unit == 'byte' else ''}after {counted(size, unit)}, {where}, {form}"


def _statistics(analysis: Analysis) -> _Parts:
    """Describe and cite the intervals and tests that the report holds."""
    table = analysis.table
    if table.covered:
        yield f"Means and ranks are of {Labels(table).metric} on {_named_problems(table, table.covered)}. "
    if seen := [row for row in table.grid.rows if row.is_dev_problem]:
        kind = "is a development problem of its" if len(seen) == 1 else "are development problems of their"
        yield f"{listed(row.name for row in seen)} {kind} suite. "
    if table.dev_rows:
        yield "Results on development data entered no mean, rank or test. "
    if table.metric == "official":
        yield from (f"{note} " for note in official_notes([row.info for row in table.grid.rows]))
    yield from (f"{note} " for note in (*unit_notes(table), *family_notes(table)))
    if not analysis.why_untestable:
        yield from _tests_across_problems(analysis)

    within = analysis.within.values()
    procedures: list[Procedure | None] = [each.interval_method for each in within]
    procedures += [each.test_method for each in within] + [each.test_method for each in analysis.nulls]
    for procedure in dict.fromkeys(filter(None, procedures)):
        yield from _cited(procedure.description, *procedure.citations)
        yield ". "
    if any(each.interval_method for each in within):
        yield f"These intervals are at {confidence_level(analysis.alpha)}. "
    if any(each.pairs for each in within) or any(each.test_method for each in analysis.nulls):
        yield from _cited("Holm's correction", "holm1979")
        yield " covers the tests within a problem"
        yield ", or all those on null problems. " if analysis.nulls else ". "
    yield from equivalence_methods(analysis.equivalence)
    yield from transfer_methods(analysis.transfer)
    if table.sds:
        yield "Seeds were averaged and the variance between them was added; they never count as further works. "
    if too_small := [row for row, each in analysis.within.items() if each.why_untestable]:
        yield f"There are too few test works for intervals on {_named_problems(table, too_small)}. "


def _tests_across_problems(analysis: Analysis) -> _Parts:
    pairs = f"{analysis.focus.name} and each other classifier" if analysis.focus else "all pairs of classifiers"
    yield from _cited("Across problems", "demsar2006")
    yield from _cited(", our conclusions rest on two-sided Wilcoxon signed-rank tests", "wilcoxon1945")
    yield from _cited(f" between {pairs}, with Holm's correction", "holm1979")
    yield (
        f", at level {analysis.alpha:g}. The ranks of ties are split between the two sides, and of an odd number of "
        "ties one is dropped. A mean difference has Student's interval. "
    )
    yield from _cited("We also report Friedman's test", "friedman1937")
    yield from _cited(" with the Iman-Davenport statistic", "iman1980")
    yield from _cited(", and Nemenyi's critical difference", "nemenyi1963")
    yield ". "


def _named_problems(table: ScoreTable, rows: Sequence[Row]) -> str:
    """List some of the table's problems. In a long list, a suite with few exceptions is named as a whole."""
    if len(rows) <= _MAX_PROBLEMS_NAMED:
        return listed(row.name for row in rows)
    names = []
    for suite in dict.fromkeys(row.info.suite for row in rows):
        included = [row.name for row in rows if row.info.suite == suite]
        excluded = [row.name for row in table.grid.rows if row.info.suite == suite and row not in rows]
        if suite and 2 * len(excluded) < len(included) - 2:
            names.append(Labels(table).suite_title(suite) + (f" (except {listed(excluded)})" if excluded else ""))
        else:
            names += included
    return listed(names)


def _listed_parts(items: Sequence[_Parts]) -> _Parts:
    """Join items that may hold citations as a sentence would: "a, b and c"."""
    for index, item in enumerate(items):
        if index:
            yield " and " if index == len(items) - 1 else ", "
        yield from item


# Citations


def bibliography(table: ScoreTable, paragraphs: Iterable[Paragraph]) -> str:
    """Return the BibTeX of just those works that the paragraphs cite, in the order of their first citations."""
    sources = [
        resources.files(__package__).joinpath("statistics.bib").read_text("utf-8"),
        *(row.info.citation for row in table.grid.rows),
        *(column.info.citation for column in table.columns),
    ]
    entries = {key: entry.strip() for source in sources for entry, key in _BIBTEX_ENTRY.findall(source)}
    cites = (part for paragraph in paragraphs for part in paragraph.parts if isinstance(part, Cite))
    keys = dict.fromkeys(key for cite in cites for key in cite.keys)
    return "".join(f"{_with_year(entries[key])}\n\n" for key in keys)


def _cited(text: str, *keys: str) -> _Parts:
    yield text
    if keys:
        yield Cite(list(dict.fromkeys(keys)))


def _keys_in(*bibtex: str) -> list[str]:
    return [key for source in bibtex for _, key in _BIBTEX_ENTRY.findall(source)]


def _with_year(entry: str) -> str:
    """Give an undated entry the year "n.d.", because an author-year style stops at an entry without one."""
    return entry if _BIBTEX_YEAR.search(entry) else entry.replace(",", ",\n  year = {n.d.},", 1)
