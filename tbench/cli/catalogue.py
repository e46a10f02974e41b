"""The commands that describe, check and start problems and classifiers: list, show, check, audit and new."""

import textwrap
from pathlib import Path
from typing import Any

import click

from tbench import options, shell
from tbench.cli import shared
from tbench.cli.help import CommandWithExamples
from tbench.errors import TbenchError, counted
from tbench.terminal import one_line, plain_table, printable

_FINDINGS_OF_A_KIND = 10


@click.command(
    "list",
    cls=CommandWithExamples,
    examples={"List the suites and the classifiers": "", "List the problems in a folder of your own": "corpora"},
)
@click.argument("names", metavar="[SUITE]...", nargs=-1)
@click.option("--suite", "more_names", multiple=True, metavar="SUITE", help="The same as giving SUITE.")
@shared.output_format()
def list_(names: tuple[str, ...], more_names: tuple[str, ...], output_format: str) -> None:
    """List the suites and classifiers, or the problems of a suite.

    With no suite named, the JSON holds every problem.
    """
    from tbench.data.catalogue import built_in_suites, find_suite
    from tbench.describe import list_classifiers, list_problems, list_suites

    named = [find_suite(name) for name in dict.fromkeys(names + more_names)]
    suites = named or list(built_in_suites().values())
    if output_format == "json":
        problems = [problem for suite in suites for problem in list_problems(suite)]
        shared.print_json({"suites": list_suites(suites), "problems": problems, "classifiers": list_classifiers()})
    elif named:
        click.echo("\n\n".join(_as_table("Problem", list_problems(suite)) for suite in named))
    else:
        click.echo(_as_table("Suite", list_suites(suites)) + "\n")
        click.echo(_as_table("Classifier", list_classifiers()) + "\n")
        click.echo(
            "`tbench list SUITE` lists a suite's problems, and `tbench show NAME` describes a problem or classifier."
        )


def _as_table(first_heading: str, items: list[dict[str, Any]]) -> str:
    """Return a table with a row for each item. Empty columns are left out, and so is the suite, which all share."""
    keys = [key for key in items[0] if key != "suite" and any(item[key] for item in items)]
    rows = [[str(item[key] or "-") for key in keys] for item in items]
    return plain_table([first_heading, *map(str.capitalize, keys[1:])], rows, left=len(keys))


@click.command(
    cls=shared.ListsCommand,
    examples={"See a classifier's parameters": "cosine-delta", "See how tbench reads your folder": "novels"},
)
@click.argument("name")
@shared.duplicates
@shared.reading
@shared.output_format()
def show(name: str, output_format: str, **given: Any) -> None:
    """Describe a problem, with its source and its classes, or a classifier, with its parameters."""
    from tbench.describe import describe_classifier, describe_problem, names_a_problem

    if names_a_problem(name):
        facts = describe_problem(shared.find_problem(name, given), shared.make_setting(given))
    elif idle := [keyword for keyword, value in given.items() if value]:
        raise TbenchError(f"{options.flag_of(idle[0])} is for a problem's files. Leave it out.")
    else:
        facts = describe_classifier(name)
    if output_format == "json":
        shared.print_json(facts)
    else:
        click.echo(_as_text(facts))


def _as_text(facts: dict[str, Any]) -> str:
    """Return each fact beside its heading, and then the table of a problem's classes."""
    lines = []
    for key, value in facts.items():
        if key == "task":
            value = _task_paragraphs(value)
        if not value or key in ("classes", "suite_title"):
            continue
        if key == "published":
            value = _published_paragraphs(value)
        elif isinstance(value, dict):
            value = ", ".join(f"{name}={each}" for name, each in value.items())
        paragraphs = value if isinstance(value, list | tuple) else str(value).splitlines()
        width = 120 if key == "citation" else 84  # BibTeX has its own line breaks.
        wrapped = [line for paragraph in paragraphs for line in textwrap.wrap(printable(paragraph), width) or [""]]
        lines.append(f"{_heading(key):<15}" + f"\n{'':<15}".join(wrapped))
    if classes := facts.get("classes"):
        keys = list(dict.fromkeys(key for row in classes for key in row))
        rows = [[str(row.get(key, "-")) for key in keys] for row in classes]
        lines += ["", plain_table(list(map(_heading, keys)), rows)]
    return "\n".join(lines)


