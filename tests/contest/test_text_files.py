from pathlib import Path

import pytest

from pctool.base.errors import UserError
from pctool.base.json_lines import raw_lines
from pctool.base.text import clean_bytes

READ = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]
REFUSED = ["utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]


@pytest.mark.parametrize("text", ["", "7", "é", "1 2\r\n3\r\n", "a\rb\r", "\u0a0a\n上\n"])
@pytest.mark.parametrize("encoding", READ)
def test_utf_8_and_marked_utf_16_read_alike(folder, text, encoding):
    data = ("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding)
    lines = text.splitlines()

    assert clean_bytes(data, Path("1.in")).decode() == "".join(f"{line}\n" for line in lines)
    assert [line.rstrip("\n") for line in raw_lines(folder.write("1.jsonl", data))] == lines


@pytest.mark.parametrize("text", ["7", "1 2\n3\n", "Привет мир", "é\n"])
@pytest.mark.parametrize("encoding", REFUSED)
def test_other_wide_encodings_are_named(text, encoding):
    with pytest.raises(UserError, match="UTF-16 with no byte-order mark, UTF-32"):
        clean_bytes(text.encode(encoding), Path("1.in"))


def test_a_legacy_encoding_is_refused_at_its_line():
    with pytest.raises(UserError, match="0xE9 is not UTF-8") as caught:
        clean_bytes("a\ncafé\n".encode("cp1252"), Path("1.in"))
    assert caught.value.location.line == 2
