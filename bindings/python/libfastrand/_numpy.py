"""A bit generator for numpy.random.Generator. How it derives streams is a stored format."""

from collections.abc import Iterable, Mapping
from operator import index
from typing import Any, Self

import numpy as np
from numpy.random.bit_generator import ISpawnableSeedSequence

from ._native import Feed
from ._recipe import Recipe, Seed, Text, encode_seed, encode_text

NAME = "libfastrand"


class Lineage(ISpawnableSeedSequence):
    """Stands in for numpy's SeedSequence, whose hash is not cryptographic and keeps 128 bits.

    Libraries spawn from a bit generator's seed_seq directly, so the rule that the children of an
    unseeded generator are unseeded has to stand here.
    """

    def __init__(self, recipe: Recipe, jumps: int = 0, n_children_spawned: int = 0) -> None:
        self.recipe, self.jumps, self.n_children_spawned = recipe, jumps, n_children_spawned

    def derive(self, suffix: bytes = b"") -> Recipe:
        jumps = b"+%d" % self.jumps if self.jumps else b""
        return self.recipe._replace(personalization=self.recipe.personalization + jumps + suffix)

    def spawn(self, n_children: int) -> list[Self]:
        if n_children < 0:
            raise ValueError("n_children must not be negative")
        numbers = range(self.n_children_spawned, self.n_children_spawned + n_children)
        self.n_children_spawned = numbers.stop
        if self.recipe.seed is None:
            return [type(self)(self.recipe) for _ in numbers]
        return [type(self)(self.derive(b"/%d" % number)) for number in numbers]

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        """For seeding another kind of bit generator, from a stream that nothing else draws on."""
        word = np.dtype(dtype).newbyteorder("<")
        drawn = self.derive(b"/state").open().token_bytes(n_words * word.itemsize)
        return np.frombuffer(drawn, word).astype(dtype)


def encode_numpy_seed(seed: Any) -> bytes | None:
    """Integers in a sequence stand for their decimal text, with commas between."""
    if isinstance(seed, np.ndarray):
        seed = seed.ravel()
    if isinstance(seed, list | tuple | range | np.ndarray):
        return b",".join(b"%d" % index(number) for number in seed)
    return encode_seed(seed)


def trace_lineage(seed: Any, algorithm: str | None, personalization: bytes) -> Lineage:
    if isinstance(seed, Lineage):
        inherited = seed.derive(personalization)
        recipe = inherited._replace(algorithm=algorithm or inherited.algorithm)
        return Lineage(recipe, 0, seed.n_children_spawned)
    if isinstance(seed, np.random.SeedSequence):
        path = b"".join(b"/%d" % number for number in seed.spawn_key)
        recipe = Recipe(encode_numpy_seed(seed.entropy), algorithm, personalization + path)
        return Lineage(recipe, 0, seed.n_children_spawned)
    return Lineage(Recipe(encode_numpy_seed(seed), algorithm, personalization))


class BitGenerator(np.random.BitGenerator):
    """A secure source for numpy.random.Generator.

    Without a seed it has no state to copy: a pickle, a copy, a child and a forked process each
    draw numbers of their own. With one it repeats, and its state holds the seed.

    Floating-point noise is not safe for differential privacy, whatever its source.
    """

    __module__ = "libfastrand"

    def __init__(
        self,
        seed: Seed | Iterable[int] | np.random.SeedSequence | Lineage | None = None,
        *,
        algorithm: str | None = None,
        personalization: Text = b"",
    ) -> None:
        # A Generator keeps the address of the feed, which therefore must never be replaced.
        if hasattr(self, "_feed"):
            raise TypeError("a BitGenerator is initialized only once: set its state instead")
        self._lineage = trace_lineage(seed, algorithm, encode_text(personalization))
        super().__init__(self._lineage)  # type: ignore[arg-type]
        self._feed = Feed()
        self._feed.connect(self._lineage.derive().open(), self.capsule)

    @property
    def state(self) -> Mapping[str, Any]:
        """The seed and the place in its stream. Without a seed, it tells nothing of the output."""
        with self.lock:
            place = {"jumps": self._lineage.jumps, "position": self._feed.tell()}
            return {"bit_generator": NAME, "state": self._lineage.recipe._asdict() | place}

    @state.setter
    def state(self, value: Mapping[str, Any]) -> None:
        if not isinstance(value, Mapping):
            raise TypeError("the state must be a dict")
        if value.get("bit_generator") != NAME:
            raise ValueError("this is not a state of libfastrand.BitGenerator")
        state = value["state"]
        lineage = Lineage(Recipe(*(state[name] for name in Recipe._fields)), index(state["jumps"]))
        stream = lineage.derive().open(state["position"])
        with self.lock:
            self._feed.connect(stream, self.capsule)
            self._lineage.recipe, self._lineage.jumps = lineage.recipe, lineage.jumps

    def jumped(self, jumps: int = 1) -> Self:
        """Return a generator at the same place in another stream, which never meets this one."""
        state = self.state
        if state["state"]["seed"] is not None:
            state["state"]["jumps"] += index(jumps)
        jumped = type(self)()
        jumped.state = state
        return jumped

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), self.__getstate__()

    def __getstate__(self) -> tuple[Mapping[str, Any], int]:
        return self.state, self._lineage.n_children_spawned

    def __setstate__(self, pickled: tuple[Mapping[str, Any], int]) -> None:
        self.state, self._lineage.n_children_spawned = pickled
