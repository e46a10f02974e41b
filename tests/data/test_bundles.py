import io
import shutil
import tarfile
from pathlib import Path

import pytest

from support.writing import save


@pytest.mark.parametrize("name", ["texts.zip", "texts.tar", "texts.tar.gz", "texts.tar.xz"])
def test_a_bundle_serves_an_offline_machine(cli, pinned, monkeypatch, name):
    assert cli("fetch -p trees.yaml --bundle", name).status == 0
    shutil.rmtree("cache")
    monkeypatch.setenv("TBENCH_OFFLINE", "1")
    assert "Imported 2 files" in cli("fetch -p trees.yaml --from", name).err
    assert cli("run -c markov -p trees.yaml").status == 0


def test_files_are_recognised_whatever_their_names(cli, pinned, mirror):
    for number, data in enumerate(mirror.files.values()):
        save(f"copies/deep/{number}.dat", data)
    assert "Imported 2 files" in cli("fetch -p trees.yaml --from copies").err
    assert mirror.requests == []


def test_the_paths_that_an_archive_names_are_never_written(cli, pinned, mirror, tmp_path):
    with tarfile.open("odd.tar", "w") as archive:
        for name, data in zip(("../../up.txt", str(tmp_path / "absolute.txt")), mirror.files.values(), strict=True):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    assert cli("fetch -p trees.yaml --from odd.tar").status == 0
    assert list(tmp_path.rglob("*.txt")) == []


DAMAGE = {
    "start only": lambda data: data[:20],
    "first half": lambda data: data[: len(data) // 2],
    "changed byte": lambda data: data[:1000] + bytes([data[1000] ^ 1]) + data[1001:],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", ["texts.zip", "texts.tar", "texts.tar.gz", "texts.tar.xz", "texts.tar.bz2"])
def test_a_damaged_archive_is_named_and_exits_1(cli, pinned, name, damage):
    cli("fetch -p trees.yaml --bundle", name)
    save(name, DAMAGE[damage](Path(name).read_bytes()))
    cli("fetch -p trees.yaml --from", name).refuses(name, "damaged", status=1)


def test_a_tar_archive_cut_between_two_files_is_damaged(cli, pinned):
    cli("fetch -p trees.yaml --bundle texts.tar")
    with tarfile.open("texts.tar") as archive:
        second = archive.getmembers()[1].offset
    save("texts.tar", Path("texts.tar").read_bytes()[:second])
    cli("fetch -p trees.yaml --from texts.tar").refuses("cut off", "1 sound file", status=1)


def test_no_bundle_is_written_with_texts_missing(cli, pinned, mirror):
    mirror.files.popitem()
    cli("fetch -p trees.yaml --bundle texts.zip").refuses("would lack texts", status=1)
    assert not Path("texts.zip").exists()
