// SPDX-License-Identifier: MIT
// Builds the addon. A failure fails no installation, since the package then uses node:crypto.
"use strict";

const { spawnSync } = require("node:child_process");

const build = ["../compile.sh", "fastrand.node", "native/addon.c"];

if (
  process.platform === "linux" &&
  spawnSync("sh", build, { cwd: __dirname, stdio: "inherit" }).status !== 0
) {
  console.warn(
    "libfastrand: the addon was not built, so node:crypto will serve. It needs a C compiler.",
  );
}
