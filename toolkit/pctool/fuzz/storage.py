"""The corpus between runs, in .pctool/corpus/. A damaged file is as good as none."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pctool.base.files import write_atomically
from pctool.fuzz.corpus import Corpus
from pctool.fuzz.entries import Entry, Scale
from pctool.fuzz.sources.recipes import Recipe, Shape
from pctool.jury.workspace import Workspace

_MOST_BYTES = 30_000_000


class StoredEntry(BaseModel):
    scale: Scale
    text: str
    recipe: Recipe | Shape | None
    picks: int
    is_promoted: bool

    def entry(self, workspace: Workspace) -> Entry:
        given = workspace.engine.store(self.text.encode())
        return Entry(given, self.recipe, picks=self.picks, is_promoted=self.is_promoted)


class StoredCorpus(BaseModel):
    runs: int = 0  # so that the next one tries other inputs
    entries: list[StoredEntry] = []
    mutants: dict[str, dict[str, bool]] = {}


def _path(workspace: Workspace) -> Path:
    return workspace.contest.cache_path / "corpus" / f"{workspace.problem.path.name}.json"


def load_corpus(workspace: Workspace) -> StoredCorpus:
    if not workspace.engine.fresh:
        with suppress(OSError, ValidationError):
            return StoredCorpus.model_validate_json(_path(workspace).read_bytes())
    return StoredCorpus()


def save_corpus(workspace: Workspace, corpus: Corpus, rest: StoredCorpus) -> None:
    """`rest` has the entries that there was no time to look at again."""
    entries, room = list(rest.entries), _MOST_BYTES
    for scale in (Scale.SMALL, Scale.MEDIUM, Scale.LARGE):
        for entry in corpus.entries(scale):
            if entry.test is None and (room := room - entry.input.size) > 0:
                text = workspace.engine.read(entry.input).decode(errors="replace")
                entries.append(
                    StoredEntry(
                        scale=scale,
                        text=text,
                        recipe=entry.recipe,
                        picks=entry.picks,
                        is_promoted=entry.is_promoted,
                    )
                )
    stored = StoredCorpus(runs=rest.runs + 1, entries=entries, mutants=rest.mutants)
    write_atomically(_path(workspace), stored.model_dump_json().encode())
