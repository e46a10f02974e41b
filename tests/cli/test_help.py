"""What --help shows: every command under a heading, options in groups, and examples that the command accepts."""

import re
import shlex

import pytest

from support.writing import save
from tbench.cli.app import tbench

COMMANDS = {name: each for name, each in tbench.commands.items() if name != "new"}
COMMANDS |= {f"new {name}": each for name, each in tbench.commands["new"].commands.items()}


def test_no_commands_description_is_cut_short(cli):
    listed = cli("--help").out.partition("Options:")[2]
    assert "..." not in listed
    assert set(tbench.commands) <= set(re.findall(r"^  (\w+) ", listed, re.MULTILINE))


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_shows_examples_that_it_accepts(cli, name):
    save("reviews.csv", "")
    examples = re.findall(rf"^    tbench {name}(.*)$", cli(f"{name} --help").out, re.MULTILINE)
    assert examples
    for arguments in examples:
        COMMANDS[name].make_context(name, shlex.split(arguments))


@pytest.mark.parametrize("name", COMMANDS)
def test_no_list_of_options_is_long_or_repeats_one(cli, name):
    shown = cli(f"{name} --help").out.partition("Options:")[2]
    lists = [re.findall(r"^  (-[\w-]+)", section, re.MULTILINE) for section in shown.split("\n\n")]
    flags = [flag for each in lists for flag in each]
    assert len(flags) == len(set(flags))
    assert 0 < max(map(len, lists)) <= 16
