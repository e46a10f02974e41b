"""Measure false alarms, coverage and power within a problem, with classifiers that are trained on generated works.

A case is a row of word rates: an effect of its class, plus an effect of its work, plus noise. Each of four classifiers
takes the nearest class centroid on words of its own. The first two have equally informative words, the third weaker
ones, and the fourth's words tell nothing, as on a null problem. docs/error-rates.md has the output.
The arguments `rotation`, `metrics`, `equivalence` and `domains` choose parts, and a number sets a scenario's trials.
"""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle, product
from statistics import fmean
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace
from scipy import optimize

from tbench.metrics import METRICS, Floats, Ints, Scorer
from tbench.model import DOMAIN, Problem, ProblemInfo, Work
from tbench.model_selection.groups import WorkGroups
from tbench.model_selection.splitters import AcrossDomains, MixedDomains, Splitter
from tbench.stats.across import mean_lead
from tbench.stats.equivalence import Lead
from tbench.stats.intervals import EncodedPredictions, Estimate, estimate, score_interval
from tbench.stats.paired import paired_lead, paired_test
from tbench.stats.shuffle import shuffle_test
from tbench.terminal import plain_table

ALPHA = 0.05
WORDS = 8
STRENGTHS = np.array([1, 1, 0.4, 0])
TWIN_STRENGTHS = np.array([1, 1, 0.85, 0])
TWINS_OWN_SHARE = 0.05
TRIALS = 400
IN_ROTATION = "accuracy", "balanced-accuracy", "macro-f1", "weighted-f1", "f1"
DESIGNS = [
    ("fixed", 1), ("redrawn", 1), ("redrawn", 3), ("k-fold", 1), ("k-fold", 3), ("leave-one-out", 1),
    ("one-held-out", 1), ("one-held-out", 3),
]  # fmt: skip
WORKS = 2, 3, 10, 30
MAIN_PROTOCOLS = "fixed", "k-fold"
# The last five fields of a Scenario.
SHAPES = (0.6, 2, 12, 0.3, 1), (0.7, 2, 20, 0.6, 3), (0.8, 6, 8, 0.3, 1), (0.9, 2, 1, 0.3, 1), (0.99, 3, 20, 0.7, 1)


class Scenario(Struct, frozen=True):
    """One kind of problem to simulate, on which the first classifier has about this `accuracy`.

    A work has 1 to `longest` cases, and `work_share` of their variance is its own. A class has `works` works, and
    every second class `imbalance` times as many. The protocol `redrawn` is a fixed split whose training works are
    drawn anew for each trial and seed. `twins` are classifiers that share most of their noise, and so seldom disagree.
    """

    protocol: str
    seeds: int
    works: int
    metric: str
    accuracy: float
    classes: int = 2
    longest: int = 12
    work_share: float = 0.3
    imbalance: int = 1
    twins: bool = False


class Rates(Struct, frozen=True):
    """The means over a scenario's trials.

    false_alarms, null_alarms: How often the two equal classifiers differ, and the fourth is above chance.
    coverage, difference_coverage: How often an interval holds the first's true score, and its true lead over the third.
    power, null_power: How often that lead is found, and the first is found above chance.
    width, gap: The width of the first's interval, and the size of that lead.
    """

    false_alarms: float
    null_alarms: float
    coverage: float
    difference_coverage: float
    power: float
    null_power: float
    width: float
    gap: float


class Sample(Struct, frozen=True):
    """Generated cases. `noise[classifier, case, word]` is all that they have besides their classes' effects."""

    labels: Ints
    work: Ints
    noise: Floats


