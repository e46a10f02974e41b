"""The layout of --help: commands and options under headings, and examples."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

_UNGROUPED = "Options"
_MOST_OPTIONS_IN_ONE_LIST = 12
_FEWEST_OPTIONS_UNDER_A_HEADING = 2


class CommandWithExamples(click.Command):
    """A command whose help shows `examples`, and puts each option under its `heading` if there are many.

    An example is a sentence that says what it does, with the arguments that follow the command's name.
    """

    def __init__(self, *arguments: Any, examples: Mapping[str, str], **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.examples = examples

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for number, (purpose, arguments) in enumerate(self.examples.items()):
                if number:
                    formatter.write_paragraph()
                formatter.write_text(f"{purpose}:")
                formatter.write(f"    {ctx.command_path} {arguments}".rstrip() + "\n")  # A command is never wrapped.
        shown = [(option, row) for option in self.get_params(ctx) if (row := option.get_help_record(ctx))]
        headings = [getattr(option, "heading", None) for option, _ in shown]
        sections: dict[str, list[tuple[str, str]]] = {_UNGROUPED: []}
        for heading, (_, row) in zip(headings, shown, strict=True):
            is_grouped = (
                len(shown) > _MOST_OPTIONS_IN_ONE_LIST and headings.count(heading) >= _FEWEST_OPTIONS_UNDER_A_HEADING
            )
            sections.setdefault(heading if heading and is_grouped else _UNGROUPED, []).append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


class GroupWithHeadings(click.Group):
    """A group whose help lists its commands under headings, each with the whole of its first sentence."""

    def __init__(self, *arguments: Any, sections: Mapping[str, Sequence[click.Command]], **keywords: Any) -> None:
        keywords["commands"] = [command for commands in sections.values() for command in commands]
        super().__init__(*arguments, **keywords)
        self.sections = sections

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, commands in self.sections.items():
            with formatter.section(heading):
                formatter.write_dl([(str(each.name).ljust(width), each.get_short_help_str(200)) for each in commands])
