// SPDX-License-Identifier: MIT
// Chooses between the addon and Node's own generator.
"use strict";

const { getFips } = require("node:crypto");
const { existsSync, readFileSync } = require("node:fs");

const platform = require("./platform.js");

const KERNEL_FIPS = "/proc/sys/crypto/fips_enabled";

/** `problem` is null while `draws` is the addon. */
const source = { draws: platform.draws, addon: null, problem: null };

/** Leaves the addon for good if FIPS mode is on. */
source.heedFips = () => {
  if (
    getFips() ||
    (existsSync(KERNEL_FIPS) && readFileSync(KERNEL_FIPS, "ascii").startsWith("1"))
  ) {
    source.draws = platform.draws;
    source.problem = "FIPS mode is on";
  }
};

try {
  source.draws = source.addon = require("./fastrand.node");
} catch (error) {
  source.problem = `the addon cannot be loaded: ${error.message.split("\n")[0]}`;
}
source.heedFips();

module.exports = source;
