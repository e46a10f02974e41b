"""Citations, and the BibTeX behind them.

The sentences with which every report begins.

The part of the methods that says which classifiers were run, with which parameters and seeds.

The methods section of a paper: just what was run and tested.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources

from tbench.compare.analysis import Analysis, PairTest, PairwiseTests
from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.within import Procedure
from tbench.errors import counted
from tbench.metrics import official_notes
from tbench.model import Pretext
from tbench.model_selection.splitters import splitter_for
from tbench.privacy import short_paths
from tbench.reporting.blocks import Cite, Paragraph, confidence_level, listed
from tbench.reporting.labels import (
    Labels,
    cautions,
    family_notes,
    imported_columns,
    imported_seeds,
    named_seeds,
    shipped_seeds,
    unit_notes,
)
from tbench.results.record import Result
from tbench.version import VERSION

_ENTRY = re.compile(r"^\s*(@\w+\s*\{\s*([\w:./-]+)\s*,.*?)(?=^\s*@|\Z)", re.MULTILINE | re.DOTALL)
_HAS_YEAR = re.compile(r"\byear\s*=", re.IGNORECASE)


def citing(text: str, *keys: str) -> Iterator[str | Cite]:
    yield text
    if keys:
        yield Cite(list(dict.fromkeys(keys)))


def keys_in(*bibtex: str) -> list[str]:
    return [key for source in bibtex for _, key in _ENTRY.findall(source)]


def bibliography(table: ScoreTable, paragraphs: Iterable[Paragraph]) -> str:
    statistics = resources.files(__package__).joinpath("statistics.bib").read_text("utf-8")
    sources = [
        statistics,
        *(row.info.citation for row in table.grid.rows),
        *(column.info.citation for column in table.columns),
    ]
    entries = {key: entry.strip() for source in sources for entry, key in _ENTRY.findall(source)}
    cites = (part for paragraph in paragraphs for part in paragraph.parts if isinstance(part, Cite))
    return "".join(f"{_dated(entries[key])}\n\n" for key in dict.fromkeys(key for each in cites for key in each.keys))


def _dated(entry: str) -> str:
    """An author-year style stops at an entry without a year."""
    return entry if _HAS_YEAR.search(entry) else entry.replace(",", ",\n  year = {n.d.},", 1)


_MOST_IN_VERDICT = 4


def verdict(analysis: Analysis) -> str:
    labels = Labels(analysis.table)
    return " ".join(filter(None, [_lead(analysis, labels), _test(analysis), _failures(analysis), _nulls(analysis)]))


def _lead(analysis: Analysis, labels: Labels) -> str:
    table = analysis.table
    if not table.ranked:
        return "No classifier, besides dummies, has a score on a problem that is not null."
    if not table.covered:
        return "No classifier leads, because no real problem has a score from every one."
    leader = table.best_first[0]
    # "Leads on ten problems" would read as ten wins.
    where = f"on {table.covered[0].name}" if len(table.covered) == 1 else f"across {labels.coverage}"
    mean = "" if len(table.covered) == 1 else "mean "
    score = f"{mean}{labels.measure} {labels.score(table.mean_score(leader))}{'%' if table.metric else ''}"
    if len(table.ranked) == 1:
        return f"{leader.name} has no rival here: {score} {where}."
    if len(table.families) > 1:
        score = f"mean rank {table.mean_ranks[leader]:.2f} of {len(table.ranked)}" + (
            f"; {score}" if len(table.leaders) == 1 else f", by {labels.measure}"
        )
    verb = "leads" if len(table.leaders) == 1 else "share the lead"
    lead = f"{listed(column.name for column in table.leaders)} {verb} {where} ({score})"
    pair_test = analysis.headline_test
    if not pair_test:
        return f"{lead}."
    if table.leaders == [pair_test.first]:
        joint = ", " if pair_test.difference > 0 else ", though "
        return f"{lead}{joint}{_margin(pair_test, analysis, labels)}."
    return f"{lead}, and {pair_test.first.name} is {_margin(pair_test, analysis, labels)}."


def _margin(pair_test: PairTest, analysis: Analysis, labels: Labels) -> str:
    """A lead or a lag is given as a positive amount, and so is its interval."""
    seen = pair_test if pair_test.difference >= 0 else pair_test.swapped()
    amount = labels.score(seen.difference) + (" points" if analysis.table.metric else "")
    is_level = not labels.score(seen.difference).strip("0.")
    side = "level with" if is_level else f"{amount} {'ahead of' if pair_test.difference > 0 else 'behind'}"
    average = "" if analysis.why_untestable else " on average"
    if average and len(analysis.table.families) < len(analysis.table.covered):
        average += " over families"
    kind = "uncorrected " if analysis.pairwise and len(analysis.pairwise.pair_tests) > 1 else ""
    interval = (
        f" ({kind}{confidence_level(analysis.alpha)} interval {labels.interval(seen.interval)})"
        if seen.interval
        else ""
    )
    return f"{side} {pair_test.second.name}{average}{interval}"


def _test(analysis: Analysis) -> str:
    table, pairwise, subject = analysis.table, analysis.pairwise, analysis.reference
    if len(table.ranked) < 2 or not subject or not table.covered:
        return ""
    if not pairwise:
        within = analysis.within.get(table.covered[0]) if len(table.covered) == 1 else None
        return f"No test is possible: {within.why_untestable if within and within.why_untestable else analysis.why_untestable}."
    correction = " with Holm's correction" if len(pairwise.pair_tests) > 1 else ""
    name = "it" if table.leaders == [subject] else subject.name
    power = " (with so few problems, no scores could show one)" if analysis.is_underpowered else ""
    return f"The {pairwise.test}{correction}, at level {analysis.alpha:g}, {_findings(pairwise, subject, name)}{power}."


def _findings(pairwise: PairwiseTests, subject: Column, name: str) -> str:
    pair_tests = pairwise.tests_of(subject)
    better, worse, unsure = (
        [pair_test.second.name for pair_test in pair_tests if pair_test.finding == finding]
        for finding in ("better", "worse", "no evidence")
    )
    if not better and not worse:
        rivals = listed(unsure, "or") if len(unsure) <= _MOST_IN_VERDICT else f"any of the other {len(unsure)}"
        return f"finds no evidence of a difference between {name} and {rivals}"
    found = [f"worse than {listed(worse)}"] if worse else []
    if len(better) > _MOST_IN_VERDICT:
        found.append(
            f"better than {len(better)} others" if worse or unsure else f"better than all {len(better)} others"
        )
    elif better:
        found.append(f"better than {listed(better)}")
    doubt = f", but no evidence of a difference from {listed(unsure, 'or')}" if unsure else ""
    return f"finds {name} {' and '.join(found)}{doubt}"


def _failures(analysis: Analysis) -> str:
    table = analysis.table
    counts = {
        column.name: sum((row, column) in table.grid.failures for row in table.grid.rows) for column in table.columns
    }
    failed = [f"{name} failed on {counted(count, 'problem')}" for name, count in counts.items() if count]
    return f"{listed(failed)}." if failed else ""


def _nulls(analysis: Analysis) -> str:
    tested = [each for each in analysis.nulls if each.holm_p is not None]
    alarms: dict[str, list[str]] = {}
    for each in tested:
        if each.verdict == "above chance":
            alarms.setdefault(each.problem, []).append(each.classifier)
    if alarms:
        who = "; ".join(f"{listed(names)} on {problem}" for problem, names in alarms.items())
        return f"A null problem raised an alarm, with scores above chance that may point to a leak: {who}."
    return "No null problem raised an alarm." if tested else ""


_MOST_NAMED = 13


def classifiers_run(table: ScoreTable) -> Iterator[str | Cite]:
    yield "We compared "
    for place, column in enumerate(table.columns):
        if place:
            yield " and " if place == len(table.columns) - 1 else ", "
        yield from citing(column.name, *keys_in(column.info.citation))
    yield ". "
    yield from _seeds_and_origins(table)
    if described := [f"{column.name}: {facts}" for column in table.columns if (facts := _parameters(column))]:
        yield f"Their parameters, defaults included, were these. {'. '.join(described)}. "
    if dummies := [column.name for column in table.columns if column.info.dummy]:
        yield f"{listed(dummies)} {'is a dummy' if len(dummies) == 1 else 'are dummies'}, shown but never ranked. "
    for column in table.columns:
        yield from _tuning(table, column)
    yield from _idle_capitals_rule(table)


def named_rows(table: ScoreTable, rows: Sequence[Row]) -> str:
    """In a long list, a suite stands for all its problems."""
    if len(rows) <= _MOST_NAMED:
        return listed(row.name for row in rows)
    names = []
    for suite in dict.fromkeys(row.info.suite for row in rows):
        own = [row.name for row in rows if row.info.suite == suite]
        others = [row.name for row in table.grid.rows if row.info.suite == suite and row not in rows]
        if suite and 2 * len(others) < len(own) - 2:
            names.append(Labels(table).suite_title(suite) + (f" (except {listed(others)})" if others else ""))
        else:
            names += own
    return listed(names)


def _seeds_and_origins(table: ScoreTable) -> Iterator[str]:
    imported = imported_columns(table)
    by_seeds: dict[tuple[int, ...], list[Row]] = {}
    releases = set()
    for row in table.grid.rows:
        cells = table.results_on(row).items()
        own = [
            r for each, cell in cells if each not in imported and (row, each) not in table.grid.shipped for r in cell
        ]
        releases |= {result.versions.get("tbench", VERSION) for result in own}
        if own:
            by_seeds.setdefault(tuple(sorted({result.seed for result in own})), []).append(row)
    if by_seeds:
        seeds = (
            named_seeds(seeds) + (f" on {named_rows(table, rows)}" if len(by_seeds) > 1 else "")
            for seeds, rows in by_seeds.items()
        )
        yield f"We ran tbench {listed(sorted(releases))} with {'; '.join(seeds)}. "
    if shipped := [column.name for column in table.columns if table.is_shipped(column)]:
        whose = "All classifiers have" if len(shipped) == len(table.columns) > 1 else f"For {listed(shipped)} we took"
        yield f"{whose} results that are shipped with tbench {VERSION}, made with {shipped_seeds(table)}. "
    if seeds_imported := imported_seeds(table):
        yield (
            f"The predictions of {listed(column.name for column in imported)} were made elsewhere and imported, for "
            f"the cases of {seeds_imported}; tbench did not see how they were made. "
        )


def _parameters(column: Column) -> str:
    tuned = dict(column.classifier.tuning)
    fixed = [f"{key}={_unquoted(value)}" for key, value in column.info.parameters.items() if key not in tuned]
    is_renamed = column.classifier.origin == "plugin" and not column.name.startswith(column.classifier.name)
    return ", ".join([column.classifier.name, *fixed] if is_renamed else fixed)


def _unquoted(value: str) -> str:
    """A word, as it is typed on the command line."""
    return re.sub(r"^'([A-Za-z][\w./-]*)'$", r"\1", value)


def _tuning(table: ScoreTable, column: Column) -> Iterator[str]:
    """A classifier's own search chooses values too, though tbench gave it none to choose among."""
    cells = {row: cell for row, cell in table.results_of(column).items() if any(any(r.chosen or ()) for r in cell)}
    if not cells:
        return
    grid = [f"{key} among {listed(short_paths(values))}" for key, values in column.classifier.tuning]
    ways = dict.fromkeys(result.tuned_on for cell in cells.values() for result in cell if result.tuned_on)
    how = f", by {listed(ways, 'or')}" if ways else ""
    yield (
        f"For {column.name} we chose {'; '.join(grid)}{how}. " if grid else f"{column.name} chose values itself{how}. "
    )
    by_choice: dict[str, list[Row]] = {}
    for row, cell in cells.items():
        by_choice.setdefault(_choices(cell), []).append(row)
    choices = (f"{choice} on {named_rows(table, rows)}" for choice, rows in by_choice.items())
    yield f"The values chosen were {'; '.join(choices)}. "