class Simulator:
    """Generates a scenario's works, and trains and tests the four classifiers on them."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.scenario, self.rng = scenario, np.random.default_rng(seed)
        sizes = scenario.works * np.resize([1, scenario.imbalance], scenario.classes)
        self.labels = np.repeat(np.arange(scenario.classes), sizes)
        self.strength = 1.0
        self.scorer = Scorer(scenario.metric, scenario.classes, 0 if METRICS[scenario.metric].takes_class else None)

    def sample(self) -> Sample:
        """Draw new works."""
        share, works = self.scenario.work_share, len(self.labels)
        work = np.repeat(np.arange(works), self.rng.integers(1, self.scenario.longest + 1, works))
        of_works, of_cases = (self.rng.normal(size=(len(STRENGTHS), size, WORDS)) for size in (works, len(work)))
        noise = share**0.5 * of_works[:, work] + (1 - share) ** 0.5 * of_cases
        if self.scenario.twins:
            noise = (1 - TWINS_OWN_SHARE) ** 0.5 * noise[-1] + TWINS_OWN_SHARE**0.5 * noise
        return Sample(self.labels[work], work, noise)

    def features(self, sample: Sample) -> Floats:
        """Return the word rates, by classifier, case and word."""
        strengths = TWIN_STRENGTHS if self.scenario.twins else STRENGTHS
        return np.asarray(self.strength * strengths[:, None, None] * np.eye(WORDS)[sample.labels] + sample.noise)

    def assign_folds(self) -> Ints:
        """Return each work's fold, or -1 if it is only trained on."""
        scenario, places = self.scenario, np.arange(len(self.labels))
        shuffled = np.lexsort((self.rng.random(len(places)), self.labels))
        if scenario.protocol == "leave-one-out":
            return places
        if scenario.protocol == "k-fold":
            return (places % min(5, scenario.works))[shuffled]
        return np.where(np.diff(self.labels, prepend=-1), 0, -1)[shuffled]

    def centroids(self, sample: Sample, trains: Floats) -> Floats:
        """Return the centroids, by classifier, fold, class and word. `trains[fold, case]` marks the training cases."""
        members = trains[:, None] * (sample.labels == np.arange(self.scenario.classes)[:, None])
        return np.asarray(members / members.sum(axis=-1, keepdims=True) @ self.features(sample)[:, None])

    def predict(self, sample: Sample, centroids: Floats, folds: Ints) -> list[EncodedPredictions]:
        """Return each classifier's predictions for the tested cases, from the centroids of each case's fold."""
        tested = np.flatnonzero(folds >= 0)
        offsets = self.features(sample)[:, tested, None] - centroids[:, folds[tested]]
        work, labels, n_folds = sample.work[tested], sample.labels[tested], int(folds.max()) + 1
        return [
            EncodedPredictions(
                work, labels, scores.argmax(axis=-1), len(self.labels), n_folds, self.scorer.against_rest(scores)
            )
            for scores in -np.einsum("...w,...w", offsets, offsets) / 2
        ]

    def trial(self, training: Sample | None = None) -> list[Sequence[EncodedPredictions]]:
        """Run each classifier on new works. A fixed split draws training works for each seed, if given none."""
        sample, runs = self.sample(), []
        for _ in range(self.scenario.seeds):
            if self.scenario.protocol in ("fixed", "redrawn"):
                known, folds = training or self.sample(), np.zeros(len(sample.work), np.intp)
                trains = np.ones((1, len(known.work)))
            else:
                known, folds = sample, self.assign_folds()[sample.work]
                trains = (folds != np.arange(folds.max() + 1)[:, None]).astype(float)
            runs.append(self.predict(sample, self.centroids(known, trains), folds))
        return list(zip(*runs, strict=True))

    def calibrate(self, training: Sample | None) -> None:
        """Make the classes' effects just so strong that the first classifier has the scenario's accuracy."""
        seed = self.rng.integers(2**32)

        def excess(strength: float) -> float:
            self.strength, self.rng = strength, np.random.default_rng(seed)
            runs = [run for _ in range(40) for own in self.trial(training)[:2] for run in own]
            return float(np.concatenate([run.true == run.predicted for run in runs]).mean()) - self.scenario.accuracy

        self.strength = optimize.brentq(excess, 0, 9, xtol=0.05)


