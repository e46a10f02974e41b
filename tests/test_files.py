import codecs
import errno
import gzip
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.writing import save
from tbench.errors import TbenchError
from tbench.files import decode, read_text, read_unpacked_bytes, written_whole

TEXT = "“Café society,” she said — naïve, but £5 the richer.\nIt wasn’t the first time that he had heard it.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_every_way_of_saving_gives_the_same_text(encoding, line_end):
    assert read_text(save("a.txt", TEXT.replace("\n", line_end).encode(encoding))) == TEXT


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff")))
def test_text_in_utf_8_is_always_read_as_that(text):
    assert decode(text.encode(), "a.txt") == text


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16])
def test_an_empty_file_is_an_empty_text(data, caplog):
    assert (decode(data, "a.txt"), caplog.text) == ("", "")


@pytest.mark.parametrize(
    ("encoding", "sentence"),
    [
        ("cp1251", "Вечером он вышел из дому и долго ходил по пустым улицам, думая о том, что случилось. "),
        ("cp1253", "Το βράδυ βγήκε από το σπίτι και περπάτησε για ώρα στους άδειους δρόμους της πόλης. "),
        ("cp1250", "Wieczorem wyszedł z domu i długo chodził po pustych ulicach, myśląc o tym, co się stało. "),
        ("cp1252", "Le soir, il sortit de chez lui et marcha à travers les rues désertes, où rien ne bougeait déjà. "),
        ("cp932", "その日の夕方、彼は家を出て、誰もいない通りを長い間歩き続けました。"),
        ("utf-16-le", TEXT),
    ],
)
def test_a_code_page_is_detected_after_an_opening_in_ascii(encoding, sentence):
    text = "An opening in plain English.\n" * 40 + sentence * 8
    assert read_text(save("a.txt", text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_whole_file_decides_its_encoding(encoding):
    text = "An opening in plain English.\n" * 10_000 + TEXT
    assert read_text(save("a.txt", text.encode(encoding))) == text


def test_a_detected_code_page_is_named_and_can_be_overruled(capsys):
    path = save("a.txt", TEXT.encode("cp1252"))
    assert (read_text(path, "cp1251"), capsys.readouterr().err) == (path.read_bytes().decode("cp1251"), "")
    assert read_text(path) == TEXT
    assert re.search(r"cp1252: a\.txt.*--encoding", capsys.readouterr().err)


def test_what_is_not_text_is_refused():
    with pytest.raises(TbenchError, match=r"a\.txt.*--encoding"):
        decode(b"\x89PNG\0\0", "a.txt")


def test_a_packed_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("tbench.files.FILE_LIMIT", 1_000_000)
    with pytest.raises(TbenchError, match="unpacked, it is over the limit of 1 MB"):
        read_unpacked_bytes(save("a.csv.gz", gzip.compress(b"a" * 1_000_001)))


@pytest.mark.parametrize(("encoding", "cause"), [("utf-8", "not utf-8 text"), ("latin-99", "is not an encoding")])
def test_a_wrong_encoding_is_refused(encoding, cause):
    with pytest.raises(TbenchError, match=cause):
        read_text(save("a.txt", TEXT.encode("cp1252")), encoding)


def test_a_file_past_the_limit_is_refused():
    with Path("big.txt").open("wb") as stream:
        stream.truncate(501_000_000)
    with pytest.raises(TbenchError, match="limit of 500 MB"):
        read_text(Path("big.txt"))


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_write_that_stops_leaves_the_old_file_and_nothing_else(fault):
    path = save("folder/a.json", "old")
    with pytest.raises(type(fault)), written_whole(path) as stream:
        stream.write(b"half")
        raise fault
    assert [(each.name, each.read_text()) for each in path.parent.iterdir()] == [("a.json", "old")]