def _choices(results: Sequence[Result]) -> str:
    folds = (chosen for result in results for chosen in result.chosen or () if chosen)
    counts = Counter(", ".join(f"{key}={value}" for key, value in chosen.items()) for chosen in folds)
    if len(counts) == 1:
        return next(iter(counts))
    return listed(f"{choice} ({counted(count, 'fold')})" for choice, count in counts.most_common())


def _idle_capitals_rule(table: ScoreTable) -> Iterator[str]:
    with_rule = [each for each in table.columns if each.info.parameters.get("drop_capitals", "").lower() == "true"]
    cells = (table.results_of(column) for column in with_rule)
    idle = {row for by_row in cells for row, cell in by_row.items() if cell[0].has_capitals is False}
    if idle:
        rows = [row for row in table.grid.rows if row in idle]
        where = "any problem" if len(rows) == len(table.grid.rows) > 1 else named_rows(table, rows)
        yield (
            f"The rule of {listed(column.name for column in with_rule)} that drops words with capitals had nothing "
            f"to act on in {where}, since the cases have no capitals. "
        )


Parts = Iterator[str | Cite]

_FIDELITIES = {"partial": "only partly the original works", "stand-in": "stand-ins for the originals"}


def methods(analysis: Analysis, has_curves: bool) -> list[Paragraph]:
    table = analysis.table
    what = [classifiers_run(table), _problems(table, has_curves)] if table.metric else [_scores_given(table)]
    paragraphs = (Paragraph(list(parts)) for parts in [*what, _statistics(analysis)])
    return [paragraph for paragraph in paragraphs if paragraph.text]


