"""Usage: module_zip.py FOLDER. Writes the Go module there, laid out as a module proxy."""

import json
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

MODULE = "fastrand.example/fastrand"
PARTS = ("go.mod", "go.sum", "sources.go", "LICENSE", "LICENSES", "core", "include", "lib")


def main(proxy: Path) -> None:
    version = f"v{Path('VERSION').read_text().strip()}"
    folder = proxy / MODULE / "@v"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "list").write_text(f"{version}\n")
    (folder / f"{version}.info").write_text(json.dumps({"Version": version}))
    (folder / f"{version}.mod").write_bytes(Path("go.mod").read_bytes())
    with ZipFile(folder / f"{version}.zip", "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for part in map(Path, (*PARTS, "bindings/amalgamation.c", "bindings/go")):
            for file in filter(Path.is_file, sorted([part, *part.rglob("*")])):
                archive.write(file, f"{MODULE}@{version}/{file}")
    print(folder / f"{version}.zip")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
