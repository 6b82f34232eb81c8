"""Small packages in other tools' layouts, and importing them."""

import zipfile

from pctool.contest.config.yaml_file import load_yaml
from support.folders import Folder

SUM = "print(sum(map(int, input().split())))"


def icpc_package(folder, name="sum", config="name: Sum"):
    package = Folder(folder.path / name)
    package.write("problem.yaml", config)
    package.write(".timelimit", "2.5")
    for test, (a, b) in {"sample/1": (1, 2), "secret/big": (70, 5), "secret/neg": (-5, 4)}.items():
        package.write(f"data/{test}.in", f"{a} {b}")
        package.write(f"data/{test}.ans", f"{a + b}")
    package.write("submissions/accepted/alice.py", SUM)
    return package


def polygon_package(folder, tests='<test method="manual" sample="true"/>', assets="", more=""):
    package = Folder(folder.path / "package")
    package.write(
        "problem.xml",
        f"""
        <?xml version="1.0" encoding="utf-8" standalone="no"?>
        <problem short-name="a-plus-b">
          <names><name language="english" value="A plus B"/></names>
          <judging input-file="" output-file="">
            <testset name="tests">
              <time-limit>1500</time-limit>
              <memory-limit>536870912</memory-limit>
              <input-path-pattern>tests/%02d</input-path-pattern>
              <answer-path-pattern>tests/%02d.a</answer-path-pattern>
              <tests>{tests}</tests>
            </testset>
          </judging>
          <assets>{assets}</assets>
          {more}
        </problem>
        """,
    )
    package.write("tests/01", "1 2")
    package.write("tests/01.a", "3")
    return package


def zipped(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def imported(folder, source, out="out"):
    """The command's outcome, and the folder that it made. It is trusted, to need no bubblewrap."""
    path = getattr(source, "path", source)
    result = folder.pctool("import", path, "--out", out, "--trust", "--json")
    assert result.exit_code == 0, result.text
    return result, Folder(folder.path / out)


def drafted(folder, source):
    """The outcome of an import that could not keep a verdict or a score, and its folder."""
    result = folder.pctool("import", getattr(source, "path", source), "--out", "out", "--json")
    out = Folder(folder.path / "out")
    assert (result.exit_code, settings(out)["status"]) == (1, "draft"), result.text
    return result, out


def scores(problem, solution):
    return [each["score"] for each in problem.pctool("test", solution, "--json").json["scores"]]


def refused(folder, source):
    """The error, after seeing that nothing at all was written."""
    before = sorted(folder.path.iterdir())
    result = folder.pctool("import", getattr(source, "path", source), "--out", "out", "--json")
    assert result.exit_code == 2, result.text
    assert sorted(folder.path.iterdir()) == before
    return result.errors[0]


def settings(problem, name="problem.yaml"):
    return load_yaml(problem.path / name).values


def messages(result, code):
    return "\n".join(f["message"] for f in result.json["findings"] if f["code"] == code)


def names(problem, below):
    return sorted(name.removeprefix(f"{below}/") for name in problem.snapshot(below))
