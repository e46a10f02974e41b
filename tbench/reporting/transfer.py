"""What a report says of the loss across domains: its tables, and its sentences in the verdict and the methods."""

from collections.abc import Iterator

from tbench.compare.grid import Column
from tbench.compare.transfer import Loss, RowPair, Transfer
from tbench.errors import listed
from tbench.reporting.blocks import Cell, Table, TableRow, confidence_level, percent
from tbench.reporting.labels import Labels
from tbench.stats.intervals import Interval

_MAX_LOSSES_IN_VERDICT = 4
_MAX_DOMAINS_IN_TABLE = 12
_HEADER = ("Classifier", "Mixed", "Across", "Loss", "Interval")
_MEANING = (
    "Across: the test's domain was held out of training. Mixed: it was not. A loss is starred if its interval excludes "
    "0. Intervals are not corrected for their number, and hold for these domains only."
)


def coverage(transfer: Transfer) -> str:
    """Name or count the problems behind the mean losses."""
    covered = transfer.covered
    return covered[0].name if len(covered) == 1 else Labels(transfer.table).extent([pair.across for pair in covered])


def transfer_verdict(transfer: Transfer) -> str:
    """Say who scores best in unseen domains and who loses least, which need not be the same classifier."""
    if not (means := transfer.means):
        return ""
    mean = "mean " if len(transfer.covered) > 1 else ""
    where = f"In unseen domains of {coverage(transfer)}"
    top = next(iter(means.values()))
    score = f"{mean}{Labels(transfer.table).metric} {percent(top.across)}%"
    if len(means) == 1:
        return (
            f"{where}, {next(iter(means)).name} has {score}, against {percent(top.mixed)}% with the domains mixed: "
            f"a loss of {percent(top.loss)} points."
        )
    # A zero-shot classifier learns from no domain, so it has nothing to lose.
    trained = [column for column in means if not column.info.zero_shot] or list(means)
    by_loss = sorted(trained, key=lambda column: means[column].loss)
    best = [column.name for column in means if percent(means[column].across) == percent(top.across)]
    least = [column for column in by_loss if percent(means[column].loss) == percent(means[by_loss[0]].loss)]
    others = [column for column in by_loss if column not in least]
    if len(by_loss) > _MAX_LOSSES_IN_VERDICT:
        others = [column for column in others if column.name in best or column is others[-1]]
    rest = "; " + listed(f"{column.name} loses {percent(means[column].loss)}" for column in others) if others else ""
    return (
        f"{where}, {listed(best)} {'transfers' if len(best) == 1 else 'transfer'} best ({score}). "
        f"Against mixed domains, {listed(column.name for column in least)} {'loses' if len(least) == 1 else 'lose'} "
        f"least ({percent(means[least[0]].loss)} points{' on average' if mean else ''}{rest})."
    )


def transfer_methods(transfer: Transfer) -> Iterator[str]:
    """Yield the sentences that say how the losses were measured, and how far they reach."""
    if transfer.columns:
        yield Labels(transfer.table).words.reword(
            "The loss across domains is a classifier's score with the domains mixed, less its score with each domain "
            "held out. Both test the same works, after training on as many of each class. These are losses on the "
            "domains that we tested, and we claim nothing about other domains. "
        )


def transfer_details(transfer: Transfer) -> Iterator[str]:
    """Yield the sentences of the appendix on the losses' intervals."""
    reword = Labels(transfer.table).words.reword
    if transfer.columns:
        yield reword(
            f"A loss's {confidence_level(transfer.alpha)} interval is Student's, from a jackknife that pairs the two "
            "scores by work, with the same factor for shared training works, and without correction for the number of "
            "intervals. "
        )
    if transfer.columns and len(transfer.covered) > 1:
        yield reword("A mean loss's interval combines those of the problems, which are taken as given. ")


def mean_tables(transfer: Transfer) -> list[Table]:
    """Return the table of mean losses, if there are several problems to average."""
    if len(transfer.covered) < 2:
        return []
    labels = Labels(transfer.table)
    rows = [
        _cells(labels, column, mean.mixed, mean.across, transfer.mean_interval(column))
        for column, mean in transfer.means.items()
    ]
    caption = (
        f"The loss across domains: mean {labels.metric_with_unit} on {coverage(transfer)}, with the "
        f"{confidence_level(transfer.alpha)} interval of the mean loss."
    )
    return [Table("transfer", caption, _HEADER, [rows], notes=[_MEANING])]


def problem_tables(transfer: Transfer) -> list[Table]:
    """Return a table for each problem, with the losses and the score in each domain."""
    return [
        _problem_table(transfer, pair, losses, explains=not place and len(transfer.covered) < 2)
        for place, (pair, losses) in enumerate(transfer.losses.items())
    ]


def _problem_table(transfer: Transfer, pair: RowPair, losses: dict[Column, Loss], explains: bool) -> Table:
    labels, first = Labels(transfer.table), next(iter(losses.values()))
    shown = len(first.domains) if len(first.domains) <= _MAX_DOMAINS_IN_TABLE else 0
    rows = [
        [
            *_cells(labels, column, loss.mixed, loss.across, loss.interval),
            *(percent(each.across) for each in loss.domains[:shown]),
        ]
        for column, loss in losses.items()
    ]
    caption = (
        f"{pair.name}: {labels.name_of_metric(first.metric)} (%), the loss across domains with its "
        f"{confidence_level(transfer.alpha)} interval{', and the score in each held-out domain' if shown else ''}."
    )
    notes = [_MEANING] if explains else []
    if not shown:
        notes.append(f"The scores in each of the {len(first.domains):,} domains are in the report's JSON.")
    header = [*_HEADER, *(each.domain for each in first.domains[:shown])]
    return Table(f"{pair.name}-transfer", caption, header, [rows], notes=notes)


def _cells(labels: Labels, column: Column, mixed: float, across: float, interval: Interval | None) -> TableRow:
    loss = Cell(percent(mixed - across), mark="*" if interval and not interval[0] <= 0 <= interval[1] else "")
    return [labels.classifier_cell(column), percent(mixed), percent(across), loss, labels.interval(interval)]
