"""tbench list and tbench show

tbench fetch

tbench export

tbench audit

tbench new problem
"""

import json
import shlex
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tbench.cli import options
from tbench.errors import TbenchError, UnavailableError, counted, first_few, suggest
from tbench.output import write_new
from tbench.terminal import notify, one_line, plain_table, printable

if TYPE_CHECKING:
    from tbench.data.catalogue import Entry, Suite
    from tbench.model import Setting
    from tbench.plugins.registry import Reference


@click.command("list")
@click.argument("names", metavar="[SUITE]...", nargs=-1)
@click.option("--suite", "more_names", multiple=True, metavar="SUITE", help="The same as giving SUITE.")
@options.output_format()
def list_all(names: tuple[str, ...], more_names: tuple[str, ...], output_format: str) -> None:
    """List the suites and classifiers, or the problems of a suite.

    With no suite named, the JSON holds every problem.
    """
    from tbench.data.catalogue import built_in_suites, find_suite

    chosen = [find_suite(name) for name in dict.fromkeys(names + more_names)]
    suites = chosen or list(built_in_suites().values())
    outlines = [
        {"name": each.name, "problems": len(each.members()), "description": each.description} for each in suites
    ]
    if output_format == "json":
        problems = [problem for suite in suites for problem in _problems(suite)]
        options.print_json({"suites": outlines, "problems": problems, "classifiers": _classifiers()})
    elif chosen:
        click.echo("\n\n".join(_table("Problem", _problems(suite), without="suite") for suite in chosen))
    else:
        hint = "`tbench list SUITE` lists a suite's problems, and `tbench show NAME` describes a problem or classifier."
        click.echo("\n\n".join([_table("Suite", outlines), _table("Classifier", _classifiers()), hint]))


def _problems(suite: "Suite") -> list[dict[str, Any]]:
    from tbench.data.catalogue import entries_of

    fields = ("name", "suite", "kind", "fidelity", "family", "metric", "title")
    infos = (entry.info for entry in entries_of(suite))
    return [{field: getattr(info, field) for field in fields} for info in infos]


def _classifiers() -> list[dict[str, Any]]:
    from tbench.plugins import registry

    references = [registry.require_unique(claims) for claims in registry.registered().values()]
    return [{"name": each.name, "origin": each.origin, "description": _summary(each)} for each in references]


def _table(first: str, items: list[dict[str, Any]], without: str = "") -> str:
    """A column that would be empty is left out."""
    keys = [key for key in items[0] if key != without and any(item[key] for item in items)]
    rows = [[str(item[key] or "-") for key in keys] for item in items]
    return plain_table([first, *map(str.capitalize, keys[1:])], rows, len(keys))


def _summary(reference: "Reference") -> str:
    """Read from the source: listing runs no plugin's code, and importing every built-in takes seconds."""
    import ast
    from importlib.util import find_spec

    if not reference.built_in or not (module := find_spec(str(reference.module))):
        return ""
    statements = ast.parse(Path(str(module.origin)).read_bytes()).body
    [definition] = (each for each in statements if isinstance(each, ast.ClassDef) and each.name == reference.attribute)
    description = (ast.get_docstring(definition) or "").partition("\n")[0]
    return f"Dummy: {description}" if "dummy = True" in map(ast.unparse, definition.body) else description


@click.command(cls=options.ListsCommand)
@click.argument("name")
@options.duplicates
@options.reading
@options.output_format()
def show(name: str, output_format: str, **given: Any) -> None:
    """Show a problem's provenance and sizes, or a classifier's parameters."""
    from tbench.data import catalogue
    from tbench.data.catalogue import built_in_suites
    from tbench.plugins import registry

    plugins = registry.registered()
    is_plugin = registry.name_key(name.partition(":")[0]) in plugins or name.endswith(".py")
    if name.lower() in catalogue.built_in() or (Path(name).exists() and not is_plugin):
        facts = _problem_facts(options.entry_of(name, given), options.setting_of(given))
    elif is_plugin or ":" in name:
        if option := next((key for key, value in given.items() if value), None):
            raise TbenchError(f"--{option.replace('_', '-')} is for a problem's files. Leave it out.")
        facts = _classifier_facts(registry.resolve(name))
    elif name.lower() in built_in_suites():
        raise TbenchError(f"'{name}' is a suite. For its problems, use `tbench list {name.lower()}`.")
    else:
        known = [*(entry.name for entry in catalogue.built_in().values()), *plugins]
        raise TbenchError(f"Unknown problem or classifier '{name}'. {suggest(name, known)}")
    if output_format == "json":
        options.print_json(facts)
    else:
        click.echo(_as_text(facts))


