"""What programs repeat in two clones from generators of their own, once the kernel has reseeded."""

import shutil

from bench.report import RESULTS, print_table, progress, write_csv
from tests.bindings.guests import JAVA, NODE, SCRIPTS, add_java, add_node, shared_by_clones
from tests.dropin.support import add_dropin
from tools.guest.image import Image
from tools.guest.kernel import find_kernel
from tools.guest.machine import Guest, Machine

REGISTER = "--require /node/node_modules/libfastrand/bindings/node/register.js"
PROVIDER = "-Djava.security.properties=/security"
WAYS = ("As it is", "Under run", "With the package")


def add_programs(image: Image) -> dict[str, list[str]]:
    """Each program's command line in each of WAYS that it has."""
    add_dropin(image)
    image.add_program(RESULTS / "libraries")
    for library in ("libgnutls.so.30", "libgcrypt.so.20"):
        image.add_library(library)
    programs = {"c": ["libraries", "fastrand run libraries"]}
    if shutil.which("node"):
        add_node(image)
        node = f"{NODE} {SCRIPTS}/unchanged.mjs"
        programs["node"] = [node, f"fastrand run {node}", node.replace(NODE, f"{NODE} {REGISTER}")]
    if shutil.which("jlink"):
        add_java(image)
        image.add_file("/security", b"security.provider.1=Fastrand\nsecurity.provider.13=SUN\n")
        java = f"{JAVA} Repeats"
        programs["java"] = [java, f"fastrand run {java}", f"{JAVA} {PROVIDER} Repeats"]
    return programs


def main() -> None:
    image = Image(find_kernel("6.12"))
    commands = {
        f"{name}{way}": command
        for name, ways in add_programs(image).items()
        for way, command in enumerate(ways)
    }
    progress("starting the programs in a guest, which takes minutes")
    with Guest(image, Machine(memory_mib=1536)) as guest:
        shared = shared_by_clones(guest, commands)
    rows: dict[str, dict[str, str]] = {}
    for name, counts in shared.items():
        for label, count in counts.items():
            row = rows.setdefault(label, {"Source": label, **dict.fromkeys(WAYS, "")})
            row[WAYS[int(name[-1])]] = str(count)
    write_csv("repeats", list(rows.values()))
    print_table("Draws that two clones share, of the first 100", list(rows.values()))


if __name__ == "__main__":
    main()
