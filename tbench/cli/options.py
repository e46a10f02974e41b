"""Options and output that several commands share."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tbench.errors import TbenchError

if TYPE_CHECKING:
    from tbench.data.catalogue import Entry
    from tbench.model import ReadOptions, Setting

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
SEED = click.IntRange(0, 2**63 - 1)
_READING = ("encoding", "texts", "columns", "no_header", "skip_class")


class ListsCommand(click.Command):
    """Lets `-c a b` stand for `-c a -c b`. A positional argument must come before such a list."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lists = (option for option in self.params if option.multiple and not isinstance(option, _Single))
        takes_lists = {name for option in lists for name in option.opts}
        spelt_out: list[str] = []
        flag = None
        for argument in args:
            is_value = not argument.startswith("-") or (flag and argument[1:].isdigit())
            if not is_value:
                flag = argument if argument in takes_lists else None
            elif flag and spelt_out[-1] != flag:
                spelt_out.append(flag)
            spelt_out.append(argument)
        return super().parse_args(ctx, spelt_out)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def output_format(*others: str) -> Callable[[Command], Command]:
    choices = click.Choice(["table", "json", *others], case_sensitive=False)
    return click.option("--format", "output_format", type=choices, default="table", show_default=True)


def once(*names: str, **attributes: Any) -> Callable[[Command], Command]:
    """An option that refuses a second value, where click would keep the last in silence."""
    default = attributes.pop("default", None)

    def only(context: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(set(values)) > 1:
            raise click.BadParameter("this command takes only one.")
        return values[0] if values else default

    return click.option(*names, multiple=True, callback=only, cls=_Single, **attributes)


class _Single(click.Option):
    """Marks an option that is not a list, though click collects its values."""


problems = together(
    click.option(
        "-p", "--problem", "problems", multiple=True, metavar="PROBLEM...", help="A name, YAML spec, folder or table."
    ),
    click.option(
        "--suite", "suites", multiple=True, metavar="SUITE...", help="A built-in suite, or a folder of problems."
    ),
)
one_problem = once("-p", "--problem", required=True, help="A name, YAML spec, folder or table.")
results = click.option("--results", type=PATH, default="results", show_default=True, help="Where results are stored.")
overwrite = click.option(
    "--overwrite", is_flag=True, help="Replace files that would otherwise be kept, but never this command's input."
)
encoding = click.option("--encoding", help="The encoding of your files, if not UTF-8, UTF-16 or Windows-1252.")
reading = together(
    encoding,
    once("--columns", metavar="text=A,label=B", help="A table's columns, by name or from 1. Also work, split."),
    click.option("--no-header", is_flag=True, help="A table's first row is data."),
    click.option("--skip-class", multiple=True, metavar="NAME...", help="Leave these classes out."),
    click.option("--texts", type=PATH, help="Your own copy of the problem's texts."),
)
duplicates = once("--duplicates", metavar="RULE", help="drop, keep or refuse test texts that are in training.")
seed = once("--seed", type=SEED, default=0, help="Seeds folds and classifiers.")
timeout = click.option("--timeout", type=float, metavar="SECONDS", help="Fail a classifier that takes longer.")
execution = together(
    click.option("--jobs", type=int, default=1, show_default=True, help="Worker processes; 0 is one for each core."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    timeout,
    click.option("--debug", is_flag=True, help="Run in this process, and let a classifier's exception out."),
)
common_settings = together(
    click.option("--dev", is_flag=True, help="Score the dev split, or else folds of the training works."),
    click.option("--protocol", metavar="NAME", help="fixed, k-fold, leave-one-out or one-held-out, all by work."),
    once("--folds", type=int, help="The k of k-fold."),
    click.option("--keep-case", is_flag=True, default=None, help="Don't fold capitals to lower case."),
    click.option("--whole-works", is_flag=True, default=None, help="Take each work as one case."),
    click.option("--join/--no-join", default=None, help="Join a class's works before cutting them, or don't."),
    duplicates,
)
one_setting = together(
    once("--case-size", type=int, metavar="BYTES", help="The least size of a case (999 as standard)."),
    once("--train-works", type=int, metavar="N", help="Train on at most N works a class, drawn by seed."),
    common_settings,
)


def reading_of(given: dict[str, Any]) -> "ReadOptions":
    """What the `reading` options among a command's say."""
    from tbench.api import as_reading

    return as_reading(**{key: value for key, value in given.items() if key in _READING})


def entry_of(problem: str, given: dict[str, Any]) -> "Entry":
    from tbench.data import catalogue

    return catalogue.with_reading([catalogue.find(problem)], reading_of(given))[0]


def setting_of(given: dict[str, Any]) -> "Setting":
    """What the `one_setting` options among a command's say."""
    from tbench.model import Setting
    from tbench.model_selection.design import checked

    return checked(Setting(**{key: value for key, value in given.items() if key in Setting.__struct_fields__}))


def refuse_idle_overwrite(overwrite: bool, option: str, value: Path | None) -> None:
    if overwrite and value is None:
        raise TbenchError(f"--overwrite has no effect without {option}. Leave it out.")


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2, allow_nan=False))
