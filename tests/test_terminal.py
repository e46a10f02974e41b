import sys

import pytest

from support.commands import in_new_process
from support.plugins import plugin
from tbench.terminal import plain_table


def test_a_table_lines_up_in_any_script():
    assert plain_table(["Name", "N"], [["語言語言", "1"], None, ["a\nb", "1000"]]).splitlines() == [
        "Name         N",
        "--------  ----",
        "語言語言     1",
        "--------  ----",
        "a b       1000",
    ]


def test_cells_of_other_scripts_keep_their_places():
    assert plain_table(["é", "語"], [["e\u0301", "\ue000"], ["a", "ж"]]).splitlines() == [
        "é      語",
        "---  ----",
        "e\u0301       \ue000",
        "a       ж",
    ]


def test_a_tables_cells_stay_text():
    cells = ["007", "1e5", "1.50", "True", "nan"]
    rows = [[cell, cell] for cell in [*cells, "\x01", "\x1b[31m"]]
    assert plain_table(["A", "B"], rows).split()[4::2] == [*cells, r"\x01", r"\x1b[31m"]


def test_a_table_may_have_short_rows_or_none():
    assert plain_table(["A", "B"], [["a"]]).splitlines() == ["A      B", "---  ---", "a"]
    assert plain_table(["A", "B"], []).split() == ["A", "B", "---", "---"]


@pytest.mark.parametrize(
    ("configuration", "notices"),
    [
        ("", ["Note"]),
        ("logging.basicConfig(format='%(name)s:%(message)s')", ["tbench:Note"]),
        ("logging.getLogger('tbench').setLevel(logging.ERROR)", []),
    ],
)
def test_a_python_caller_decides_where_notices_go(monkeypatch, configuration, notices):
    monkeypatch.setenv("MY_API_KEY", "hush-hush-hush")
    script = f"import logging\nfrom tbench.terminal import notify\n{configuration}\nnotify('Note 5%s hush-hush-hush')"
    lines = in_new_process("-c", script, command=[sys.executable]).err.splitlines()
    assert [line.partition(" 5%s <hidden-")[0] for line in lines] == notices


def test_a_plugins_logging_does_not_change_the_commands_notices(essays):
    path = plugin(predict="return [None] * len(texts)", before="import logging; logging.basicConfig(level='ERROR')")
    notices = in_new_process("run", "-c", path, "-p", essays, "--debug").err
    assert notices.count("no answer for 8 cases") == 1 and "WARNING" not in notices
