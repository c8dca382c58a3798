"""libfastrand through ctypes, as a binding in another language would use it."""

import ctypes
import enum
import os
import re
import shutil
from ctypes import c_char_p, c_double, c_int64, c_size_t, c_ssize_t, c_uint32, c_uint64, c_void_p

from tools.paths import BUILD

PROGRAMS = BUILD / "tests/lib"
ALGORITHMS = ("aes128", "aes192", "aes256", "chacha20", "blake3")
PREDICTION_RESISTANCE, NO_DEVICE, SANDBOXED = 1, 2, 4
UNDETECTED, REPORTED, IMMEDIATE = range(3)
VARIABLES = ("FASTRAND_ALGORITHM", "FASTRAND_DEVICE")
PLAIN_ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in VARIABLES}
ENTROPY = ctypes.CFUNCTYPE(ctypes.c_int, c_void_p, c_void_p, c_size_t)
REPORT = ctypes.CFUNCTYPE(None, c_char_p, c_char_p, ctypes.c_int, c_void_p)


class Flag(enum.IntFlag):
    SEEDED = 1
    DEVICE = 2
    GENERATION_PAGE = 4
    CLONES_DETECTED = 8
    MEMORY_LOCKED = 16
    PREDICTION_RESISTANCE = 32
    STATELESS = 64
    BAD_ENVIRONMENT = 128
    BAD_DEVICE_VARIABLE = 256
    FOLLOWS_KERNEL = 512
    BEHIND_KERNEL = 1024


def fields(*groups):
    return [(name, kind) for kind, names in groups for name in names.split()]


class Options(ctypes.Structure):
    _fields_ = fields(
        (c_size_t, "size"),
        (c_char_p, "algorithm implementation personalization"),
        (c_size_t, "personalization_len"),
        (c_char_p, "seed"),
        (c_size_t, "seed_len buffer_size"),
        (c_uint64, "reseed_interval_ms reseed_bytes reseed_requests flags"),
        (ENTROPY, "entropy"),
        (c_void_p, "entropy_context"),
    )


class Status(ctypes.Structure):
    _fields_ = fields(
        (c_size_t, "size"),
        (c_char_p, "algorithm implementation device_problem caveats"),
        (c_size_t, "buffer_size"),
        (c_uint64, "flags seeds generation"),
        (c_int64, "device_error"),
        (c_uint64, "clone_detection"),
        (c_char_p, "clone_detection_source clone_detection_problem"),
    )


class Witnesses(ctypes.Structure):
    _fields_ = fields(
        (c_size_t, "size"), (ctypes.POINTER(c_uint64) * 2, "words"), (c_uint64 * 2, "values")
    )

    def hold(self):
        return [word[0] for word in self.words] == list(self.values)


class Mock(ctypes.Structure):
    _fields_ = fields(
        (c_uint64, "generation"),
        (c_uint32, "page_flags reserved"),
        (c_int64, "entropy_byte seconds nanoseconds selftests_fail selftests_run raises"),
        (c_int64, "seed_descriptor vmclock cpu_byte vdso_generation tick_is_hidden forks"),
        (c_int64, "fork_cannot_wipe clocks_fail entropy_error vmgenid fork_at_clock"),
        (c_int64, "clock_step device_reads"),
    )

    def wait(self, ms):
        now = self.seconds * 10**9 + self.nanoseconds + ms * 10**6
        self.seconds, self.nanoseconds = divmod(now, 10**9)


# The result and the arguments of each call that has a twin.
TWINS = {
    "bytes": (None, c_void_p, c_size_t),
    "bits": (None, c_void_p, c_size_t),
    "u32": (c_uint32,),
    "u64": (c_uint64,),
    "below": (c_uint64, c_uint64),
    "range_u64": (c_uint64, c_uint64, c_uint64),
    "range_i64": (c_int64, c_int64, c_int64),
    "double": (c_double,),
    "shuffle": (None, c_void_p, c_size_t, c_size_t),
    "uuid4": (None, c_void_p),
    "uuid7": (None, c_void_p),
    "nanoid": (c_ssize_t, c_void_p, c_size_t, c_void_p, c_size_t),
    "token": (ctypes.c_int, c_void_p, c_size_t),
    "get_status": (ctypes.c_int, c_void_p),
    "fill": (ctypes.c_int, c_void_p, c_size_t),
    "fill_below": (ctypes.c_int, c_void_p, c_size_t, c_uint64),
    "fill_double": (ctypes.c_int, c_void_p, c_size_t),
    "fill_uuid4": (ctypes.c_int, c_void_p, c_size_t),
    "fill_uuid7": (ctypes.c_int, c_void_p, c_size_t),
    "duration_ns": (ctypes.c_int, c_void_p, c_int64, c_int64),
    "get_witnesses": (ctypes.c_int, c_void_p),
}
OTHERS = {
    "rng_new": (ctypes.c_int, c_void_p, c_void_p, c_void_p, c_size_t),
    "rng_copy": (ctypes.c_int, c_void_p, c_void_p),
    "reserve_new": (ctypes.c_int, c_void_p, c_void_p),
    "reserve_free": (None, c_void_p),
    "reserve_fill": (ctypes.c_int, c_void_p, c_void_p, c_size_t),
    "internal_reserve_bytes": (None, c_void_p, c_void_p, c_size_t),
    "internal_reserve_word": (c_uint64, c_void_p, c_size_t),
    "rng_tell": (c_uint64, c_void_p),
    "rng_free": (None, c_void_p),
    "enter_sandbox": (None,),
    "enter_strict_sandbox": (None,),
    "strerror": (c_char_p, ctypes.c_int),
    "rng_generate": (ctypes.c_int, c_void_p, c_void_p, c_size_t, c_char_p, c_size_t),
    "rng_reseed": (ctypes.c_int, c_void_p, c_char_p, c_size_t),
    "rng_skip": (ctypes.c_int, c_void_p, c_uint64),
    "alphabet_new": (ctypes.c_int, c_void_p, c_char_p, c_void_p, c_size_t),
    "alphabet_free": (None, c_void_p),
    "uuid_format": (None, c_void_p, c_char_p),
    "version": (c_char_p,),
    "algorithm_name": (c_char_p, c_size_t),
    "algorithm_find": (c_char_p, c_char_p),
    "selftest": (ctypes.c_int, REPORT, c_void_p),
    "rng_request": (ctypes.c_int, c_void_p, c_void_p, c_size_t, c_char_p, c_size_t, c_uint64),
    "options_init": (None, c_void_p, c_size_t),
    "status_init": (None, c_void_p, c_size_t),
    "nanoid_size": (c_size_t, c_size_t),
    "dropin_getrandom": (c_ssize_t, c_void_p, c_size_t, ctypes.c_uint),
    "dropin_getentropy": (ctypes.c_int, c_void_p, c_size_t),
    "dropin_arc4random_uniform": (c_uint32, c_uint32),
}
SIGNATURES = TWINS | OTHERS | {f"rng_{n}": (s[0], c_void_p, *s[1:]) for n, s in TWINS.items()}