def _problem_facts(entry: "Entry", setting: "Setting") -> dict[str, Any]:
    from msgspec import to_builtins

    from tbench.data.download import DownloadCache
    from tbench.model_selection.prepare import overview

    try:
        return overview(entry, DownloadCache(), setting)
    except UnavailableError as error:
        notify(f"The numbers of cases are not known: {error}")
        file = entry.spec_file()
        classes = [
            {"class": label, **works.model_dump(exclude_unset=True)} for label, works in file.spec.classes.items()
        ]
        stated = {"pretext": to_builtins(file.pretext), "totals": file.totals, "classes": classes}
        return {**to_builtins(entry.info), **stated}


def _classifier_facts(reference: "Reference") -> dict[str, Any]:
    from tbench.runner.calls import Failure
    from tbench.runner.executors import LocalExecutor

    with LocalExecutor() as local:
        identity = local.identify(reference)
    if isinstance(identity, Failure):
        raise UnavailableError(f"{reference.name} can't be loaded: {identity.reason}")
    info = identity.info
    return {
        "name": info.name,
        "origin": reference.origin,
        "dummy": info.dummy,
        "description": identity.docstring,
        "parameters": info.parameters,
        "citation": info.citation,
    }


def _as_text(facts: dict[str, Any]) -> str:
    lines = []
    for key, value in facts.items():
        if not value or key in ("classes", "suite_title"):
            continue
        if key == "published":
            value = _published(value)
        elif isinstance(value, dict):
            value = ", ".join(f"{name}={setting}" for name, setting in value.items())
        paragraphs = value if isinstance(value, list | tuple) else str(value).splitlines()
        width = 120 if key == "citation" else 84  # BibTeX has its own line breaks.
        wrapped = [line for paragraph in paragraphs for line in textwrap.wrap(printable(paragraph), width) or [""]]
        lines.append(f"{key.replace('_', ' ').capitalize():<15}" + f"\n{'':<15}".join(wrapped))
    if classes := facts.get("classes"):
        keys = list(dict.fromkeys(key for row in classes for key in row))
        header = [key.replace("_", " ").capitalize() for key in keys]
        lines += ["", plain_table(header, [[str(row.get(key, "-")) for key in keys] for row in classes])]
    return "\n".join(lines)


def _published(figures: list[dict[str, Any]]) -> list[str]:
    """A paragraph for each source and protocol."""
    scores: dict[tuple[str, str, str], list[str]] = {}
    for each in figures:
        group = each["source"], each["metric"], each["difference"]
        scores.setdefault(group, []).append(f"{each['system']} {100 * each['score']:g}%")
    return [
        f"{source}, by {metric}: {'; '.join(found)}. {difference}"
        for (source, metric, difference), found in scores.items()
    ]


@click.command(cls=options.ListsCommand)
@options.problems
@click.option("--from", "origin", type=options.PATH, help="Import from a folder or archive, instead of downloading.")
@click.option("--bundle", type=options.PATH, metavar="FILE", help="Pack the texts in a zip or tar archive.")
@options.overwrite
def fetch(
    problems: tuple[str, ...], suites: tuple[str, ...], origin: Path | None, bundle: Path | None, overwrite: bool
) -> int:
    """Download texts ahead of time, import them, or pack them for an offline machine.

    With no problem named, this downloads and packs Tbench96, and imports the texts of every built-in problem.
    """
    from tbench.data import bundles, catalogue
    from tbench.data.catalogue import suite_with_role
    from tbench.data.download import DownloadCache

    options.refuse_idle_overwrite(overwrite, "--bundle", bundle)
    named = catalogue.select(suites, problems)
    if own := [entry for entry in named if not entry.is_spec]:
        raise TbenchError(f"{own[0].path} holds its own texts, so there is nothing to fetch.")
    downloads, default = DownloadCache(), catalogue.entries_of(suite_with_role("default"))
    pins = {entry.name: entry.spec_file().pins for entry in named or default}
    wanted = [pin for each in pins.values() for pin in each]
    if bundle:
        inputs = [entry.path for entry in named or default if entry.path] + [downloads.path(pin) for pin in wanted]
        bundles.check_destination(bundle, wanted, inputs + (bundles.files_at(origin) if origin else []), overwrite)
    if origin:
        known = wanted if named else [pin for entry in catalogue.built_in().values() for pin in entry.spec_file().pins]
        notify(f"Imported {counted(bundles.import_files(origin, known, downloads), 'file')} from {origin}.")
    must_be_whole = bool(bundle or not origin)
    if must_be_whole:
        downloads.prefetch(wanted, first_few(list(suites + problems) or list(pins), 3))
    for name, each in pins.items() if must_be_whole else ():
        try:
            downloads.fetch(each, name)
            for pin in each:
                downloads.read(pin)
        except UnavailableError as error:
            notify(f"{name}: unavailable: {error}")
    lacking = {name: len(downloads.missing(each)) for name, each in pins.items()}
    rows = [
        [name, f"lacks {counted(number, 'file')}" if number else "ready" if pins[name] else "needs your own texts"]
        for name, number in lacking.items()
    ]
    click.echo(plain_table(["Problem", "Texts"], rows, left=2))
    if bundle and any(lacking.values()):
        raise UnavailableError(f"{bundle} was not written, because it would lack texts. Choose problems with -p.")
    if bundle:
        bundles.write_bundle(bundle, wanted, downloads)
        notify(f"Wrote {bundle}. On the other machine, run: tbench fetch --from {bundle.name}")
    return int(any(lacking.values()) and bool(must_be_whole or named))


