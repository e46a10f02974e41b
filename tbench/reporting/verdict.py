"""The verdict with which a report begins: who leads and by how much, and what the tests find."""

from collections.abc import Iterator

from tbench import shell
from tbench.compare.analysis import Analysis, PairwiseTests
from tbench.compare.grid import Column
from tbench.compare.scores import ScoreTable
from tbench.errors import counted, listed
from tbench.reporting.blocks import confidence_level
from tbench.reporting.equivalence import equivalence_verdict
from tbench.reporting.labels import Labels, by_problem
from tbench.reporting.transfer import transfer_verdict

_MAX_CLASSIFIERS_IN_VERDICT = 4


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
    """Name the leader, with its margin over the runner-up. A focus that is neither is then set against the leader."""
    table, labels = analysis.table, Labels(analysis.table)
    if table.dev_rows and not table.eligible:
        return "No classifier leads, because these results were made with --dev, and there are test results elsewhere."
    if not table.ranked:
        return labels.words.reword("No classifier, besides dummies, has a score on a problem that is not null.")
    if not table.covered:
        return labels.words.reword("No classifier leads, because no real problem has a score from every one.")
    leader, *others = table.best_first
    score = f"{labels.metric} {labels.score(table.mean_score(leader))}{'%' if table.metric else ''}"
    if len(table.covered) == 1:
        where = f"on {table.covered[0].name}"
    else:
        # "Leads on ten problems" would read as ten wins.
        where = f"{'on' if len(by_problem(table.covered)) == 1 else 'across'} {labels.coverage}"
        score = f"mean {score}"
    if labels.is_dev:
        where += ", on development data"
    if not others:
        return f"{leader.name} has no rival here: {score} {where}."

    is_alone = len(table.leaders) == 1
    if len(table.families) > 1:
        rank = f"mean rank {table.mean_ranks[leader]:.2f} of {len(table.ranked)}"
        score = f"{rank}; {score}" if is_alone else f"{rank}, by {labels.metric}"
    names = listed(column.name for column in table.leaders)
    lead = f"{names} {'leads' if is_alone else 'share the lead'} {where} ({score})"
    link = f"and {leader.name} is " if not is_alone else "" if _lead(table, leader, others[0]) > 0 else "though "
    text = f"{lead}, {link}{_margin(analysis, leader, others[0])}."
    if analysis.focus in others[1:]:
        text += f" {analysis.focus.name} is {_margin(analysis, analysis.focus, leader)}."
    return text


def _lead(table: ScoreTable, first: Column, second: Column) -> float:
    return float((table.by_family[first] - table.by_family[second]).mean())


def _margin(analysis: Analysis, first: Column, second: Column) -> str:
    """Say how far the first is ahead of the second, or behind it. A pair that was tested has an interval."""
    table, labels, pairwise = analysis.table, Labels(analysis.table), analysis.pairwise
    pair_test = pairwise.between(first, second) if pairwise else None
    difference = pair_test.difference if pair_test else _lead(table, first, second)
    amount = labels.score(abs(difference))
    if amount.strip("0."):
        text = f"{amount}{' points' if table.metric else ''} {'ahead of' if difference > 0 else 'behind'} {second.name}"
    else:
        text = f"level with {second.name}"
    if len(table.covered) > 1:
        text += " on average over families" if len(set(map(len, table.families))) > 1 else " on average"
    if pairwise and pair_test and (interval := (pair_test if difference >= 0 else pair_test.swapped()).interval):
        kind = "uncorrected " if len(pairwise.pair_tests) > 1 else ""
        text += f" ({kind}{confidence_level(analysis.alpha)} interval {labels.interval(interval)})"
    return text


def _test_result(analysis: Analysis) -> str:
    table, pairwise, reference = analysis.table, analysis.pairwise, analysis.reference
    if len(table.ranked) < 2 or not reference or not table.covered:
        return ""
    labels, name = Labels(table), "it" if table.leaders == [reference] else reference.name
    if pairwise:
        correction = " with Holm's correction" if len(pairwise.pair_tests) > 1 else ""
        findings = _findings(pairwise, reference, name)
        text = f"The {pairwise.test}{correction}, at level {analysis.alpha:g}, {findings}"
        if not analysis.is_underpowered:
            return f"{text}."
        text += f" (with so few {labels.words.problem}s, no scores could show one)."
    elif len(table.covered) == 1:
        within = analysis.within.get(table.covered[0])
        reason = labels.why_untestable(within) if within else ""
        return f"The difference can't be tested: {reason or labels.words.reword(analysis.why_untestable or '')}."
    else:
        text = f"There is no test across {labels.row_noun}s, because their scores come from shared texts."
    return f"{text} {_findings_by_row(analysis, reference)}".strip()


def _findings_by_row(analysis: Analysis, reference: Column) -> str:
    """Say what the tests within the problems find, where a test across them can find nothing."""
    findings, noun = analysis.findings_by_problem(reference), Labels(analysis.table).row_noun
    if not findings:
        return ""
    start = f"Paired tests for each {noun}, at level {analysis.alpha:g}, find"
    clauses, total = [], len(analysis.table.covered)
    for finding in ("better", "worse"):
        counts = {other.name: own[finding] for other, own in findings.items() if own[finding]}
        if len(counts) > _MAX_CLASSIFIERS_IN_VERDICT:
            clauses.append(f"{finding} than {len(counts)} others in at least one")
        elif counts:
            each = (f"{name} in {'all' if n == total else f'{n} of the'} {total}" for name, n in counts.items())
            clauses.append(f"{finding} than {listed(each)}")
    if not clauses:
        others = next(iter(findings)).name if len(findings) == 1 else "any other classifier"
        return f"{start} no evidence of a difference between {reference.name} and {others}."
    return f"{start} {reference.name} {', and '.join(clauses)}."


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
            failed.append(f"{column.name} failed on {counted(count, Labels(table).words.problem)}")
    return f"{listed(failed)}." if failed else ""


def _unranked(table: ScoreTable) -> Iterator[str]:
    """Name the classifiers that are not ranked, and say how to compare those that have some scores."""
    if not table.covered:
        return
    problems = f"{Labels(table).words.problem}s"
    are_few = len(table.covered) <= _MAX_CLASSIFIERS_IN_VERDICT
    where = listed((row.name for row in table.covered), "or") if are_few else f"these {problems}"
    if absent := [column.name for column in table.unranked if not table.scored_rows[column]]:
        subject = "has no score on {}, and is" if len(absent) == 1 else "have no scores on {}, and are"
        yield f"{listed(absent)} {subject.format(where)} not ranked."
    partial = [column for column in table.unranked if table.scored_rows[column]]
    if len(partial) > 1:
        yield f"{listed(column.name for column in partial)} are not ranked, as each lacks some score."
        yield "To compare one of them where it has scores, name it with --focus."
    elif partial:
        lacking = [row.name for row in table.covered if row not in table.scored_rows[partial[0]]]
        where = listed(lacking, "or") if are_few or len(lacking) == 1 else f"{len(lacking)} of these {problems}"
        yield f"{partial[0].name} is not ranked, as it has no score on {where}."
        yield f"To compare it where it has scores, give --focus {shell.quote(partial[0].name)}."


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