def _scores_given(table: ScoreTable) -> Parts:
    names, problems = listed(column.name for column in table.columns), counted(len(table.grid.rows), "problem")
    yield f"We compared the scores of {names} on {problems}, using tbench {VERSION}. "
    if table.lower_is_better:
        yield "Lower scores are better. "


def _problems(table: ScoreTable, has_curves: bool) -> Parts:
    rows, labels = table.grid.rows, Labels(table)
    suites = list(dict.fromkeys(row.info.suite for row in rows))
    yield "We tested on "
    for place, suite in enumerate(suites):
        infos = list({row.problem: row.info for row in rows if row.info.suite == suite}.values())
        if place:
            yield " and " if place == len(suites) - 1 else ", "
        owner = labels.suite_title(suite) if suite else "our own"
        yield from citing(f"{counted(len(infos), 'problem')} of {owner}", *keys_in(*(info.citation for info in infos)))
    yield f", under {len(rows)} settings in all. " if len({row.problem for row in rows}) < len(rows) else ". "
    for claim in dict.fromkeys(filter(None, map(_fidelity, rows))):
        yield f"The texts of {named_rows(table, [row for row in rows if _fidelity(row) == claim])} are {claim}. "
    for names, caution in cautions(table):
        yield f"A caution applies to {names}: {caution} "
    designs: dict[str, list[Row]] = {}
    for row in rows:
        if cell := next(iter(table.results_on(row).values()), None):
            designs.setdefault(_design(cell[0]), []).append(row)
    for design, alike in designs.items():
        yield f"We used {design}. " if len(designs) == 1 else f"For {named_rows(table, alike)} we used {design}. "
    if has_curves and (others := table.grid.other_settings):
        seeds = sorted({seed for row in others for seed in table.grid.seeds[row]})
        yield f"The curves also draw on {counted(len(others), 'other setting')}, with {named_seeds(seeds)}. "


