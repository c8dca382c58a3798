"""The Node package's own tests, its registration, and its installation outside the checkout."""

import json
import re
import shutil

import pytest

from tests.bindings.probes import LIBRARY_PARTS, NODE_PROGRAMS, VERSION, commit_sources, run
from tools.paths import BUILD, ROOT

SHOW_STATUS = "console.log(JSON.stringify(require('libfastrand').status()))"
# Counts the calls that reach the addon.
COUNTED = """
import source from "./node_modules/libfastrand/bindings/node/source.js";
import { randomBytes, randomFill, randomFillSync, randomInt } from "node:crypto";
import { randomUUID, getRandomValues } from "node:crypto";
let calls = 0;
source.draws = new Proxy(source.draws, { get: (draws, name) => (calls++, draws[name]) });
randomBytes(1), randomFillSync(Buffer.alloc(1)), randomFill(Buffer.alloc(1), () => {});
randomInt(6), randomUUID(), crypto.randomUUID();
getRandomValues(Buffer.alloc(1)), crypto.getRandomValues(Buffer.alloc(1));
try { crypto.getRandomValues([]); } catch (error) { console.log(calls, error.name); }
"""


def status(folder=NODE_PROGRAMS, before=""):
    return json.loads(run("node", "-e", before + SHOW_STATUS, cwd=folder))


def own_tests(folder):
    report = run("node", "--test", "--test-reporter=tap", "calls.test.js", cwd=folder)
    return [int(re.search(rf"# {kind} (\d+)", report)[1]) for kind in ("pass", "skipped")]


def test_the_manifest_has_the_projects_version():
    manifest = json.loads((ROOT / "package.json").read_text())
    assert manifest["version"] == VERSION, "run make sync-bindings"


def test_its_own_tests():
    assert status()["source"] == "libfastrand" and own_tests(NODE_PROGRAMS) == [5, 0]


def test_without_the_addon_it_uses_nodes_generator(tmp_path):
    run("node", "--version")
    without = shutil.ignore_patterns("*.node")
    shutil.copytree(BUILD / "node/node_modules", tmp_path / "node_modules", ignore=without)
    shutil.copy(NODE_PROGRAMS / "calls.test.js", tmp_path)
    assert "the addon cannot be loaded" in status(tmp_path)["problem"]
    assert own_tests(tmp_path) == [4, 1]


@pytest.mark.parametrize(
    "before",
    [
        "crypto = require('crypto'); require('crypto').getFips = () => 1;",
        "c = require('crypto'); on = 0; c.getFips = () => on; c.setFips = () => on = 1;"
        "require('libfastrand/register'); c.setFips(true);",
    ],
    ids=["from the start", "later"],
)
def test_in_fips_mode_it_uses_nodes_generator(before):
    assert status(before=before) == {"source": "node:crypto", "problem": "FIPS mode is on"}


def test_register_reaches_named_imports_and_the_global_object(tmp_path):
    (tmp_path / "node_modules").symlink_to(BUILD / "node/node_modules")
    (tmp_path / "main.mjs").write_text(COUNTED)
    assert run("node", "main.mjs", cwd=tmp_path) == "0 TypeMismatchError\n"
    registered = run("node", "--require", "libfastrand/register", "main.mjs", cwd=tmp_path)
    assert registered == "8 TypeMismatchError\n"


@pytest.mark.slow
@pytest.mark.parametrize("way", ["git", "tgz"])
def test_it_installs_as_the_manual_says(tmp_path, way):
    run("npm", "--version")
    parts = ("package.json", "bindings/node", *LIBRARY_PARTS, "LICENSES")
    checkout = commit_sources(tmp_path / "fastrand", *parts) if way == "git" else ROOT
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/node.md").read_text())
    (block,) = (block for block in blocks if way in block)
    (tmp_path / "package.json").write_text("{}")
    run("sh", "-ec", block, cwd=tmp_path, checkout=str(checkout))
    assert status(tmp_path)["source"] == "libfastrand"
    script = "import { seeded } from 'libfastrand'; console.log(seeded('example').nanoid())"
    assert (
        run("node", "--input-type=module", "-e", script, cwd=tmp_path) == "GTewuXQztz1U2z0PbzgWz\n"
    )