def estimates(scenario: Scenario, trials: int, seed: int, n_classifiers: int = 4) -> list[list[Estimate]]:
    """Return the estimates of the first so many classifiers in each trial of a scenario."""
    simulator, training = Simulator(scenario, seed), None
    if scenario.protocol == "fixed":
        # The test takes the training works as given, so the first two must be equals after training too.
        drawn = simulator.sample()
        training = Sample(drawn.labels, drawn.work, drawn.noise[[0, 0, 2, 3]])
    simulator.calibrate(training)
    every = (simulator.trial(training)[:n_classifiers] for _ in range(trials))
    return [[estimate(runs, simulator.scorer) for runs in trial] for trial in every]


def true_scores(trials: Sequence[Sequence[Estimate]]) -> list[float]:
    """Return each classifier's score on all the trials' cases together. Wins don't add up so, and AUC is averaged."""
    scorer, by_classifier = trials[0][0].scorer, zip(*trials, strict=True)
    if scorer.metric.uses_scores:
        return [fmean(each.score for each in own) for own in by_classifier]
    return [float(scorer.score(np.concatenate([each.counts for each in own]).sum(axis=0))) for own in by_classifier]


def simulate(scenario: Scenario, trials: int, seed: int = 0) -> Rates:
    """Measure the rates in one scenario."""
    every, outcomes = estimates(scenario, trials, seed), []
    for first, equal, weak, blind in every:
        lead = paired_test(first, weak, ALPHA)
        p_values = paired_test(first, equal, ALPHA).p, shuffle_test(blind, 199), lead.p, shuffle_test(first, 199)
        outcomes.append([*(p <= ALPHA for p in p_values), *score_interval(first, ALPHA), *lead.interval])
    alarms, null_alarms, found, null_found, low, high, lead_low, lead_high = np.array(outcomes).T
    score, _, weak_score, _ = true_scores(every)
    covered = (low <= score) & (score <= high)
    lead_covered = (lead_low <= score - weak_score) & (score - weak_score <= lead_high)
    columns = alarms, null_alarms, covered, lead_covered, found, null_found, high - low, score - weak_score
    return Rates(*(float(np.mean(column)) for column in columns))


def scenarios() -> Iterator[Scenario]:
    """Yield each design and size with every shape. The metrics take turns, so that each meets every shape."""
    for turn, ((protocol, seeds), works) in enumerate(product(DESIGNS, WORKS)):
        for place, shape in enumerate(SHAPES):
            yield Scenario(protocol, seeds, works, IN_ROTATION[(turn + place) % len(IN_ROTATION)], *shape)


def table(outcomes: Mapping[Any, Struct], fields: list[str]) -> str:
    """Tabulate the mean rates of the scenarios that agree in these fields."""
    groups: dict[tuple[object, ...], list[tuple[float, ...]]] = {}
    for scenario, rates in outcomes.items():
        groups.setdefault(tuple(getattr(scenario, field) for field in fields), []).append(astuple(rates))
    rows = [
        [*map(str, names), *(f"{100 * mean:.1f}" for mean in np.mean(own, axis=0))] for names, own in groups.items()
    ]
    return plain_table([*fields, *next(iter(outcomes.values())).__struct_fields__], rows)


def print_rates(every: Iterable[Scenario], trials: int, *groupings: list[str]) -> None:
    """Print the rates of these scenarios, in a table for each grouping, and the worst of each."""
    outcomes = {scenario: simulate(scenario, trials, seed) for seed, scenario in enumerate(every)}
    for fields in groupings:
        print(table(outcomes, fields), end="\n\n")
    for rate, worst in ("false_alarms", max), ("null_alarms", max), ("coverage", min), ("difference_coverage", min):
        values = {scenario: getattr(rates, rate) for scenario, rates in outcomes.items()}
        scenario = worst(values, key=values.__getitem__)
        print(f"Worst {rate}: {values[scenario]:.1%}, in {scenario}")


def print_rotation(trials: int) -> None:
    """Print the rates of every design, with the commonest metrics in rotation."""
    print_rates(scenarios(), trials, ["protocol", "seeds", "works"], ["metric"], ["accuracy"])


def print_metrics(trials: int) -> None:
    """Print the rates of each other metric, in the main designs."""
    for metric in (metric for metric in METRICS if metric not in IN_ROTATION):
        designs = product(MAIN_PROTOCOLS, WORKS[1:], SHAPES)
        every = (Scenario(protocol, 1, works, metric, *shape) for protocol, works, shape in designs)
        print_rates(every, trials, ["metric", "protocol"])


