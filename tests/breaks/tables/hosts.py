"""Breaks in the drop-ins and the packages, which carry the library into other programs."""

from tests.breaks.table import Break

PROVIDER = "dropin/test_provider.py"

# fmt: off
BREAKS = [
    Break("Run: a small stack is served", "dropin/preload/random.c",
          "if (stack_has_room())", "if (true)",
          "dropin/test_hosts.py", "small_stack"),
    Break("Run: the library makes other system calls", "dropin/preload/load.c",
          "fastrand_enter_strict_sandbox();", "fastrand_enter_sandbox();",
          "dropin/test_hosts.py", "only_getrandom"),
    Break("Run: a FIPS configuration is served", "dropin/preload/load.c",
          "config.names_fips || environment_forces_fips()", "environment_forces_fips() * 0",
          "dropin/test_policy.py", "fips"),
    Break("Run: a chosen generator is overruled", "dropin/preload/load.c",
          " && !config.may_choose_generator;", ";",
          "dropin/test_policy.py", "configuration_chose"),
    Break("The provider serves in FIPS mode", "dropin/provider/provider.c",
          "OSSL_OP_RAND && !in_fips_mode(provider)", "OSSL_OP_RAND",
          PROVIDER, "beside_the_fips_provider"),
    Break("RAND_add reaches only its own thread", "dropin/provider/draw.c",
          "carry[i] ^= digest[i];", "carry[i] ^= 0;",
          PROVIDER, "reaches_every_later_draw"),
    Break("The provider hides a failed draw", "dropin/provider/draw.c",
          "fastrand_fill(request->out, request->len);",
          "fastrand_fill(request->out, request->len) > 0;",
          PROVIDER, "without_entropy"),
    Break("Go's take ignores the tick", "bindings/go/internal/library/library.go",
          " && h.tickValue() == noted[1]", "",
          "bindings/test_go.py", "own_tests and without"),
    Break("Go's reserve survives a fork", "bindings/go/internal/library/pure_reserve.go",
          "madvWipeOnFork = 18", "madvWipeOnFork = 0",
          "bindings/test_probes.py", "child_does_not_repeat and without"),
    Break("Go leaves FIPS mode", "bindings/go/fastrand.go",
          "fips140.Enabled() ||", "fips140.Enabled() &&",
          "bindings/test_go.py", "fips_mode and 0-fips140"),
    Break("Rust's take ignores a fork", "bindings/rust/src/library/reserve.rs",
          "let noted = end.cast::<u64>();",
          "let noted = end.cast::<u64>();\nif true { return true; }",
          "bindings/test_probes.py", "child_does_not_repeat and rust"),
]
# fmt: on
