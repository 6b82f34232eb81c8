"""The ways of proposing a batch of inputs, which `harden` and a plan's `kill:` share."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from random import Random

from pctool.fuzz.corpus import ANSWER
from pctool.fuzz.entries import Entry, Scale
from pctool.fuzz.feedback.answers import LONGEST, beats
from pctool.fuzz.loop import Loop
from pctool.fuzz.sources.havoc import Tokens, havoc
from pctool.fuzz.sources.maker import Maker
from pctool.fuzz.sources.recipes import SEEDS, Recipe, Shape
from pctool.spec.validate.validator import validate

_BROOD = 8  # children of one parent
_HAVOC_TRIES = 6
_REACH = 5  # times the scale, up to which a shape may be grown
_MOST_EDITS = 4  # each is paid for again at full size

# So many children at a scale, favouring the features of these hunted programs.
Breeding = Callable[[Loop, Maker, Random, int, Scale, Collection[str]], list[Entry]]


@dataclass(frozen=True)
class Promotion:
    entry: Entry
    kind: str  # of the feature that it holds
    title: str
    weight: float


def drawn(maker: Maker, rng: Random, count: int, scale: Scale, group: str | None) -> list[Entry]:
    sources = filter(None, (maker.pick_source(rng, scale.size, group) for _ in range(count)))
    if scale is Scale.SMALL:
        return maker.make([maker.small_recipe(rng, source) for source in sources])
    return maker.make([maker.recipe(rng, source, scale.size) for source in sources])


def mutated(
    loop: Loop, maker: Maker, rng: Random, count: int, scale: Scale, hunted: Collection[str]
) -> list[Entry]:
    return maker.mutate(
        rng, loop.corpus.pick(rng, scale, -(-count // _BROOD), hunted), count, scale
    )


def varied(
    loop: Loop, maker: Maker, rng: Random, count: int, scale: Scale, hunted: Collection[str]
) -> list[Entry]:
    """Neighbours of good recipes, which can then be made at any size."""
    parents = loop.corpus.pick(rng, scale, 2 * count, hunted)
    recipes = [parent.recipe for parent in parents if parent.recipe][:count]
    return maker.make([_neighbour(maker, recipe, rng) for recipe in recipes])


def _neighbour(maker: Maker, recipe: Recipe | Shape, rng: Random) -> Recipe | Shape:
    if maker.can_mutate and len(recipe.edits) < _MOST_EDITS and rng.random() < 0.35:
        return replace(recipe, edits=(*recipe.edits, rng.randrange(SEEDS)))
    kept = tuple(seed for seed in recipe.edits if rng.random() < 0.8)
    if isinstance(recipe, Recipe):
        return replace(recipe, knobs=recipe.knobs.varied(rng), edits=kept)
    if rng.random() < 0.3:
        return replace(recipe, rule=rng.randrange(SEEDS), edits=kept)
    tokens = Tokens(recipe.text.encode())
    tries = (havoc(tokens, rng, maker.dictionary) for _ in range(_HAVOC_TRIES))
    data = next((new for new in tries if maker.guide and not validate(maker.guide, new)), None)
    return replace(recipe, text=data.decode() if data else recipe.text, edits=kept)


def grown(
    loop: Loop, maker: Maker, rng: Random, count: int, scale: Scale, hunted: Collection[str]
) -> list[Entry]:
    """Small inputs of the corpus, each by some rule of growth."""
    hot = [entry for name in hunted for entry in loop.corpus.holders(Scale.SMALL, name, hot=True)]
    parents = rng.choices(hot, k=count // 3) if hot else []
    parents += loop.corpus.pick(rng, Scale.SMALL, count - len(parents), hunted)
    # A program may take another path above a size that its source names.
    named = [n for n in maker.dictionary.numbers if scale // 4 < n <= _REACH * scale]
    past = [int(n * values_per_row) for n in named for values_per_row in (1.2, 2.2, 3.3)]
    # A program that takes exponential time, or that has a small array, goes wrong far sooner.
    usual = (scale.value, scale.value, scale.value, scale // 5)
    sizes = [rng.choice(past if past and rng.random() < 0.4 else usual) for _ in parents]
    return maker.make([_shape(loop, p, rng, size) for p, size in zip(parents, sizes, strict=True)])


def _shape(loop: Loop, entry: Entry, rng: Random, size: int | None) -> Shape:
    text = loop.workspace.engine.read(entry.input).decode(errors="replace")
    return Shape(text, rng.randrange(SEEDS), size)


def promotions(
    loop: Loop, scale: Scale, hunted: Collection[str], slow: Collection[str]
) -> list[Promotion]:
    """The holders at this scale that are yet to be made larger, and what each promises."""
    found = [*_record_holders(loop, scale, hunted, slow)]
    for name in dict.fromkeys([*hunted, loop.reference.name]):
        hot = loop.corpus.holders(scale, name, hot=True)
        rest = loop.corpus.holders(scale, name) if scale is not Scale.LARGE else []
        weight = 4.0 if name in slow else 1
        found += [Promotion(entry, "edge", name, weight / len(hot)) for entry in hot]
        weight = 3 if name in hunted and name not in slow else 0.5
        found += [Promotion(entry, "edge", name, weight / len(rest)) for entry in rest]
    return [promotion for promotion in found if not promotion.entry.is_promoted]


def _record_holders(
    loop: Loop, scale: Scale, hunted: Collection[str], slow: Collection[str]
) -> Iterator[Promotion]:
    at_full_size = loop.corpus.records(Scale.FULL)
    longest = max(
        (s for (_, t), (s, _) in at_full_size.items() if t.startswith(LONGEST)), default=0
    )
    for (kind, title), (score, entry) in loop.corpus.records(scale).items():
        record = at_full_size.get((kind, title), (None,))[0]
        if kind != ANSWER:
            weight = 30 if title in slow else 2 if title in hunted else 1.5
        elif title.startswith(LONGEST):  # a class of answer that no large test has
            weight = 6 if record is None or record < longest / 2 else 0.1
        else:
            weight = 4 if beats(score, record) else 1
        yield Promotion(entry, kind, title, weight)


def promoted(loop: Loop, maker: Maker, rng: Random, entry: Entry, scale: Scale) -> list[Entry]:
    """The same kind of input at a greater scale. One that cannot grow may be as large as any."""
    entry.is_promoted = True
    recipe = (
        entry.recipe.resized(scale.size, rng)
        if entry.recipe
        else _shape(loop, entry, rng, scale.size)
    )
    return maker.make([recipe]) or [Entry(entry.input)] * (scale is Scale.FULL and not entry.recipe)