class EquivalenceRates(Struct, frozen=True):
    """The means over a scenario's trials, where the `margin` is the true gap between the first and third classifiers.

    false_no_worse, false_equivalence: How often the third is found no worse than the first, and equivalent to it.
    power: How often the two equal classifiers are found equivalent.
    """

    false_no_worse: float
    false_equivalence: float
    power: float
    margin: float


def equivalence_rates(pairs: Iterable[tuple[Lead, Lead]], margin: float) -> EquivalenceRates:
    """Return the rates, given each trial's lead over the weaker classifier, and its lead over the equal one."""
    p_values = np.array([[lead.one_sided_p_values(margin) for lead in pair] for pair in pairs])
    over_weak, over_equal = np.moveaxis(p_values <= ALPHA, 1, 0)
    return EquivalenceRates(over_weak[:, 1].mean(), over_weak.all(axis=1).mean(), over_equal.all(axis=1).mean(), margin)


def simulate_equivalence(scenario: Scenario, trials: int, seed: int = 0) -> EquivalenceRates:
    """Measure the rates of the two one-sided tests within a problem."""
    every = estimates(scenario, trials, seed, n_classifiers=3)
    score, _, weak_score = true_scores(every)
    pairs = ((paired_lead(first, weak), paired_lead(first, equal)) for first, equal, weak in every)
    return equivalence_rates(pairs, abs(score - weak_score))


class AcrossScenario(Struct, frozen=True):
    """So many families, whose differences have a standard deviation of 2 points and this `shape`."""

    shape: str
    families: int


def simulate_equivalence_across(scenario: AcrossScenario, trials: int, seed: int = 0) -> EquivalenceRates:
    """Measure the rates across problems, with a margin of 2 points. Skewed leads are now and then very large."""
    rng, size, margin = np.random.default_rng(seed), (trials, scenario.families), 0.02
    noise = margin * (rng.normal(size=size) if scenario.shape == "normal" else rng.exponential(size=size) - 1)
    zeros = np.zeros(scenario.families)
    return equivalence_rates(((mean_lead(margin + each, zeros), mean_lead(each, zeros)) for each in noise), margin)


def print_equivalence(trials: int) -> None:
    """Print the rates of the tests of equivalence. The metrics take turns, and where works are many each is a case."""
    designs, metrics = product(MAIN_PROTOCOLS, (False, True), (10, 200), SHAPES), cycle(METRICS)
    every = (Scenario(protocol, 1, works, next(metrics), *shape, twins) for protocol, twins, works, shape in designs)
    every = (replace(each, longest=1) if each.works > 10 else each for each in every)
    outcomes = {scenario: simulate_equivalence(scenario, trials, seed) for seed, scenario in enumerate(every)}
    print(table(outcomes, ["protocol", "twins", "works"]), end="\n\n")
    worst = max(outcomes, key=lambda scenario: outcomes[scenario].false_no_worse)
    print(f"Worst false_no_worse: {outcomes[worst].false_no_worse:.1%}, in {worst}", end="\n\n")
    across = [AcrossScenario(*each) for each in product(("normal", "skewed"), (5, 10, 20))]
    print(table({each: simulate_equivalence_across(each, 10 * trials) for each in across}, ["shape", "families"]))


class DomainScenario(Struct, frozen=True):
    """A problem with `works` works of each class in each domain. The `shape` gives the rest.

    Each domain adds effects of its own to every class's words, of the size `shift`. They are drawn once, since the
    tests speak of the domains at hand. Without them there is no loss.
    """

    domains: int
    works: int
    shift: float
    shape: Scenario


class DomainRates(Struct, frozen=True):
    """The means over the trials of a scenario with domains.

    losses_found, loss_coverage, loss: How often the loss's interval excludes 0, and holds the true loss, and its size.
    across_alarms, mixed_alarms: How often the two equal classifiers differ, under each protocol.
    """

    losses_found: float
    loss_coverage: float
    loss: float
    across_alarms: float
    mixed_alarms: float


