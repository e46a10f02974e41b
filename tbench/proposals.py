"""Try what Khmelev and Tweedie (2001) propose but don't do: other kinds of chain, and a look at the matrices.

This is the last part of `tbench replicate`. The suite's `_published.yaml` names the chains and the problems.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from tbench.compare.within import interval_of
from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.data.specs.yaml_reader import Strict
from tbench.errors import UnavailableError, listed
from tbench.explain import explain
from tbench.hashing import digest
from tbench.model import Problem, Setting, Work, names_by_class
from tbench.model_selection.prepare import normalised_problem
from tbench.options import RunOptions
from tbench.plugins import contract, registry
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference
from tbench.reporting.blocks import Block, Cell, Section, Table, TableRow, paragraph, percent
from tbench.reporting.explanation import matrices_figure
from tbench.results.record import Result
from tbench.runner.execution import RunRequest, run_request

_METRIC = "balanced-accuracy"
_ALPHA = 0.05
_TRANSITIONS_SHOWN = 6
_WITH_CAPITALS = Setting(keep_case=True)  # A tagger relies on capitals, and the letter chain drops the words with one.
_EQUAL_CASES = Setting(case_size=999)  # Otherwise the author of the longer works would seem to use everything more.

_Chains = Mapping[str, Reference]  # Each chain by its title.


class Proposals(Strict):
    """The chains by their titles, and those whose matrices are drawn. `works` are attributed, and `problems` scored."""

    chains: dict[str, str]
    drawn: list[str]
    works: str
    questioned: list[str]
    problems: list[str]
    note: str


def try_proposals(proposals: Proposals, options: RunOptions, seed: int) -> Iterator[Block]:
    """Yield the chains' scores, verdicts and matrices. A chain whose tagger is not installed is left out, and named."""
    problem = normalised_problem(catalogue.find(proposals.works), DownloadCache())
    chains, names = {}, []
    for title, name in proposals.chains.items():
        reference = registry.resolve(name)
        try:
            resolved = Plugin(reference).example.resolved_parameters
        except (ImportError, OSError) as error:
            yield paragraph(f"The chain over {title.lower()} is left out: {error}")
            continue
        chains[title] = reference
        tagger = f", with {resolved['tagger']} {resolved['tagger_version']}" if "tagger" in resolved else ""
        names.append(f"{title}: {name}{tagger}.")
    yield paragraph(proposals.note, *names)
    yield _scores(chains, [proposals.works, *proposals.problems], options, seed)
    yield _verdicts(chains, problem, proposals.questioned, seed)
    yield from _matrices({title: chains[title] for title in proposals.drawn if title in chains}, proposals.works)


def _scores(chains: _Chains, problems: list[str], options: RunOptions, seed: int) -> Table:
    """Return each chain's score on each problem, with a section for each protocol."""
    request = RunRequest(
        [(reference, None) for reference in chains.values()],
        list(map(catalogue.find, problems)),
        settings=[_WITH_CAPITALS],
        seeds=[seed],
    )
    by_protocol: dict[str, dict[str, list[Result]]] = {}
    missing = set()
    for outcome in run_request(request, options):
        if result := outcome.result:
            by_protocol.setdefault(result.protocol, {}).setdefault(result.problem.name, []).append(result)
        elif outcome.status == "unavailable":
            missing.add(outcome.problem.name)
        else:
            raise UnavailableError(f"{outcome.classifier.name} failed on {outcome.problem.name}: {outcome.reason}")

    sections = []
    for protocol, by_problem in by_protocol.items():
        rows: list[TableRow] = []
        scores = [[result.score(_METRIC) for result in results] for results in by_problem.values()]
        for (name, results), own in zip(by_problem.items(), scores, strict=True):
            cells = (_score_cell(result, score, max(own)) for result, score in zip(results, own, strict=True))
            rows.append([name, percent(1 / len(results[0].classes)), *cells])
        if len(rows) > 1:
            chance = fmean(1 / len(results[0].classes) for results in by_problem.values())
            means = list(map(fmean, zip(*scores, strict=True)))
            rows.append(["Mean", percent(chance), *(Cell(percent(mean), best=mean == max(means)) for mean in means)])
        sections.append(Section(rows, protocol))
    caption = "Balanced accuracy in percent, with its 95% interval, by protocol. The highest in each row is marked."
    notes = [
        f"Capitals are kept, and the seed is {seed}. A case with no transition gets no answer, and counts as wrong."
    ]
    notes += [f"The texts of {listed(sorted(missing))} can't be had, so they are left out."] if missing else []
    return Table("chains", caption, ["Problem", "Chance", *chains], sections, notes=notes)


