"""What the commands share: click's form of the table of options, a few other options, and JSON output."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from msgspec import to_builtins
from msgspec.structs import replace

from tbench import options
from tbench.cli.help import CommandWithExamples
from tbench.errors import TbenchError
from tbench.options import Option

if TYPE_CHECKING:
    from tbench.data.catalogue import Entry
    from tbench.model import Setting

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
_CLICK_TYPES = {options.INTEGER: click.INT, options.NUMBER: click.FLOAT, options.PATH: PATH}
_HEADINGS = (
    (options.SETTINGS, "How texts are split into training and test, and cut into cases"),
    (options.READING, "How your own files are read (tbench asks for these when it needs them)"),
    (options.EXECUTION, "How the work is carried out (none of these changes a score)"),
    (options.SELECTION, "Which stored results to take"),
    (options.SCORES, "Scores from a file, in place of stored results"),
    (options.DISPLAY, "What the report shows"),
)


class ListsCommand(CommandWithExamples):
    """A command for which `-c a b` stands for `-c a -c b`. A positional argument must come before such a list."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        list_flags = {flag for option in self.params if _takes_a_list(option) for flag in option.opts}
        spelt_out: list[str] = []
        flag = None
        for argument in args:
            is_value = not argument.startswith("-") or (flag and argument[1:].isdigit())
            if not is_value:
                flag = argument if argument in list_flags else None
            elif flag and spelt_out[-1] != flag:
                spelt_out.append(flag)
            spelt_out.append(argument)
        return super().parse_args(ctx, spelt_out)


def _takes_a_list(parameter: click.Parameter) -> bool:
    return parameter.option.several if isinstance(parameter, _TableOption) else parameter.multiple


class _TableOption(click.Option):
    """Click's form of an `Option`. The command receives the checked value, or else the default."""

    def __init__(self, flags: Iterable[str], option: Option, heading: str | None, **attributes: Any) -> None:
        self.option, self.heading = option, heading
        if option.kind is options.FLAG:
            attributes |= {"is_flag": True, "default": option.default}
        else:  # Every value is collected, because click would keep the last of two in silence.
            metavar = f"{option.metavar}..." if option.several else option.metavar
            attributes |= {"multiple": True, "metavar": metavar, "type": _CLICK_TYPES.get(option.kind)}
        super().__init__(list(flags), callback=lambda context, parameter, given: self._check(given), **attributes)

    def _check(self, given: Any) -> Any:
        option = self.option
        if option.kind is not options.FLAG and not option.several:
            # How trials are carried out changes no result, so there the last value may win.
            if len(set(given)) > 1 and option not in options.EXECUTION:
                raise click.BadParameter("this command takes only one.")
            given = given[-1] if given else option.default
        return option.check(given, called=option.flag)

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        option = self.option
        self.help = option.describe()  # Only now, since listing the choices may import NumPy.
        if option.kind is not options.FLAG and option.default is not None:
            self.help += f"  [default: {option.default}]"
        return super().get_help_record(ctx)


def add(
    option: Option, *short_flags: str, heading: str | None = None, **attributes: bool
) -> Callable[[Command], Command]:
    """Return the decorator that gives a command this option, which may be `required` or `hidden`."""
    flag = f"{option.flag}/{option.opposite}" if option.opposite else option.flag
    return click.option(*short_flags, flag, cls=_TableOption, option=option, heading=heading, **attributes)


def add_all(group: Iterable[Option], *names: str, **changes: Any) -> Callable[[Command], Command]:
    """Return the decorator that gives a command a group's options, or those named, with any changes to their fields."""
    chosen = [replace(option, **changes) for option in group if not names or option.name in names]
    heading = next((heading for each, heading in _HEADINGS if each is group), None)

    def decorate(command: Command) -> Command:
        for option in reversed(chosen):
            command = add(option, heading=heading)(command)
        return command

    return decorate


def output_format(*others: str) -> Callable[[Command], Command]:
    """Return the decorator for --format, which offers a table, JSON and these others."""
    choices = click.Choice(["table", "json", *others], case_sensitive=False)
    return click.option(
        "--format", "output_format", type=choices, default="table", show_default=True, help="What to print."
    )


def classifiers(help: str, metavar: str = "CLASSIFIER...", required: bool = False) -> Callable[[Command], Command]:
    """Return the decorator for -c, which takes a list."""
    return click.option(
        "-c", "--classifier", "classifiers", multiple=True, required=required, metavar=metavar, help=help
    )


_PROBLEM_HELP = "A built-in problem's name, or the path of your own folder, table or YAML spec."
problems = click.option("-p", "--problem", "problems", multiple=True, metavar="PROBLEM...", help=_PROBLEM_HELP)
one_problem = add(Option("problem", options.NAME, _PROBLEM_HELP, "PROBLEM"), "-p", required=True)
one_seed = add_all(options.TRIALS, "seed", several=False)
one_setting = add_all(options.SETTINGS, several=False)
duplicates = add_all(options.SETTINGS, "duplicates")
reading = add_all(options.READING)
results = add_all(options.EXECUTION, "results", help="The one folder in which results are stored.")
workers = add_all(options.EXECUTION, "jobs", "scheduler", "timeout", "debug")
overwrite = add(options.OVERWRITE)


def find_problem(name: str, given: dict[str, Any]) -> "Entry":
    """Return the problem with this name or path, to be read as the command's reading options say."""
    from tbench.data import catalogue

    return catalogue.with_reading([catalogue.find(name)], options.make_read_options(given))[0]


def make_setting(given: dict[str, Any]) -> "Setting":
    """Return the setting of a command that takes one value for each option."""
    [setting] = options.make_settings(given)
    return setting


def refuse_idle_overwrite(overwrite: bool, option: str, path: Path | None) -> None:
    """Raise an error if --overwrite is given without the option that names what to write."""
    if overwrite and path is None:
        raise TbenchError(f"--overwrite has no effect without {option}. Leave it out.")


def print_json(data: object) -> None:
    """Print plain data, or msgspec's Structs, as JSON."""
    click.echo(json.dumps(data, indent=2, allow_nan=False, default=to_builtins))
