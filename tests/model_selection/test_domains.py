"""Domains, and the two protocols that use them."""

import json
from collections import Counter

import pytest

import tbench
from support.domains import BOTH, frame_of, rows_of, spec_of, spy, table_of
from support.writing import save

UNEVEN = {"ax": 6, "ay": 12, "az": 3, "bx": 9, "by": 3, "bz": 6}
SMALL = {"ax": 3, "ay": 3, "bx": 3, "by": 3}


def exported(cli, arguments):
    outcome = cli(f"export {arguments} --with-labels")
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def both(cli, rows, seed=0):
    source = f"{table_of(rows)} --columns domain=genre --seed {seed}"
    return [exported(cli, f"{source} --protocol {protocol}") for protocol in BOTH]


def tally(cases, *fields):
    return Counter(tuple(case[field] for field in fields) for case in cases)


@pytest.mark.parametrize("seed", range(3))
def test_the_control_has_the_same_classes_in_each_fold_with_the_domains_spread(cli, seed):
    across, mixed = both(cli, rows_of(UNEVEN), seed)
    assert set(tally(across, "fold", "domain")) == {(0, "x"), (1, "y"), (2, "z")}
    assert tally(across, "work") == tally(mixed, "work")
    room = tally(across, "fold", "label")
    assert tally(mixed, "fold", "label") == room
    found, sizes = tally(mixed, "fold", "label", "domain"), tally(mixed, "label")
    for (fold, label), places in room.items():
        for domain in "xyz":
            assert abs(found[fold, label, domain] - places * UNEVEN[label + domain] / sizes[label,]) <= 1


def test_the_seed_matters_only_to_the_control(cli):
    draws = [both(cli, rows_of(SMALL), seed) for seed in (0, 1)]
    assert draws[0][0] == draws[1][0]
    assert draws[0][1] != draws[1][1]
    assert {size for _, mixed in draws for size in tally(mixed, "fold", "label", "domain").values()} == {1, 2}


def test_works_stay_whole_and_copies_stay_off_the_other_side(cli):
    rows = rows_of(UNEVEN)
    by_name = {row["work"]: row for row in rows}
    by_name["ax1"]["text"] = by_name["ay0"]["text"] = by_name["ax0"]["text"]
    rows += [row | {"text": row["text"][::-1]} for row in rows if row["label"] == "b"]
    across, mixed = both(cli, rows)
    assert tally(across, "fold", "label") == tally(mixed, "fold", "label")
    for cases in (across, mixed):
        assert {case["work"] for case in cases} == by_name.keys() - {"ay0"}
        for unit in ("work", "text"):
            assert len(tally(cases, unit, "fold")) == len(tally(cases, unit))


def test_a_class_with_one_domain_is_named_and_left_out_of_both(cli):
    rows = rows_of(SMALL | {"qx": 4})
    assert [tally(cases, "label") for cases in both(cli, rows)] == [{("a",): 6, ("b",): 6}] * 2
    assert "can't train on them: q." in cli("export t.csv --columns domain=genre --protocol mixed-domains").err


@pytest.mark.parametrize("protocol", BOTH)
@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (rows_of({"ax": 3, "bx": 3}), "only one domain"),
        (rows_of({"ax": 3, "by": 3}), "simply are its classes"),
        (rows_of({"ax": 3, "ay": 3, "by": 3}), "two classes need works in two domains"),
        ([*rows_of(SMALL), {"text": "Astray.", "label": "a", "genre": "", "work": "lost"}], "have none: lost"),
        ([*rows_of(SMALL), {"text": "Astray.", "label": "a", "genre": "y", "work": "ax0"}], "'ax0' is in two domains"),
        ([row | {"genre": ""} for row in rows_of(SMALL)], "--columns domain=COLUMN"),
    ],
    ids=["one", "classes", "one class", "none", "two", "no domains"],
)
def test_what_cannot_be_held_out_is_refused_and_other_protocols_go_on(cli, rows, reason, protocol):
    source = f"{table_of(rows)} --columns domain=genre"
    cli(f"run -c majority -p {source} --protocol {protocol}").refuses(reason)
    assert exported(cli, source)


def test_a_domain_is_the_same_in_any_case(cli):
    rows = rows_of(SMALL)
    rows[1]["genre"] = " X "
    assert both(cli, rows) == both(cli, rows_of(SMALL))


