import gzip
import json

import pytest

from pctool.base.errors import UserError
from pctool.contest.contest import load_contest
from pctool.jury.candidates.roster import open_roster
from support.candidates import RIGHT, WRONG, line, write_candidates

TEXT = line("é", f"# π \u2028\n{RIGHT}") + "\n" + line("b", WRONG, problem=1) + "\n"


def read(folder, path):
    contest = load_contest(folder.path)
    with open_roster(path, contest, contest.folders) as roster:
        entries = roster.entries(contest.load(contest.folders[0]))
        return [
            (e.ids, e.program.language.name, e.program.source) for e in entries
        ], roster.findings


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("}\n", "} \t\n\n\ufeff").encode(),
        TEXT.rstrip().encode(),
        TEXT.encode("utf-16"),
        ("\ufeff" + TEXT).encode("utf-16-be"),
        TEXT.replace('"python"', '"Python 3"').replace(": 1,", ": 1.0,").encode(),
        TEXT.replace("\\n", "\\r\\n").encode(),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(contest, data):
    clean = read(contest, contest.write("clean.jsonl", TEXT.encode()))
    assert [ids for ids, _, _ in clean[0]] == [["é"], ["b"]]
    assert read(contest, contest.write("saved.jsonl", data)) == clean


@pytest.mark.parametrize(
    ("bad", "code", "words"),
    [
        (b'{"problem": 1, "id"', "malformed-line", "not JSON"),
        (b"[1]", "malformed-line", "not a JSON object"),
        (b"[" * 100_000, "malformed-line", "too deep"),
        (b'{"id": "caf\xe9"}', "malformed-line", "0xE9"),
        (line("x", None).encode(), "malformed-line", "no 'source'"),
        (line([], "").encode(), "malformed-line", "'id'"),
        (line("x", "", problem=True).encode(), "malformed-line", "'problem'"),
        (line("x", "", problem="sun").encode(), "unknown-problem", "sun"),
        (line("x", "", language="cobol").encode(), "unknown-language", "cobol"),
        (line("a", WRONG, problem="01-sum").encode(), "duplicate-id", "line 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_reported_by_number_and_the_rest_go_on(contest, bad, code, words):
    lines = (line("a", RIGHT).encode(), bad, line("b", RIGHT + "\n").encode())
    entries, [finding] = read(contest, contest.write("c.jsonl", b"\n".join(lines)))
    assert [ids for ids, _, _ in entries] == [["a", "b"]]
    assert (finding.code, finding.location.line) == (code, 2)
    assert words in finding.message


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (json.dumps([{"id": 1}], indent=1).encode(), "one JSON document"),
        (gzip.compress(TEXT.encode()), "compressed"),
        (b"\n", "no candidate"),
    ],
    ids=["list", "gzip", "blank"],
)
def test_a_file_of_another_kind_is_named_as_such(contest, data, words):
    with pytest.raises(UserError, match=words):
        read(contest, contest.write("c.jsonl", data))


def test_a_bad_first_line_is_not_taken_for_another_kind_of_file(contest):
    entries, [finding] = read(contest, write_candidates(contest, "{", a=RIGHT))
    assert (len(entries), finding.location.line) == (1, 1)


def test_half_a_surrogate_pair_is_no_obstacle(contest):
    path = write_candidates(contest, line("x", "#x").replace('x"', '\\ud800"'))
    assert read(contest, path) == ([(["\\ud800"], "python", "#?\n")], [])


def test_a_folder_holds_a_file_for_each_candidate(contest):
    for name in ("1/a.py", "sum/b.py", "sum/b.cpp", "sum/README.md", "sum/c.cob", "loose.py"):
        contest.write(f"many/{name}", name)
    entries, findings = read(contest, contest.path / "many")
    languages = {ids[0]: language for ids, language, _ in entries}
    assert languages == {"a": "python", "b.cpp": "cpp", "b.py": "python"}
    assert sorted(finding.location.path.name for finding in findings) == ["c.cob", "loose.py"]