def _fidelity(row: Row) -> str | None:
    """A problem with a caution is not called exact: the caution speaks for it."""
    if row.info.fidelity != "exact" or row.info.cautions:
        return _FIDELITIES.get(row.info.fidelity or "")
    setting = row.setting
    is_split_anew = setting.protocol or setting.folds or setting.dev or setting.train_works
    return f"the original works{'' if is_split_anew else ' and split'}, in other transcriptions"


def _design(result: Result) -> str:
    setting = result.trial.setting
    parts = [splitter_for(result.protocol, len(set(result.cases.fold))).description]
    if setting.dev:
        parts.append("on development data, without the test set")
    if setting.train_works:
        parts.append(f"with at most {counted(setting.train_works, 'training work')} a class")
    return f"{', '.join(parts)}, and {_cases(result.pretext)}"


def _cases(pretext: Pretext) -> str:
    form = "with case kept" if pretext.keep_case else "in lower case"
    if not pretext.normalise and pretext.keep_case:
        form = "exactly as published"
    if pretext.whole_works:
        return f"whole works as cases, {form}"
    where = "after joining works" if pretext.join else "within works"
    return f"cases cut at a line end after {pretext.case_size:,} bytes, {where}, {form}"


def _statistics(analysis: Analysis) -> Parts:
    table = analysis.table
    if table.covered:
        yield f"Means and ranks are of {Labels(table).measure} on {named_rows(table, table.covered)}. "
    if table.metric == "official":
        yield from (f"{note} " for note in official_notes([row.info for row in table.grid.rows]))
    yield from (f"{note} " for note in (*unit_notes(table), *family_notes(table)))
    if not analysis.why_untestable:
        yield from _across_problems(analysis)
    within = analysis.within.values()
    used: list[Procedure | None] = [each.interval_method for each in within]
    used += [each.test_method for each in within] + [each.test_method for each in analysis.nulls]
    for procedure in dict.fromkeys(filter(None, used)):
        yield from citing(procedure.description, *procedure.citations)
        yield ". "
    if any(each.interval_method for each in within):
        yield f"These intervals are at {confidence_level(analysis.alpha)}. "
    if any(each.pairs for each in within) or any(each.test_method for each in analysis.nulls):
        yield from citing("Holm's correction", "holm1979")
        yield " covers the tests within a problem"
        yield ", or all those on null problems. " if analysis.nulls else ". "
    if table.sds:
        yield "Seeds were averaged and the variance between them was added; they never count as further works. "
    if short := [row for row, each in analysis.within.items() if each.why_untestable]:
        yield f"There are too few test works for intervals on {named_rows(table, short)}. "


def _across_problems(analysis: Analysis) -> Parts:
    among = f"{analysis.focus.name} and each other classifier" if analysis.focus else "all pairs of classifiers"
    yield from citing("Across problems", "demsar2006")
    yield from citing(", our conclusions rest on two-sided Wilcoxon signed-rank tests", "wilcoxon1945")
    yield from citing(f" between {among}, with Holm's correction", "holm1979")
    yield (
        f", at level {analysis.alpha:g}. The ranks of ties are split between the two sides, and of an odd number of "
        "ties one is dropped. A mean difference has Student's interval. "
    )
    yield from citing("We also report Friedman's test", "friedman1937")
    yield from citing(" with the Iman-Davenport statistic", "iman1980")
    yield from citing(", and Nemenyi's critical difference", "nemenyi1963")
    yield ". "
