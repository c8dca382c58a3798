"""BitGenerator. The two classes are numpy's own smoke tests of a bit generator."""

import copy
import pickle

import pytest

from tests.bindings.python.test_calls import in_child, libfastrand

np = pytest.importorskip("numpy")
smoke = pytest.importorskip("numpy.random.tests.test_smoke")
BitGenerator, Generator = libfastrand.BitGenerator, np.random.Generator


class AlwaysSeeded(BitGenerator):
    def __init__(self, seed=None):
        super().__init__(libfastrand.token_bytes() if seed is None else seed)


class TestNumpysOwnWithSeeds(smoke.RNG):
    kind = AlwaysSeeded

    @classmethod
    def _create_rng(cls):
        return smoke.RNGData(cls.kind, None, [12345], Generator(cls.kind(12345)), 64)


class TestNumpysOwn(TestNumpysOwnWithSeeds):
    kind = BitGenerator
    # These read the state of an unseeded generator, which is never given out.
    test_entropy_init = test_gamma_floats = test_normal_floats = test_normal_zig_floats = None


def words(bit_generator):
    return list(bit_generator.random_raw(4))


def test_a_seed_gives_the_stream_of_the_command_in_words_of_any_width():
    stream, rng = libfastrand.Random("example"), Generator(BitGenerator("example"))
    for _ in range(3):
        assert rng.integers(2**32, size=1001, dtype="u4").tobytes() == stream.randbytes(4004)
        assert rng.bit_generator.random_raw(3000).tobytes() == stream.randbytes(24000)
        assert rng.random() == stream.random()


def test_derived_streams_are_pinned():
    def stream(personalization):
        return words(BitGenerator("1,2", personalization=personalization))

    parent = BitGenerator([1, 2])
    (first, second), (third,) = parent.spawn(2), parent.spawn(1)
    assert [words(each) for each in (first, second, third)] == [stream(f"/{n}") for n in range(3)]
    assert words(first.spawn(1)[0]) == stream("/0/0")
    assert words(parent.jumped(3)) == stream("+3")
    assert words(BitGenerator(np.random.SeedSequence([1, 2]).spawn(2)[1])) == stream("/1")


COPIES = pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda rng: pickle.loads(pickle.dumps(rng))]
)


@COPIES
def test_a_seeded_copy_goes_on_from_the_same_place(clone):
    original = BitGenerator(7)
    original.random_raw(12345), original.spawn(2)
    copied = clone(original)
    assert words(copied) == words(original)
    assert words(copied.spawn(1)[0]) == words(original.spawn(1)[0])


@COPIES
def test_an_unseeded_copy_takes_no_state(clone):
    original = BitGenerator()
    before = pickle.dumps(original)
    words(original)
    assert pickle.dumps(original) == before
    others = [clone(original), clone(original), *original.spawn(2), original.jumped(), original]
    assert len({word for each in others for word in words(each)}) == 4 * len(others)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_repeats_only_a_seeded_generator():
    for seed, distinct in ((None, 3), (1, 1)):
        draw = Generator(BitGenerator(seed)).random
        draw()
        assert len({in_child(draw), in_child(draw), repr(draw())}) == distinct


def test_arrays_of_any_layout_are_filled_but_not_those_of_objects():
    columns = np.zeros((3, 4), order="F")
    libfastrand.Random(1).fill_double(columns)
    assert list(columns.flat) == list(Generator(BitGenerator(1)).random(12))
    with pytest.raises(TypeError, match="Python objects"):
        libfastrand.fill(np.array([None]))
