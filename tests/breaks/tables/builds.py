"""Breaks in the build, and in the test of a real machine."""

from tests.breaks.table import Break

MAKE = "builds/test_make.py"
HOST = "host/test_qualify.py"

# fmt: off
BREAKS = [
    Break("A failed module build passes for the one before", "kmod/kbuild.sh",
          'rm -f "$tree/succeeded"\n', "",
          MAKE, "a_failed_module_build"),
    Break("A build folder with a space is removed word by word", "tools/mk/common.mk",
          "ifneq ($(words $(BUILD)),1)", "ifeq ($(BUILD),)",
          MAKE, "a_build_folder_with_a_space"),
    Break("A 32-bit build has narrow offsets and times", "tools/mk/compile.mk",
          "-D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64", "",
          "builds/test_toolchains.py", "files_may_be_large and m32"),
    Break("The host's test goes on without the module", "tests/host/qualify.sh",
          "[ -d /sys/module/fastrand ] ||", "true ||",
          HOST, "an_installed_module_is_left_unloaded"),
    Break("The host's report reveals the personalization", "tests/host/qualify.sh",
          '[ "${file##*/}" = personalization ] || ', "",
          HOST, "root_reveals_no_secret"),
]
# fmt: on
