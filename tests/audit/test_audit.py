import textwrap
from pathlib import Path

import pytest

from support.writing import AUTHORS, CHINESE, CYRILLIC, LATIN, save, write, write_folder

TRAINED, TESTED = "train/Ashdown/0.txt", "test/Ashdown/4.txt"
CLASS = [f"{'train' if work < 4 else 'test'}/Ashdown/{work}.txt" for work in range(6)]


@pytest.fixture
def audit(cli):
    write_folder("corpus", AUTHORS, train=4, test=2)
    return lambda: [(each["kind"], sorted(each["works"])) for each in cli("audit corpus --format json").json]


def add(names, text):
    for name in names:
        save(Path("corpus", name), f"{Path('corpus', name).read_text()}\n{text}")


@pytest.mark.parametrize("split", [True, False])
@pytest.mark.parametrize("letters", [LATIN, CYRILLIC, CHINESE], ids=["latin", "cyrillic", "chinese"])
def test_a_clean_corpus_has_no_findings(cli, letters, split):
    write_folder("clean", AUTHORS, train=8, test=4, split=split, letters=letters, words=1500)
    assert cli("audit clean --format json").json == []


def test_a_duplicate(audit):
    save(f"corpus/{TESTED}", write("Ashdown", 0))
    assert audit() == [("duplicate", [TESTED, TRAINED])]


def test_a_duplicate_on_one_side_is_no_leak(audit):
    save("corpus/train/Ashdown/1.txt", write("Ashdown", 0))
    assert audit() == []


def test_an_excerpt_that_was_rewrapped_and_recased(audit):
    add([TESTED], textwrap.fill(" ".join(write("Ashdown", 0).split()[100:200]).upper(), 30))
    assert audit() == [("near-duplicate", [TESTED, TRAINED])]


def test_a_copy_with_words_changed(audit):
    words = write("Ashdown", 0).split()
    words[::25] = ["changed"] * len(words[::25])
    save(f"corpus/{TESTED}", " ".join(words))
    assert audit() == [("near-duplicate", [TESTED, TRAINED])]


@pytest.mark.parametrize(
    ("kind", "names", "text"),
    [
        ("boilerplate", [TRAINED], "This eBook comes from Project Gutenberg."),
        ("boilerplate", CLASS, "Set in type and sold at the sign of the three herons, by the old bridge."),
        ("class-name", CLASS, "Yours truly, Ashdown"),
        ("marker", CLASS, "<p>"),
        ("marker", CLASS, "§"),
    ],
)
def test_what_gives_a_class_away(audit, kind, names, text):
    add(names, text)
    assert audit() == [(kind, sorted(names))]


def test_a_class_that_rests_on_one_work(audit):
    save("corpus/train/Lone/only.txt", write("Lone"))
    assert audit() == [("single-work", ["train/Lone/only.txt"])]


@pytest.mark.parametrize("mark", ["<{}>", "[p. {}]", "&amp;", "PageV01P{}", "fù", "#fine", "{}"])
def test_a_marker_that_strays_into_other_classes_is_judged_by_its_rate(audit, mark):
    for name in CLASS:
        lines = Path("corpus", name).read_text().splitlines()
        save(Path("corpus", name), "\n".join(f"{line} {mark.format(number)}" for number, line in enumerate(lines[:-1])))
        add([name], lines[-1])
    add([f"train/{author}/{work}.txt" for author in AUTHORS[1:] for work in range(2)], mark.format(7))
    assert audit() == [("marker", sorted(CLASS))]


def test_a_marker_that_every_class_has_is_no_finding(audit):
    add([str(path.relative_to("corpus")) for path in Path("corpus").rglob("*.txt")], "<p> § &amp;")
    assert audit() == []


def test_an_opening_whose_numbers_vary(cli, audit):
    add([path.relative_to("corpus") for path in Path("corpus").rglob("*.txt")], "1850")
    for number, name in enumerate(CLASS):
        save(Path("corpus", name), f"Letter {number}\n{Path('corpus', name).read_text()}")
    [finding] = cli("audit corpus --format json").json
    assert 'opening such as "letter' in finding["message"]
    assert sorted(finding["works"]) == sorted(CLASS)


def test_an_ending_that_only_the_test_works_have(cli, audit):
    add([f"test/{author}/{work}.txt" for author in AUTHORS for work in (4, 5)], "Finis")
    [finding] = cli("audit corpus --format json").json
    assert 'ending such as "finis": in 100% of the test works' in finding["message"]


def test_hashtags_that_together_give_the_test_labels_away(cli):
    rows = ["text,label,split"]
    for number in range(400):
        label, split = ("wry", "plain")[number % 2], "train" if number < 240 else "test"
        is_tagged = split == "test" and (label == "wry" or number % 8 == 1)
        tag = ("#wink", "#Jest", "#hardly")[number % 3] if is_tagged else ""
        rows.append(f"{write(label, number, words=10).strip()} {tag},{label},{split}".replace("\n", " "))
    [finding] = cli("audit --format json", save("posts.csv", "\n".join(rows))).json
    for phrase in ("#wink", "#jest", "#hardly", "100% of the test works of wry and 25% of the others"):
        assert phrase in finding["message"]


@pytest.mark.parametrize("name", ["प्रेमचंद", "हिन्दी", "தமிழ்", "বাংলা"], ids=["nasal", "conjunct", "tamil", "bengali"])
def test_words_do_not_break_at_vowel_signs(cli, name):
    write_folder("indic", (name, "निराला"), split=False, letters="कतबनसमरलािीुेो")
    for path in Path("indic", name).iterdir():
        save(path, f"{path.read_text()} {name}।")
    [message] = [each["message"] for each in cli("audit indic --format json").json if each["kind"] == "class-name"]
    assert f'"{name}"' in message
