"""A quick run of scripts/simulate.py. Power is checked too, so that a test can't pass by never rejecting."""

import runpy

import pytest

from support import ROOT

script = runpy.run_path(ROOT / "scripts/simulate.py")
Scenario, simulate = script["Scenario"], script["simulate"]


@pytest.mark.parametrize(
    ("scenario", "least_power", "widest"),
    [
        (Scenario("fixed", 1, 10, "weighted-f1", 0.99), 0.8, 0.18),
        (Scenario("k-fold", 1, 3, "balanced-accuracy", 0.8, classes=8), 0.8, 0.45),
        (Scenario("k-fold", 2, 30, "accuracy", 0.8), 0.6, 0.2),
        (Scenario("leave-one-out", 1, 10, "macro-f1", 0.9), 0.35, 0.3),
    ],
    ids=["fixed", "three works a class", "seeds", "leave-one-out"],
)
def test_error_rates_hold_with_power(scenario, least_power, widest):
    rates = simulate(scenario, trials=200)
    assert max(rates.false_alarms, rates.null_alarms) <= 0.065
    assert min(rates.coverage, rates.difference_coverage) >= 0.92
    assert min(rates.power, rates.null_power) >= least_power
    assert rates.width <= widest


def test_they_would_not_hold_without_the_factor_for_shared_training(monkeypatch):
    scenario = Scenario("leave-one-out", 1, 10, "accuracy", 0.6)
    corrected = simulate(scenario, trials=200)
    monkeypatch.setattr("tbench.stats.intervals.variance_inflation", lambda folds: 1.0)
    plain = simulate(scenario, trials=200)
    assert max(corrected.false_alarms, corrected.null_alarms) <= 0.065
    assert min(plain.false_alarms, plain.null_alarms) > 0.08
    assert plain.coverage < 0.92 <= corrected.coverage


@pytest.mark.parametrize("domains", [2, 3])
def test_a_loss_is_found_only_where_the_domains_differ(domains):
    shape = Scenario("k-fold", 1, 10, "balanced-accuracy", 0.8, classes=4, longest=4)
    alike, unlike = (
        script["simulate_domains"](script["DomainScenario"](domains, 10, shift, shape), trials=60) for shift in (0, 0.5)
    )
    assert max(alike.losses_found, alike.across_alarms, alike.mixed_alarms, unlike.across_alarms) <= 0.07
    assert unlike.losses_found >= 0.6
    assert unlike.loss_coverage >= 0.92


@pytest.mark.parametrize("metric", ["precision", "mcc", "roc-auc"])
def test_the_other_metrics_keep_their_error_rates(metric):
    rates = simulate(Scenario("fixed", 1, 10, metric, 0.9, longest=4), trials=100)
    assert max(rates.false_alarms, rates.null_alarms) <= 0.08
    assert min(rates.coverage, rates.difference_coverage) >= 0.9
    assert rates.null_power >= 0.8


def test_classifiers_that_seldom_disagree_are_not_called_equivalent_at_the_margin():
    rates = script["simulate_equivalence"](Scenario("fixed", 1, 200, "accuracy", 0.9, longest=1, twins=True), 200)
    assert rates.false_no_worse <= 0.065
    assert rates.power >= 0.3