def check(result, message=""):
    if result < 0:
        raise OSError(-result, message)
    return result


class Library:
    def __init__(self, path=BUILD / "libfastrand.so"):
        self.dll = ctypes.CDLL(str(path))
        for name, (result, *arguments) in SIGNATURES.items():
            function = getattr(self.dll, f"fastrand_{name}")
            function.restype, function.argtypes = result, arguments
            setattr(self, name, function)
        self.thread = Generator(self, None)

    @classmethod
    def mocked(cls, folder):
        """A copy of its own, which has not been called yet."""
        library = cls(shutil.copy(PROGRAMS / "libfastrand-mock.so", folder))
        library.mock = Mock.in_dll(library.dll, "mock")
        return library

    def _make(self, function, argument):
        made, error = c_void_p(1), ctypes.create_string_buffer(256)
        result = function(ctypes.byref(made), argument, error, len(error))
        assert bool(made) == (result == 0)
        check(result, error.value.decode(errors="replace"))
        return made

    def new_from(self, structure):
        return Generator(self, self._make(self.rng_new, ctypes.byref(structure)))

    def new(self, **options):
        options = {k: v.encode() if isinstance(v, str) else v for k, v in options.items()}
        lengths = {f"{k}_len": len(options.get(k, b"")) for k in ("seed", "personalization")}
        return self.new_from(Options(**{"size": ctypes.sizeof(Options), **lengths, **options}))

    def alphabet(self, characters):
        return self._make(self.alphabet_new, characters)

    def selftests(self):
        results = {}

        def report(algorithm, implementation, result, _):
            results[algorithm.decode(), implementation.decode()] = result

        return self.selftest(REPORT(report), None), results


class Generator:
    """An instance or, without a handle, the calls that take none."""

    def __init__(self, library, handle):
        self.library, self.handle = library, handle

    def __del__(self):
        self.library.rng_free(self.handle)

    def __getattr__(self, name):
        if self.handle is None and name in TWINS:
            return getattr(self.library, name)
        return lambda *arguments: getattr(self.library, f"rng_{name}")(self.handle, *arguments)

    def _filled(self, name, size, *arguments):
        out = ctypes.create_string_buffer(size)
        check(self.__getattr__(name)(out, *arguments) or 0)
        return out.raw

    def read(self, size, additional=None, flags=0):
        if flags:
            return self._filled("request", size, size, additional, len(additional or ""), flags)
        if additional is None:
            return self._filled("bytes", size, size)
        return self._filled("generate", size, size, additional, len(additional))

    def read_bits(self, count):
        return self._filled("bits", (count + 7) // 8, count)

    def many_below(self, count, bound):
        return list(memoryview(self._filled("fill_below", 8 * count, count, bound)).cast("Q"))

    def many_doubles(self, count):
        return list(memoryview(self._filled("fill_double", 8 * count, count)).cast("d"))

    def many_uuids(self, count):
        return self._filled("fill_uuid4", 16 * count, count)

    def shuffled(self, items):
        array = ctypes.create_string_buffer(b"".join(items))
        size = len(items[0]) if items else 1
        self.shuffle(array, len(items), size)
        return re.findall(b".{%d}" % size, array.raw[:-1], re.DOTALL)

    def uuid(self, version):
        return self._filled(f"uuid{version}", 16)

    def read_nanoid(self, length, characters=None):
        alphabet = characters and self.library.alphabet(characters.encode())
        text = self._filled("nanoid", 4 * length + 1, 4 * length + 1, alphabet, length)
        self.library.alphabet_free(alphabet)
        return text.partition(b"\0")[0].decode()

    def read_token(self, length):
        return self._filled("token", length + 1, length + 1).removesuffix(b"\0").decode()

    def status(self):
        status = Status(ctypes.sizeof(Status))
        check(self.get_status(ctypes.byref(status)))
        return status

    def witnesses(self):
        witnesses = Witnesses(ctypes.sizeof(Witnesses))
        check(self.get_witnesses(ctypes.byref(witnesses)))
        return witnesses
