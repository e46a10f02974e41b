"""The fingerprint, by which stored results are matched to a problem's cases."""

import json
import shutil
from pathlib import Path

import pytest

from support.writing import save

AS_PUBLISHED = "pretext: {normalise: false, whole_works: true, keep_case: true, wrap: false}"


def fingerprint(cli, keys="", options=""):
    save("rows.csv", "text,label\n" + "".join(f"Text number {n} of the table,{'ab'[n % 2]}\n" for n in range(6)))
    save("p.yaml", "name: p\nsources: {rows: {path: rows.csv}}\nworks: [{from: rows, steps: [table]}]\n" + keys)
    shutil.rmtree("results", ignore_errors=True)
    assert cli(f"run -c markov -p p.yaml {options}").status == 0
    [path] = Path("results").glob("*/*.json")
    return json.loads(path.read_bytes())["fingerprint"]


@pytest.mark.parametrize(
    ("keys", "options", "expected"),
    [
        (
            "",
            "",
            "7cedd1238ccea1775815f1c439c76762dbb396039731cb009873660bf966b74c",
        ),
        (
            "",
            "--case-size 9 --join --keep-case --folds 2 --train-works 1",
            "b345f3bc2e456bc3af641218469dc4ea17a503efef048b2b6363c95e92760fec",
        ),
        (
            AS_PUBLISHED,
            "--protocol leave-one-out",
            "63f2fd5d2d960915cfc40ac266ea3c54232c5842cec011956060d24b71af69b4",
        ),
    ],
)
def test_the_fingerprint_is_that_of_earlier_releases(cli, keys, options, expected):
    assert fingerprint(cli, keys, options) == expected


def test_meta_enters_the_fingerprint_only_where_a_work_has_any(cli):
    empty, ode, tale = (
        fingerprint(cli, f"steps: [set: {{fields: {{genre: '{genre}'}}}}]\nmeta: genre")
        for genre in ("", "ode", "tale")
    )
    assert empty == fingerprint(cli)
    assert len({empty, ode, tale}) == 3
