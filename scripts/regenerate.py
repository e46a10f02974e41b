"""Renew the results that ship with the package, and write the leaderboards in reports/ from them."""

import argparse
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

import tbench
from tbench.data import catalogue
from tbench.data.catalogue import built_in_suites
from tbench.data.download import DownloadCache
from tbench.errors import NothingToHoldBackError
from tbench.model import ClassifierInfo, Setting
from tbench.model_selection.dataset import Dataset
from tbench.model_selection.prepare import prepare
from tbench.output import write_output
from tbench.plugins import registry
from tbench.plugins.fingerprints import identify
from tbench.results.record import Result, is_on_cases_of
from tbench.results.store import read_shipped, write_shipped
from tbench.terminal import no_notices

ROOT = Path(__file__).parent.parent
REPORTS = ROOT / "reports"
RESULTS = ROOT / "results" / "leaderboard"
METRICS = {
    "tbench96": "balanced-accuracy",
    "aaac": "balanced-accuracy",
    "authors": "balanced-accuracy",
    "nlp": "official",
    "transfer": "balanced-accuracy",
}
# The built-ins that need an extra are slow, and so are shipped only for some suites.
PRETRAINED = {"tbench96": ["embeddings"], "nlp": ["embeddings", "ensemble-embeddings"]}
# The strong baselines whose results on development data are shipped too, for `report --dev --baselines`.
DEV_BASELINES = {
    "tbench96": ["ensemble", "markov", "nbsvm", "svm", "svm-centred"],
    "nlp": ["ensemble", "markov", "nbsvm", "svm"],
}
# A score in an unseen domain answers another question, so `transfer` is not pooled with the others.
POOLED = ["tbench96", "aaac", "authors", "nlp"]
FOCUS = "ensemble"
_DIAGRAM = "critical-difference.svg"


def shipped_classifiers(suite: str) -> list[str]:
    """Return the names of the built-ins whose results are shipped for a suite."""
    names = ["all", *PRETRAINED.get(suite, [])]
    return sorted(reference.name for reference in registry.resolve_all(names))


def renew_shipped_results(jobs: int) -> None:
    """Run each trial whose shipped result is missing or out of date, and carry the other results over."""
    for suite in METRICS:
        classifiers = [identify(registry.resolve(name)).info for name in shipped_classifiers(suite)]
        for entry in catalogue.select([suite], []):
            settings = entry.settings(Setting())
            results = [result for setting in settings for result in renewed(entry, setting, classifiers, jobs)]
            write_shipped(entry.name, results)


def renew_dev_results(jobs: int) -> None:
    """Renew the shipped results on development data. A problem that has no test split to hold back has none."""
    for suite, names in DEV_BASELINES.items():
        classifiers = [identify(registry.resolve(name)).info for name in names]
        for entry in catalogue.select([suite], []):
            with suppress(NothingToHoldBackError):
                write_shipped(entry.name, renewed(entry, Setting(dev=True), classifiers, jobs), dev=True)


def renewed(entry: catalogue.Entry, setting: Setting, classifiers: list[ClassifierInfo], jobs: int) -> list[Result]:
    """Return each classifier's result on a problem under one of its settings, and run those that are not current."""
    results = still_current(entry, setting, classifiers)
    if missing := [each.name for each in classifiers if each.name not in results]:
        print(f"Running {', '.join(missing)} on {entry.name}.", file=sys.stderr)
        run = tbench.run(missing, entry.name, protocol=setting.protocol, dev=setting.dev, results=RESULTS, jobs=jobs)
        for outcome in run._outcomes:
            if (result := outcome.result) is None:
                sys.exit(f"{outcome.classifier.name} has no result on {entry.name}, so it is not written.")
            results[result.classifier.name] = result
    return [results[each.name] for each in classifiers]


def still_current(entry: catalogue.Entry, setting: Setting, classifiers: list[ClassifierInfo]) -> dict[str, Result]:
    """Return the shipped results that have today's cases and today's version of their built-in.

    They take today's descriptions of the problem and the classifier, which can change while the predictions don't.
    """
    with no_notices():
        dataset = Dataset(prepare(entry, DownloadCache(), setting), seed=0)
    works = [case.work for case in dataset.tested]
    folds = [fold for fold, cases in enumerate(dataset.tests) for _ in cases]
    sketch = dataset.design.problem.sketch
    current = {(each.name, each.version): each for each in classifiers}
    return {
        result.classifier.name: replace(result, problem=dataset.info, sketch=sketch, classifier=classifier)
        for result in read_shipped([entry.name], setting.dev)
        if (classifier := current.get((result.classifier.name, result.classifier.version)))
        and is_on_cases_of(result, dataset.design.fingerprint, works, folds)
    }


def write_leaderboard(folder: Path, suites: list[str], metric: str, title: str, overwrite: bool) -> None:
    """Write the comparison of the built-ins on these suites as Markdown, with its critical-difference diagram."""
    with tempfile.TemporaryDirectory() as scratch:
        comparison = tbench.report(
            suite=suites, results=scratch, baselines=True, metric=metric, focus=FOCUS, title=title
        )
        comparison.save(scratch)
        diagram = Path(scratch, _DIAGRAM).read_bytes()
    heading, verdict, tables = comparison.render("markdown").split("\n\n", 2)
    page = "\n\n".join([heading, verdict, f"![Mean ranks]({_DIAGRAM})", tables])
    write_output(folder, "leaderboard", {_DIAGRAM: diagram, "README.md": page.encode()}, overwrite=overwrite)


def write_replication(overwrite: bool) -> None:
    """Write the replication. Without spaCy this raises an error, since the report would lose its chain over tags."""
    identify(registry.resolve("markov:tokens=pos"))
    command = ["replicate", "--output", str(REPORTS), "--results", str(RESULTS.with_name("replication"))]
    command += ["--overwrite"] if overwrite else []
    subprocess.run([sys.executable, "-m", "tbench", *command], check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1, help="as for tbench run")
    parser.add_argument("--overwrite", action="store_true", help="replace reports that have been edited")
    arguments = parser.parse_args()
    renew_shipped_results(arguments.jobs)
    renew_dev_results(arguments.jobs)
    title = "The built-in classifiers on"
    write_leaderboard(REPORTS, POOLED, "balanced-accuracy", f"{title} every suite", arguments.overwrite)
    for name, metric in METRICS.items():
        suite = built_in_suites()[name]
        write_leaderboard(REPORTS / name, [name], metric, f"{title} {suite.title}", arguments.overwrite)
    write_replication(arguments.overwrite)
