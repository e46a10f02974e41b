"""Changes of hand along a text."""

import pytest

from support.writing import AUTHORS, CHINESE, LATIN, save, write, write_folder
from tbench.classifiers.shared.words import split_words

ATTRIBUTE = "attribute --known known -c naive-bayes --closed --format json"


def splice(*authors, letters=LATIN):
    parts = [write(author, "new", 2000, letters) for author in authors]
    return save("spliced.txt", "".join(parts)), len(parts[0].encode())


@pytest.mark.parametrize("letters", [LATIN, CHINESE], ids=["latin", "chinese"])
@pytest.mark.parametrize("options", ["--window 2000", "--window 2000 --step 500", "--window 300w --step 100w"])
def test_a_splice_has_one_change_which_is_the_headline(cli, letters, options):
    write_folder("known", AUTHORS, train=4, test=0, split=False, words=1500, letters=letters)
    path, joint = splice("Ashdown", "Carmody", letters=letters)
    [answer] = cli(ATTRIBUTE, *options.split(), path).json
    first, second = answer["segments"]
    text, data = path.read_text(), path.read_bytes()
    assert (answer["verdict"], first["closest"], second["closest"]) == (None, "Ashdown", "Carmody")
    assert (first["start"], first["end"], second["end"]) == (0, second["start"], len(data))
    assert abs(second["start"] - joint) <= 2000
    later = text[slice(*second["characters"])]
    assert later == data[second["start"] :].decode() and " ".join(later.split()).startswith(second["opening"])
    assert split_words(text)[second["first_word"] - 1 :] == split_words(later)
    headline = cli("attribute --known known -c naive-bayes", *options.split(), path).out.splitlines()[0]
    assert "one change of hand" in headline and second["opening"] in headline and "no verdict" not in headline


@pytest.mark.parametrize("place", [0, 3, 7])
def test_one_odd_window_is_no_new_author(cli, place):
    write_folder("known", AUTHORS, train=4, test=0, split=False, words=1500)
    parts = [write("Carmody" if number == place else "Ashdown", f"new {number}", 300) for number in range(8)]
    [answer] = cli(ATTRIBUTE, "--window", "300w", save("odd.txt", "".join(parts))).json
    assert [each["verdict"] for each in answer["windows"]].index("Carmody") == place
    assert (answer["verdict"], [each["closest"] for each in answer["segments"]]) == ("Ashdown", ["Ashdown"])


@pytest.mark.parametrize(("step", "starts"), [(200, range(0, 801, 200)), (50, range(0, 801, 50))])
def test_windows_of_words_are_a_step_apart_and_cover_the_text(cli, step, starts):
    write_folder("known", AUTHORS, train=2, test=0, split=False)
    text = write("Ashdown", "new", 1010)
    options = f"--known known -c naive-bayes --format json --window 200w --step {step}w"
    windows = cli(f"attribute {options}", save("asked.txt", text)).json[0]["windows"]
    words = split_words(text)
    expected = [words[start : start + 200] for start in starts[:-1]] + [words[800:]]
    assert [split_words(text[each["start"] : each["end"]]) for each in windows] == expected
    assert windows[-1]["end"] == len(text) and {each["verdict"] for each in windows} == {None}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--window 100", "--window must be at least 500 bytes"),
        ("--window 20w", "--window must be at least 100 words"),
        ("--step 500", "give --window"),
        ("--window 500w --step 100", "in words too"),
        ("--window 500 --step 501", "at most --window"),
        ("--window 500 --step 0", "at least 1"),
    ],
)
def test_sizes_that_make_no_sense_are_refused(cli, options, message):
    cli(ATTRIBUTE, *options.split(), "absent.txt").refuses(message)


def test_asking_for_the_page_changes_no_verdict(cli):
    write_folder("known", AUTHORS, train=4, test=0, split=False, words=1500)
    path, _ = splice("Ashdown", "Ashdown", "Ashdown", "Carmody")
    [plain], [with_page] = cli(ATTRIBUTE, path).json, cli(ATTRIBUTE, "--output", "evidence", path).json
    assert plain["verdict"] == with_page["verdict"] == "Ashdown"
    assert len(with_page["segments"]) == 2 and "--window" in with_page["cautions"][-1]