def simulate_domains(scenario: DomainScenario, trials: int, seed: int = 0) -> DomainRates:
    """Measure the rates in one scenario, with the folds of the two real splitters."""
    shape = replace(scenario.shape, works=scenario.works * scenario.domains)
    simulator = Simulator(shape, seed)
    simulator.calibrate(None)
    labels, domain = simulator.labels, np.arange(len(simulator.labels)) % scenario.domains
    effects = scenario.shift * simulator.strength * simulator.rng.normal(size=(scenario.domains, shape.classes, WORDS))
    works = [Work(str(n), str(labels[n]), None, "").with_meta({DOMAIN: str(domain[n])}) for n in range(len(labels))]
    problem, groups = Problem(ProblemInfo(""), tuple(works)), WorkGroups(works, [])

    def folds_of(splitter: Splitter, seed: int) -> Ints:
        folds = {name: fold for fold, each in enumerate(splitter.split(problem, groups, seed)) for name in each.test}
        return np.array([folds[work.name] for work in works])

    def tested(sample: Sample, assignments: list[Ints]) -> list[Estimate]:
        runs = []
        for folds in (each[sample.work] for each in assignments):
            trains = (folds != np.arange(scenario.domains)[:, None]).astype(float)
            runs.append(simulator.predict(sample, simulator.centroids(sample, trains), folds)[:2])
        return [estimate(own, Scorer(shape.metric, shape.classes, None)) for own in zip(*runs, strict=True)]

    held_out, draws = folds_of(AcrossDomains(), 0), [folds_of(MixedDomains(), seed) for seed in range(20)]
    outcomes = []
    for trial in range(trials):
        sample = simulator.sample()
        sample = replace(sample, noise=sample.noise + effects[domain[sample.work], sample.labels])
        mixings = [draws[(trial + seed) % len(draws)] for seed in range(shape.seeds)]
        across, mixed = tested(sample, [held_out]), tested(sample, mixings)
        alarms = [paired_test(one, other, ALPHA).p <= ALPHA for one, other in (across, mixed)]
        for loss in (paired_test(*pair, ALPHA) for pair in zip(mixed, across, strict=True)):
            outcomes.append([loss.p <= ALPHA, loss.value, *loss.interval, *alarms])
    found, losses, low, high, across_alarms, mixed_alarms = np.array(outcomes).T
    covered = (low <= losses.mean()) & (losses.mean() <= high)
    return DomainRates(*(float(np.mean(each)) for each in (found, covered, losses, across_alarms, mixed_alarms)))


def domain_scenarios() -> Iterator[DomainScenario]:
    """Yield two and three domains, with and without effects of their own, in three sizes and three shapes."""
    for domains, (works, seeds), shift in product((2, 3), ((2, 1), (3, 3), (20, 1)), (0, 0.3)):
        for shape in (SHAPES[0], SHAPES[2], SHAPES[3]):
            yield DomainScenario(domains, works, shift, Scenario("k-fold", seeds, works, "balanced-accuracy", *shape))


def print_domains(trials: int) -> None:
    """Print the rates of the scenarios with domains, and the worst of each."""
    outcomes = {each: simulate_domains(each, trials, seed) for seed, each in enumerate(domain_scenarios())}
    print(table(outcomes, ["domains", "works", "shift"]), end="\n\n")
    every = outcomes.values()
    print(f"Worst false losses: {max(rates.losses_found for each, rates in outcomes.items() if not each.shift):.1%}")
    print(f"Worst loss_coverage: {min(rates.loss_coverage for rates in every):.1%}")
    print(f"Worst pair alarms: {max(max(rates.across_alarms, rates.mixed_alarms) for rates in every):.1%}")


if __name__ == "__main__":
    parts = {"rotation": print_rotation, "metrics": print_metrics, "equivalence": print_equivalence}
    parts["domains"] = print_domains
    n_trials = next((int(word) for word in sys.argv[1:] if word.isdigit()), TRIALS)
    for name in [word for word in sys.argv[1:] if not word.isdigit()] or parts:
        parts[name](n_trials)