@click.command(cls=options.ListsCommand)
@click.argument("problem")
@click.option("--works", is_flag=True, help="Print the works, before PRETEXT, instead of the cases.")
@options.seed
@options.one_setting
@options.reading
def export(problem: str, works: bool, seed: int, **given: Any) -> None:
    """Print a problem's cases as JSON Lines of text, label, split, work, id and fold.

    Under cross-validation each case is printed once, with the fold that tests it and no split.
    """
    from msgspec.structs import asdict

    from tbench.data import catalogue
    from tbench.data.download import DownloadCache
    from tbench.model import Setting
    from tbench.model_selection.dataset import Dataset, list_cases
    from tbench.model_selection.prepare import prepare

    entry, setting = options.entry_of(problem, given), options.setting_of(given)
    if not works:
        dataset = Dataset(prepare(entry, DownloadCache(), setting), seed)
        if setting.train_works and len(dataset.folds) > 1:
            raise TbenchError("With several folds, each draws its own --train-works, which one list can't show.")
        records = (asdict(case) for case in list_cases(dataset))
    elif seed or setting != Setting():
        raise TbenchError("--works prints the works before they are split or cut, so it takes no such settings.")
    else:
        whole = catalogue.read(entry, DownloadCache()).works
        records = (
            {"text": work.text, "label": work.label, "split": work.split, "work": work.name, **work.meta}
            for work in whole
        )
    for record in records:
        print(json.dumps(record))


SHOWN_OF_A_KIND = 10


@click.command(cls=options.ListsCommand)
@click.argument("problem")
@options.reading
@options.output_format()
def audit(problem: str, output_format: str, **given: Any) -> None:
    """Look for what would make a problem's scores a lie."""
    from msgspec import to_builtins

    from tbench.audit import find_leaks
    from tbench.data import catalogue
    from tbench.data.download import DownloadCache

    entry = options.entry_of(problem, given)
    findings = find_leaks(catalogue.read(entry, DownloadCache()))
    if output_format == "json":
        options.print_json(to_builtins(findings))
        return
    for kind in dict.fromkeys(finding.kind for finding in findings):
        messages = [finding.message for finding in findings if finding.kind == kind]
        if len(messages) > SHOWN_OF_A_KIND:
            messages[SHOWN_OF_A_KIND:] = [f"{len(messages) - SHOWN_OF_A_KIND:,} more, which --format json lists."]
        for message in messages:
            click.echo(textwrap.fill(one_line(f"{kind}: {message}"), 100, subsequent_indent="    "))
    click.echo(f"{one_line(entry.name)}: {counted(len(findings), 'finding')}.")


@click.command(cls=options.ListsCommand)
@click.argument("source", metavar="PATH", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--output", type=options.PATH, metavar="FILE", help="Where to write the spec.  [default: PATH's name.yaml]"
)
@options.reading
@options.duplicates
def problem(source: Path, output: Path | None, duplicates: str | None, texts: Path | None, **given: Any) -> None:
    """Write a YAML spec for a folder or table of texts."""
    from tbench.api import as_reading
    from tbench.data.catalogue import is_spec, name_of
    from tbench.data.specs.spec import draft_spec

    if texts:
        raise TbenchError("--texts replaces the texts of a spec. Give your own as PATH.")
    if is_spec(source):
        raise TbenchError(f"{source} is a spec already. Give a folder or a table.")
    name = name_of(source)
    path = output or Path(f"{name}.yaml")
    if not is_spec(path):
        raise TbenchError(f"{path}: a spec's name must end in .yaml.")
    rule = options.setting_of({"duplicates": duplicates}).duplicates
    write_new(path, draft_spec(source, name, path.parent, as_reading(**given), rule))
    click.echo(f"Wrote {path}. Try:\n  tbench audit {shlex.quote(str(path))}")
    click.echo(f"  tbench run -c markov-smoothed -p {shlex.quote(str(path))}")