def test_domains_come_from_a_table_of_paths_and_from_a_field_of_a_spec(cli):
    rows = rows_of(SMALL, words=300)
    for row in rows:
        row["text"] = str(save(f"texts/{row['work']}.txt", row["text"]))
    listed = exported(cli, f"{table_of(rows)} --columns file=text,domain=genre --protocol across-domains")
    assert all(case["domain"] == case["work"][1] == "xy"[case["fold"]] for case in listed)
    step = "{table: 'text=text,label=label,work=work,domain=genre'}"
    works = f"works: [{{from: all, steps: [{step}]}}]"
    save("s.yaml", f"format: 2\nname: s\nsources: {{all: {{path: {table_of(rows_of(SMALL, 300))}}}}}\n{works}\n")
    assert tally(exported(cli, "s.yaml --protocol across-domains"), "domain", "fold").keys() == {("x", 0), ("y", 1)}


def test_other_protocols_ignore_domains(cli):
    rows = [{key: row[key] for key in ("text", "label", "genre")} for row in rows_of(SMALL)]
    plain, given = (exported(cli, f"{table_of(rows)} {option}") for option in ("", "--columns domain=genre"))
    assert [case | {"domain": row["genre"]} for case, row in zip(plain, rows, strict=True)] == given
    cli("run -c letters -p t.csv")
    cli("run -c naive-bayes -p t.csv --columns domain=genre")
    frame = frame_of(rows).rename(columns={"domain": "kind"})
    tbench.run("letters", {"f": frame})
    tbench.run("naive-bayes", {"f": frame}, columns={"domain": "kind"})
    assert tbench.report().to_dict()["covered"] == ["f", "t"]


def test_tuning_never_sees_the_domain_under_test():
    rows, calls = rows_of(SMALL), []
    genre = {row["text"]: row["genre"] for row in rows}
    tbench.run(spy(calls), {"f": frame_of(rows)}, protocol="across-domains", tune={"knob": [1, 2]}, debug=True)
    seen = [tuple("".join({genre[text] for text in side}) for side in call) for call in calls]
    assert seen == [("y", "y")] * 6 + [("x", "x")] * 6 + [("y", "x"), ("x", "y")]


def test_a_suite_can_ask_for_both_protocols(cli):
    table_of(rows_of(SMALL), "suite/t.csv")
    save("suite/suite.yaml", f"protocol: {BOTH}\n")
    command = "run -c majority --suite suite --columns domain=genre --format json"
    assert [trial["variant"] for trial in cli(command).json] == BOTH
    assert len(cli(f"{command} --protocol mixed-domains").json) == 1
    save("suite/suite.yaml", "protocol: across\n")
    cli(command).refuses("suite.yaml", "across-domains")


def test_every_command_shows_both_protocols_of_a_spec(cli):
    spec = spec_of(rows_of(SMALL))
    assert [trial["variant"] for trial in cli(f"run -c majority -p {spec} --format json").json] == BOTH
    cli(f"run -c majority -p {spec} --folds 2")
    shown = cli(f"show {spec} --format json").json
    assert (shown["protocol"], shown["domains"]) == (" and ".join(BOTH), {"x": 6, "y": 6})
    for protocol in BOTH:
        folds = [case["fold"] for case in exported(cli, f"{spec} --protocol {protocol}")]
        assert [case["folds"][protocol] for case in exported(cli, spec)] == folds
    missed = cli(f"errors -c majority -p {spec} --format json").json
    assert tally(missed, "protocol") == {(protocol,): 6 for protocol in BOTH}
    assert len(cli(f"errors -c majority -p {spec} --protocol mixed-domains --format json").json) == 6
    reported = cli(f"report -p {spec} --format json").json["problems"]
    assert [problem["name"] for problem in reported] == [f"p [{protocol}]" for protocol in BOTH]


@pytest.mark.parametrize(
    ("sizes", "is_found"),
    [
        ({"ax": 9, "ay": 1, "bx": 1, "by": 9}, True),
        ({"ax": 20, "ay": 2, "by": 3}, True),
        ({"ax": 6, "ay": 4, "bx": 4, "by": 6}, False),
        ({"ap": 1, "aq": 1, "ar": 1, "bx": 1, "by": 1, "bz": 1}, False),
    ],
    ids=["nine in ten", "a rare class", "six in ten", "a domain for each work"],
)
def test_audit_finds_a_domain_that_nearly_determines_the_class(cli, sizes, is_found):
    findings = cli(f"audit {table_of(rows_of(sizes))} --columns domain=genre --format json").json
    assert any(finding["kind"] == "domain" for finding in findings) == is_found


@pytest.mark.parametrize(("one", "other"), [("2019", "2019.0"), ("caf\u00e9", "cafe\u0301")])
def test_a_domain_with_two_spellings_is_held_out_as_one(cli, one, other):
    rows = rows_of(SMALL)
    for number, row in enumerate(rows):
        if row["genre"] == "x":
            row["genre"] = other if number % 2 else one
    across, _ = both(cli, rows)
    assert tally(across, "fold", "domain") == {(0, one): 6, (1, "y"): 6}
