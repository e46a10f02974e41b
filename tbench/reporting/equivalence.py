"""The sentences, tables and JSON that `--equivalence` adds to a report."""

from collections.abc import Iterator
from typing import Any, get_args

from tbench.compare.analysis import Analysis
from tbench.compare.equivalence import Equivalence, EquivalenceTest, Finding, tests_of
from tbench.compare.grid import Column, Row
from tbench.errors import listed
from tbench.reporting.blocks import Cell, Cite, Table, TableRow, applicable, confidence_level, p_value
from tbench.reporting.labels import Labels

_PHRASES: dict[Finding, str] = {
    "equivalent": "equivalent to {}",
    "no worse": "no worse than {}",
    "worse": "worse than {} by more than that",
}


def equivalence_verdict(analysis: Analysis) -> str:
    """Say which classifiers the focus, or else the leader, is as good as."""
    equivalence, reference = analysis.equivalence, analysis.reference
    if not equivalence:
        return ""
    if not (reference and equivalence.overall):
        hint = (
            f", but --details has the tests for each {Labels(analysis.table).row_noun}"
            if equivalence.by_problem
            else ""
        )
        return f"No overall test of equivalence is possible{hint}."
    tests = tests_of(reference, equivalence.overall)
    others = {
        finding: names
        for finding in get_args(Finding)
        if (names := [test.second.name for test in tests if equivalence.finding(test) == finding])
    }
    undecided = others.pop("inconclusive", None)
    found = ", and ".join(_PHRASES[finding].format(listed(names)) for finding, names in others.items())
    clauses = [f"find {reference.name} {found}"] if found else []
    if undecided:
        clauses.append(f"are inconclusive between {'it' if found else reference.name} and {listed(undecided, 'or')}")
    return f"With a margin of {_margin(equivalence)}, two one-sided tests {', but '.join(clauses)}."


def equivalence_tables(analysis: Analysis, reference: Column, row: Row | None = None) -> Iterator[Table]:
    """Yield the table of `reference` against each other classifier, overall or on one problem, if it was tested."""
    equivalence, labels = analysis.equivalence, Labels(analysis.table)
    if not equivalence:
        return
    tests = equivalence.by_problem.get(row, []) if row else equivalence.overall
    if not (own := tests_of(reference, tests)):
        return
    rows: list[TableRow] = [
        [
            labels.classifier_cell(test.second),
            Cell(equivalence.finding(test), best=equivalence.finding(test) == "equivalent"),
            labels.difference(test.difference),
            labels.interval(test.interval),
            p_value(test.holm_p[0]),
            p_value(max(test.holm_p)),
        ]
        for test in own
    ]
    where = labels.coverage if equivalence.is_across_problems and not row else (row or analysis.table.covered[0]).name
    correction = f", with Holm's correction for {len(tests):,} pairs" if len(tests) > 1 else ""
    notes = {
        "A lead that never varies has no interval or test.": not all(test.interval for test in own),
        "These tests of the mean lead find equivalence too readily if a classifier is now and then far worse.": (
            equivalence.is_across_problems and not row
        ),
    }
    yield Table(
        f"{row.name}-equivalence" if row else "equivalence",
        f"Whether {reference.name} is within {_margin(equivalence)} of each other classifier in {labels.metric} on "
        f"{where}, by two one-sided tests at level {analysis.alpha:g}{correction}. Its lead has an uncorrected "
        f"{confidence_level(2 * analysis.alpha)} interval.",
        ["Against", "Finding", "Lead", "Interval", "No worse p", "Equivalent p"],
        [rows],
        left=2,
        notes=list(applicable(notes)),
    )


def equivalence_methods(equivalence: Equivalence | None) -> Iterator[str | Cite]:
    """Yield the sentences of the methods section on equivalence, if it was tested."""
    if not (equivalence and (equivalence.overall or equivalence.by_problem)):
        return
    yield f"We tested for equivalence to within {_margin(equivalence)} by two one-sided t tests"
    yield Cite(["schuirmann1987"])
    yield f", each at level {equivalence.alpha:g}, with Holm's correction over the pairs. "


def equivalence_details(equivalence: Equivalence | None) -> Iterator[str]:
    """Yield the sentences of the appendix on the tests of equivalence."""
    if not equivalence:
        return
    reword = Labels(equivalence.table).words.reword
    if equivalence.is_across_problems:
        yield reword("Across problems, the tests of equivalence are of the mean difference over the families. ")
    if equivalence.by_problem:
        yield reword(
            "Within a problem, the tests of equivalence have the variance of the difference's interval, or the least "
            "that a difference as large as the margin would have, if that is more. "
        )


def equivalence_data(equivalence: Equivalence | None) -> dict[str, Any]:
    """Return the keys that the report's JSON has for equivalence."""
    if not equivalence:
        return {"equivalence_margin": None, "equivalence": [], "equivalence_within": []}

    def entry(test: EquivalenceTest) -> dict[str, Any]:
        low, high = test.interval or (None, None)
        finding = equivalence.finding(test)
        return {
            "a": test.first.name,
            "b": test.second.name,
            "difference": test.difference,
            "low": low,
            "high": high,
            "equivalent": finding == "equivalent",
            "finding": finding,
            "no_worse_p": test.holm_p[0],
            "equivalent_p": max(test.holm_p),
        }

    return {
        "equivalence_margin": equivalence.margin,
        "equivalence": list(map(entry, equivalence.overall)),
        "equivalence_within": [
            {"problem": row.name, **entry(test)} for row, tests in equivalence.by_problem.items() for test in tests
        ],
    }


def _margin(equivalence: Equivalence) -> str:
    """Name the margin on the scale on which the report shows the scores."""
    if equivalence.table.metric:
        return f"{equivalence.points:g} point{'' if equivalence.points == 1 else 's'}"
    return f"{equivalence.margin:g}"