def _heading(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _task_paragraphs(task: dict[str, Any]) -> list[str]:
    """Return the task's sentence, if it has one, and a paragraph for each class that it describes."""
    described = [f"{label}: {text}" for label, text in task["classes"].items()]
    return [task["description"], *described] if task["description"] else described


def _published_paragraphs(figures: list[dict[str, Any]]) -> list[str]:
    """Return a paragraph for each source, metric and protocol, which lists its scores."""
    scores: dict[tuple[str, str, str], list[str]] = {}
    for figure in figures:
        group = figure["source"], figure["metric"], figure["difference"]
        scores.setdefault(group, []).append(f"{figure['system']} {100 * figure['score']:g}%")
    return [
        f"{source}, by {metric}: {'; '.join(listed)}. {difference}"
        for (source, metric, difference), listed in scores.items()
    ]


@click.command(cls=CommandWithExamples, examples={"Check your classifier before you run it": "mine.py"})
@click.argument("classifier")
@shared.add_all(options.EXECUTION, "timeout")
@shared.output_format()
def check(classifier: str, output_format: str, **given: Any) -> int:
    """Fit a classifier on generated texts, and look for faults that would spoil its scores."""
    from tbench.describe import run_checks

    results = run_checks(classifier, options.make_run_options(given))
    if output_format == "json":
        shared.print_json(results)
    else:
        for result in results:
            click.echo(f"FAIL  {result.check}: {one_line(result.fault)}" if result.fault else f"ok    {result.check}")
    return int(any(result.fault for result in results))


@click.command(cls=shared.ListsCommand, examples={"Look for copies, and for marks that give a class away": "novels"})
@click.argument("problem")
@shared.reading
@shared.output_format()
def audit(problem: str, output_format: str, **given: Any) -> None:
    """Look for leaks and other faults that would make a problem's scores misleading."""
    from tbench.audit import find_leaks
    from tbench.data import catalogue
    from tbench.data.download import DownloadCache

    entry = shared.find_problem(problem, given)
    findings = find_leaks(catalogue.read(entry, DownloadCache()))
    if output_format == "json":
        shared.print_json(findings)
        return
    for kind in dict.fromkeys(finding.kind for finding in findings):
        messages = [finding.message for finding in findings if finding.kind == kind]
        if (more := len(messages) - _FINDINGS_OF_A_KIND) > 0:
            messages[_FINDINGS_OF_A_KIND:] = [f"{more:,} more, which --format json lists."]
        for message in messages:
            click.echo(textwrap.fill(one_line(f"{kind}: {message}"), 100, subsequent_indent="    "))
    click.echo(f"{one_line(entry.name)}: {counted(len(findings), 'finding')}.")


@click.group()
def new() -> None:
    """Write a working classifier or problem to start from."""


@new.command(
    "classifier",
    cls=CommandWithExamples,
    examples={"Start a classifier in Python": "mine", "Start one that prompts a language model": "mine --llm"},
)
@click.argument("name")
@click.option(
    "--language",
    type=click.Choice(["python", "r"], case_sensitive=False),
    default="python",
    show_default=True,
    help="For R, write a script that the command classifier runs.",
)
@click.option("--llm", "is_llm", is_flag=True, help="Write a classifier that prompts a language model of your own.")
def new_classifier(name: str, language: str, is_llm: bool) -> None:
    """Write a working classifier to ./classifiers/NAME.py or NAME.R, for you to edit."""
    from tbench.templates import write_classifier

    path, argument = write_classifier(name, language, is_llm)
    sample = " --test-works 5" if is_llm else ""
    click.echo(f"Wrote {path}. Try:\n  tbench check {argument}\n  tbench run -c {argument} --dev{sample}")


@new.command(
    "problem",
    cls=shared.ListsCommand,
    examples={"Record how a table is to be read": "reviews.csv --columns text=review,label=stars"},
)
@click.argument("source", metavar="PATH", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--output", type=shared.PATH, metavar="FILE", help="Where to write the spec.  [default: PATH's name.yaml]"
)
@shared.reading
@shared.duplicates
def new_problem(source: Path, output: Path | None, **given: Any) -> None:
    """Write a YAML spec for a folder or table of texts."""
    from tbench.templates import write_spec

    path = write_spec(source, output, options.make_read_options(given), given["duplicates"])
    argument = shell.quote(path)
    click.echo(f"Wrote {path}. Try:\n  tbench audit {argument}\n  tbench run -c markov-smoothed -p {argument}")
