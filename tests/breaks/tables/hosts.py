"""Breaks in the drop-ins and the packages, which carry the library into other programs."""

from tests.breaks.table import Break

PROVIDER = "dropin/test_provider.py"

# fmt: off
BREAKS = [
    Break("The preloaded library serves where only the kernel detects clones", "dropin/preload.c",
          " || status.flags & FASTRAND_STATUS_BEHIND_KERNEL", "",
          "vm/test_dropin.py", "only_the_kernel_detects"),
    Break("The provider serves in FIPS mode", "dropin/provider/provider.c",
          "OSSL_OP_RAND && !in_fips_mode(provider)", "OSSL_OP_RAND",
          PROVIDER, "beside_the_fips_provider"),
    Break("RAND_add reaches only its own thread", "dropin/provider/draw.c",
          "carry[i] ^= digest[i];", "carry[i] ^= 0;",
          PROVIDER, "reaches_every_later_draw"),
    Break("The provider hides a failed draw", "dropin/provider/draw.c",
          "error = fastrand_fill(out, len);", "error = fastrand_fill(out, len) > 0;",
          PROVIDER, "without_entropy"),
    Break("Go's reserve ignores the witnesses", "bindings/go/reserve.go",
          "return r.witnesses.AreUnchanged()", "return true",
          "bindings/test_go.py", "own_tests and not race"),
    Break("Go's reserve survives a fork", "bindings/go/reserve.go",
          "syscall.Madvise(mapping, madvWipeOnFork) == nil && ", "",
          "bindings/test_probes.py", "child_does_not_repeat and go-"),
    Break("numpy's reserve ignores a witness", "bindings/python/native/feed.c",
          "*witnesses->words[1] == witnesses->values[1]", "true",
          "bindings/test_python.py", "drops_its_reserve"),
]
# fmt: on