def _score_cell(result: Result, score: float, best: float) -> Cell:
    interval = interval_of([result], _METRIC, _ALPHA)
    bounds = " to ".join(map(percent, interval)) if interval else ""
    return Cell(percent(score), rank=bounds, best=score == best)


def _verdicts(chains: _Chains, problem: Problem, groups: list[str], seed: int) -> Table:
    """Return whom each chain gives the questioned works to, trained on all undisputed works or on as many of each."""
    by_class = names_by_class(problem.scored_works).values()
    fewest = min(map(len, by_class))
    drawn = {name for names in by_class for name in sorted(names, key=lambda name: digest(seed, name))[:fewest]}
    trainings = {
        f"Trained on all {len(problem.scored_works)}": problem.scored_works,
        f"Trained on {fewest} by each author": [work for work in problem.scored_works if work.name in drawn],
    }
    sections = []
    for heading, training in trainings.items():
        rows = []
        for title, reference in chains.items():
            chain = Plugin(reference).make(0).fit([work.text for work in training], [work.label for work in training])
            questioned = ([work for work in problem.works if work.label == group] for group in groups)
            rows.append([title, *(_tally(chain, works) for works in questioned)])
        sections.append(Section(rows, heading))
    header = ["Chain", *map(str.capitalize, groups)]
    note = (
        "Smoothing favours the author with more text, so the second part gives each as many papers, drawn by the seed."
    )
    caption = "Each chain's verdicts on the questioned papers."
    return Table("chain-verdicts", caption, header, sections, len(header), [note])


def _tally(chain: Any, works: list[Work]) -> str:
    """Return the commonest verdict on these works, and each exception to it."""
    verdicts = contract.predict_labels(chain, [work.text for work in works], chain.classes_)
    [(commonest, n)] = Counter(verdicts).most_common(1)
    others = [f"{work.name} to {to}" for work, to in zip(works, verdicts, strict=True) if to != commonest]
    return ", ".join([f"{n} to {commonest}", *others])


def _matrices(chains: _Chains, name: str) -> Iterator[Block]:
    """Yield the transitions that tell the problem's two authors apart, and then each chain's matrices."""
    problem = normalised_problem(catalogue.find(name), DownloadCache(), _EQUAL_CASES)
    a, b = sorted({work.label for work in problem.scored_works})
    explanations = {title: explain(reference, problem, _EQUAL_CASES, (a, b)) for title, reference in chains.items()}
    rows = []
    for title, explanation in explanations.items():
        for label in (a, b):
            leading = [each for each in explanation.leading if each.favours == label][:_TRANSITIONS_SHOWN]
            shown = ", ".join(f"{each.feature} ({each.rate_a:.1f}, {each.rate_b:.1f})" for each in leading)
            rows.append([title, label, shown])
    caption = f"The transitions that count most each way, with their rates in 1,000 words of {a} and of {b}."
    command = f"tbench explain -c CHAIN -p {name} --case-size {_EQUAL_CASES.case_size} {a} {b} --output DIR"
    note = f"To see them in context, and to draw the matrices, run: {command}"
    yield Table("transitions", caption, ["Chain", "For", "Transitions"], [rows], 3, [note])
    for title, explanation in explanations.items():
        figure = matrices_figure(explanation)
        name = f"{figure.name}-{title.lower().replace(' ', '-')}"
        yield replace(figure, name=name, caption=f"{title}. {figure.caption}")
