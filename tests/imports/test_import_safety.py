import os
import random
import stat
import struct
import subprocess
import time
import zipfile

import pytest

from support.folders import PCTOOL, Folder
from support.import_packages import (
    icpc_package,
    imported,
    messages,
    names,
    polygon_package,
    refused,
    zipped,
)

PAIR = {"1.in": "1\n", "1.ans": "1\n"}


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def declare_size(path, size):
    """Of every entry, in the zip's directory."""
    first, *records = path.read_bytes().split(b"PK\x01\x02")
    changed = [record[:20] + struct.pack("<I", size) + record[24:] for record in records]
    path.write_bytes(b"PK\x01\x02".join([first, *changed]))
    return path


def test_a_zip_gives_what_its_folder_gives(folder):
    package = icpc_package(folder)
    files = {f"sum/{name}": data for name, data in package.snapshot().items()}
    archive = zipped(folder.path / "download.zip", {**files, "__MACOSX/sum/._data": "litter"})

    assert imported(folder, archive, "a")[1].snapshot() == imported(folder, package)[1].snapshot()


def test_findings_name_a_file_by_its_place_in_the_zip(folder):
    archive = zipped(folder.path / "sum.zip", {"sum/problem.yaml": "a: [", "sum/data/1.in": ""})

    assert refused(folder, archive)["file"] == "sum.zip/sum/problem.yaml"


@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\x", "C:/x", "{folder}/x"])
def test_a_path_that_leaves_the_zip_is_refused(folder, name):
    archive = zipped(folder.path / "sum.zip", {**PAIR, name.format(folder=folder.path): "x"})

    assert "leads out" in refused(folder, archive)["message"]


@pytest.mark.parametrize("target", ["../../../private", "{folder}/private", "{folder}"])
def test_a_link_that_leaves_the_zip_is_refused(folder, target):
    folder.write("private", "secret")
    files = {**PAIR, link("2.in"): target.format(folder=folder.path)}

    assert refused(folder, zipped(folder.path / "sum.zip", files))["code"] == "unsafe-source"


def test_nothing_is_written_through_a_link(folder):
    archive = zipped(folder.path / "sum.zip", {link("up"): str(folder.path), "up/x": "x", **PAIR})

    assert refused(folder, archive)["code"] == "unsafe-source"


def test_a_link_inside_the_zip_is_followed(folder):
    files = {**PAIR, link("2.in"): "1.in", "2.ans": "2\n"}

    _, out = imported(folder, zipped(folder.path / "sum.zip", files))

    assert out.read("tests/corner/2.in") == "1\n"
    assert not (out.path / "tests/corner/2.in").is_symlink()


def test_a_zip_that_unpacks_beyond_the_limit_is_refused(folder):
    archive = declare_size(zipped(folder.path / "sum.zip", PAIR), 3 << 30)

    assert "6.0 GiB in 2 files; the limits are 4 GiB" in refused(folder, archive)["message"]


def test_the_limit_holds_for_a_zip_inside_a_zip(folder):
    inner = declare_size(zipped(folder.path / "inner.zip", PAIR), 3 << 30)
    archive = zipped(folder.path / "cup.zip", {"a.zip": inner.read_bytes()})

    assert refused(folder, archive)["file"] == "cup.zip/a.zip"


def test_links_count_toward_the_limit_as_copies(folder):
    links = {link(f"{number}.in"): "1.in" for number in range(2, 300)}
    archive = zipped(folder.path / "sum.zip", {**PAIR, "1.in": bytes(16 << 20), **links})

    assert "the limits are 4 GiB" in refused(folder, archive)["message"]


def test_a_zip_that_understates_its_size_is_refused(folder):
    archive = declare_size(zipped(folder.path / "sum.zip", {"1.in": "0" * 10**6}), 5)

    assert refused(folder, archive)["code"] == "bad-zip"


def test_a_damaged_zip_is_imported_or_refused_but_never_crashes(folder):
    whole = zipped(folder.path / "sum.zip", PAIR).read_bytes()
    dice = random.Random(1)
    for trial in range(150):
        data = bytearray(whole)
        data[dice.randrange(len(data))] = dice.randrange(256)
        folder.write("damaged.zip", bytes(data))
        result = folder.pctool("import", "damaged.zip", "--out", f"out{trial}")
        assert result.exit_code in (0, 2), result.text


@pytest.mark.parametrize("target", ["../../../private", "..", None])
def test_a_folder_with_an_escaping_link_a_loop_or_a_pipe_is_refused(folder, target):
    package = icpc_package(folder)
    folder.write("private", "secret")
    path = package.path / "data/secret/x.in"
    path.symlink_to(target) if target else os.mkfifo(path)

    assert refused(folder, package)["code"] == "unsafe-source"


def test_no_file_from_outside_is_copied_because_the_package_names_it(folder):
    package = icpc_package(folder)
    folder.write("private.h", "secret")
    folder.write("private.png", "secret")
    (package.path / "submissions/accepted/.hidden.h").symlink_to(folder.path / "private.h")
    package.write("submissions/accepted/far.cpp", '#include "../../../private.h"')
    package.write("submissions/accepted/linked.cpp", '#include ".hidden.h"')
    package.write("statement/problem.en.md", "![](../../private.png)")

    result, out = imported(folder, package)

    assert b"secret\n" not in out.snapshot().values()
    assert messages(result, "solution-left-out").count("outside the source") == 2
    assert "private.png" in messages(result, "statement-incomplete")


def test_a_polygon_path_that_leaves_the_package_is_refused(folder):
    package = polygon_package(folder, assets='<checker><source path="../check.py"/></checker>')

    assert refused(folder, package)["code"] == "unsafe-source"


@pytest.mark.parametrize("out", ["taken", "taken/mine.txt", "taken/mine.txt/x", "sum/new", "."])
def test_no_file_is_replaced_and_the_source_is_not_written_to(folder, out):
    icpc_package(folder)
    folder.write("taken/mine.txt", "mine")
    before = folder.snapshot()

    result = folder.pctool("import", "sum", "--out", out, "--json")

    assert result.codes == ["occupied"]
    assert folder.snapshot() == before


def test_an_empty_folder_is_filled(folder):
    (folder.path / "out").mkdir()

    assert names(imported(folder, icpc_package(folder))[1], "solutions") == ["alice.py"]


@pytest.mark.slow
def test_a_killed_import_leaves_all_or_nothing_and_the_next_one_recovers(folder):
    files = {f"{n}.{suffix}": f"{n}\n" for n in range(400) for suffix in ("in", "ans")}
    archive = zipped(folder.path / "sum.zip", files)
    whole = imported(folder, archive, "whole")[1].snapshot()
    interrupted = 0
    for trial, sign in enumerate(("unpacked", "built", "built/tests/corner/99.in")):
        place = Folder(folder.path / f"trial{trial}")
        place.path.mkdir()
        command = [*PCTOOL, "import", archive, "--out", place.path / "out"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not any(place.path.glob(f".out.*/{sign}")):
                time.sleep(0.002)
            process.kill()
        if not (place.path / "out").exists():
            interrupted += 1
            imported(place, archive)
            assert [path.name for path in place.path.iterdir()] == ["out"]
        assert Folder(place.path / "out").snapshot() == whole
    assert interrupted
