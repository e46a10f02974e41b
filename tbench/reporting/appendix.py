"""The appendix for a paper: every parameter, the details of the data and the tests, and every caution."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tbench.compare.analysis import Analysis
from tbench.compare.grid import Column, Row
from tbench.compare.scores import ScoreTable
from tbench.compare.within import Procedure
from tbench.errors import counted, listed
from tbench.reporting.blocks import Paragraph, Table, capitalised, paragraph
from tbench.reporting.citations import Parts, cited
from tbench.reporting.descriptions import is_renamed
from tbench.reporting.equivalence import equivalence_details
from tbench.reporting.labels import Labels
from tbench.reporting.methods import number_range
from tbench.reporting.notes import all_cautions, conventions, seed_notes
from tbench.reporting.transfer import transfer_details
from tbench.results.record import Result

_MAX_RANGES_OF_FEATURES = 4


def appendix(analysis: Analysis) -> list[Paragraph | Table]:
    """Return the appendix: a paragraph for each classifier, any prompts, the data, the tests and the cautions."""
    table, labels = analysis.table, Labels(analysis.table)
    blocks: list[Paragraph | Table] = [
        *(paragraph(*_classifier(labels, column)) for column in table.columns),
        *_templates(table),
        *([_data_table(analysis)] if analysis.within else []),
        paragraph(*seed_notes(table), *conventions(table)),
        Paragraph(list(_tests(analysis))),
        paragraph(*all_cautions(table)),
    ]
    return [each for each in blocks if isinstance(each, Table) or each.text]


def _classifier(labels: Labels, column: Column) -> Iterator[str]:
    """Give a classifier's parameters, the values that tuning chose, and what the results say of its features."""
    tuned, results = dict(column.classifier.tuning), labels.table.results_of(column)
    fixed = [f"{key}={_unquoted(value)}" for key, value in column.info.parameters.items() if key not in tuned]
    if is_renamed(column):
        yield f"{column.name} is called {column.classifier.name} in tbench."
    if fixed:
        yield f"{column.name} has the {'parameter' if len(fixed) == 1 else 'parameters'} {', '.join(fixed)}."
    if models := {model for own in results.values() for each in own for model in each.models}:
        yield f"For {column.name} the server reported the model {listed(sorted(models))}."
    by_choice: dict[str, list[Row]] = {}
    for row, own in results.items():
        if any(any(result.chosen or ()) for result in own):
            by_choice.setdefault(_chosen_values(own), []).append(row)
    if choices := [f"{choice} on {labels.named(rows)}" for choice, rows in by_choice.items()]:
        yield f"The values chosen for {column.name} were {'; '.join(choices)}."
    yield from _features_used(labels, column)


def _unquoted(value: str) -> str:
    """Remove the quotation marks from a value that is one word, so that it reads as on the command line."""
    return re.sub(r"^'([A-Za-z][\w./-]*)'$", r"\1", value)


def _chosen_values(results: Sequence[Result]) -> str:
    """Name the values that tuning chose, with the number of folds for each if the folds disagree."""
    by_fold = (chosen for result in results for chosen in result.chosen or () if chosen)
    counts = Counter(", ".join(f"{key}={value}" for key, value in chosen.items()) for chosen in by_fold)
    if len(counts) == 1:
        return next(iter(counts))
    return listed(f"{choice} ({counted(count, 'fold')})" for choice, count in counts.most_common())


def _features_used(labels: Labels, column: Column) -> Iterator[str]:
    """Say how many features a classifier really used, which may be fewer than its parameters allow."""
    table = labels.table
    by_row = {
        row: numbers
        for row, results in table.results_of(column).items()
        if (numbers := [n for result in results for n in result.n_features or ()])
    }
    if not by_row:
        return
    by_range: dict[str, list[Row]] = {}
    for row, numbers in by_row.items():
        by_range.setdefault(number_range(numbers, "feature"), []).append(row)
    if len(by_range) > _MAX_RANGES_OF_FEATURES:
        by_range = {number_range([n for numbers in by_row.values() for n in numbers], "feature"): list(by_row)}
    is_alike = len(by_range) == 1 and len(by_row) == len(table.results_of(column))
    parts = (text + ("" if is_alike else f" on {labels.named(rows)}") for text, rows in by_range.items())
    yield f"In each fit, {column.name} used {'; '.join(parts)}."


def _templates(table: ScoreTable) -> Iterator[Paragraph]:
    """Show each template of prompts once, after the names of the classifiers that used it."""
    names: dict[str, list[str]] = {}
    for column in table.columns:
        for template in column.info.templates:
            names.setdefault(template, []).append(column.name)
    for template, users in names.items():
        yield Paragraph([f"The prompts of {listed(users)} were made from this template:"])
        yield Paragraph([template], verbatim=True)


def _data_table(analysis: Analysis) -> Table:
    """Return the table of each problem's title and size."""
    labels, problems = Labels(analysis.table), analysis.within
    words = {
        capitalised(labels.words.problem): [labels.problem(row) for row in problems],
        "Description": [row.info.title for row in problems],
    }
    numbers = {
        "Classes": [len(each.classes) for each in problems.values()],
        f"Test {labels.unit}s": [each.cases for each in problems.values()],
    }
    if any(each.works < each.cases for each in problems.values()):
        numbers[f"Test {labels.words.work}s"] = [each.works for each in problems.values()]
    caption = f"The numbers of classes and of test {labels.unit}s, over all folds of one seed."
    if any(each.repeated for each in problems.values()):
        numbers["Repeats"] = [each.repeated for each in problems.values()]
        caption += f" A repeat is a test {labels.unit} whose text is also in training."
    columns = {heading: cells for heading, cells in words.items() if any(cells)}
    left = len(columns)
    columns |= {heading: [f"{number:,}" for number in cells] for heading, cells in numbers.items()}
    return Table("data", caption, list(columns), [list(zip(*columns.values(), strict=True))], left)


def _tests(analysis: Analysis) -> Parts:
    """Describe and cite the intervals and tests that the report holds."""
    reword, within = Labels(analysis.table).words.reword, analysis.within.values()
    if not analysis.why_untestable:
        yield reword(
            "In Wilcoxon's test across problems, the ranks of ties are split between the two sides, and of an odd "
            "number of ties one is dropped. A mean difference has Student's interval. "
        )
        yield from cited("We also report Friedman's test", "friedman1937")
        yield from cited(" with the Iman-Davenport statistic", "iman1980")
        yield from cited(", and Nemenyi's critical difference", "nemenyi1963")
        yield ", but our findings on pairs do not rest on them. "
    procedures: list[Procedure | None] = [each.interval_method for each in within]
    procedures += [each.test_method for each in within] + [each.test_method for each in analysis.nulls]
    for procedure in dict.fromkeys(filter(None, procedures)):
        yield from cited(reword(procedure.description), *procedure.citations)
        yield ". "
    if sum(len(each.pairs) > 1 for each in within) > 1:
        yield f"Holm's correction covers the paired tests of each {Labels(analysis.table).row_noun} separately. "
    if any(each.test_method for each in analysis.nulls):
        yield from cited("Holm's correction", "holm1979")
        yield " covers all the tests on null problems together. "
    yield from equivalence_details(analysis.equivalence)
    yield from transfer_details(analysis.transfer)
    if analysis.table.sds:
        yield reword("Seeds were averaged and the variance between them was added; they never count as further works. ")
