"""Regenerate the results that ship with the package, and reports/. Only what has changed is run again."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

import tbench
from tbench.data.catalogue import built_in_suites, suite_with_role
from tbench.output import write_output
from tbench.results.record import Result, now
from tbench.results.store import ResultsFolder, read_shipped, write_shipped

ROOT = Path(__file__).parent.parent
REPORTS = ROOT / "reports"
RESULTS = ROOT / "results" / "leaderboard"
METRICS = {
    "tbench96": "balanced-accuracy",
    "aaac": "balanced-accuracy",
    "authors": "balanced-accuracy",
    "nlp": "official",
}
FOCUS = "ensemble"
_DIAGRAM = "critical-difference.svg"


def run_what_changed(jobs: int) -> None:
    """The shipped results serve as stored ones, so a trial whose key is unchanged is not run."""
    problems = [name for suite in METRICS for name in built_in_suites()[suite].problems]
    folder = ResultsFolder(RESULTS)
    stored = {result.key for result in folder.read_all()}
    for shipped in read_shipped(problems):
        if shipped.key and shipped.key not in stored:
            folder.save(replace(shipped, created=now()))
    runs = [
        tbench.run("all", suite=list(METRICS), results=RESULTS, jobs=jobs),
        tbench.run("embeddings", suite=suite_with_role("default").name, results=RESULTS, jobs=jobs),
    ]
    by_problem: dict[str, list[Result]] = {}
    for outcome in (outcome for results in runs for outcome in results._outcomes):
        if (result := outcome.result) is None:
            sys.exit(f"{outcome.classifier.name} has no result on {outcome.problem.name}, so nothing is written.")
        by_problem.setdefault(result.problem.name, []).append(result)
    for problem, results in by_problem.items():
        write_shipped(problem, sorted(results, key=lambda result: result.classifier.name))


def write_leaderboard(folder: Path, suites: list[str], metric: str, title: str, overwrite: bool) -> None:
    """The tables as Markdown, with the one diagram."""
    with tempfile.TemporaryDirectory() as scratch:
        comparison = tbench.report(
            suite=suites, results=scratch, baselines=True, metric=metric, focus=FOCUS, times=True, title=title
        )
        comparison.save(scratch)
        diagram = Path(scratch, _DIAGRAM).read_bytes()
    heading, verdict, tables = comparison.render("markdown").split("\n\n", 2)
    page = "\n\n".join([heading, verdict, f"![Mean ranks]({_DIAGRAM})", tables])
    write_output(folder, "leaderboard", {_DIAGRAM: diagram, "README.md": page.encode()}, overwrite=overwrite)


def write_replication(overwrite: bool) -> None:
    command = ["replicate", "--format", "markdown", "--results", str(RESULTS.with_name("replication"))]
    printed = subprocess.run([sys.executable, "-m", "tbench", *command], check=True, stdout=subprocess.PIPE).stdout
    write_output(REPORTS, "replication", {"replication.md": printed}, overwrite=overwrite)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1, help="as for tbench run")
    parser.add_argument("--overwrite", action="store_true", help="replace reports that have been edited")
    arguments = parser.parse_args()
    run_what_changed(arguments.jobs)
    title = "The built-in classifiers on"
    write_leaderboard(REPORTS, list(METRICS), "balanced-accuracy", f"{title} every suite", arguments.overwrite)
    for name, metric in METRICS.items():
        suite = built_in_suites()[name]
        write_leaderboard(REPORTS / name, [name], metric, f"{title} {suite.title}", arguments.overwrite)
    write_replication(arguments.overwrite)
