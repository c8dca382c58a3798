// SPDX-License-Identifier: MIT
// Each export is assigned by name, which is how `import` finds it.
"use strict";

const { makeCalls } = require("./calls.js");
const source = require("./source.js");

const calls = makeCalls(source);

function encode(name, text) {
  if (typeof text !== "string" && !(text instanceof Uint8Array)) {
    throw new TypeError(`the ${name} must be a string or a Uint8Array`);
  }
  return typeof text === "string" ? Buffer.from(text) : text;
}

exports.randomBytes = calls.randomBytes;
exports.randomFill = calls.randomFill;
exports.randomFillSync = calls.randomFillSync;
exports.getRandomValues = calls.getRandomValues;
exports.randomInt = calls.randomInt;
exports.randomUUID = calls.randomUUID;
exports.uuid7 = calls.uuid7;
exports.nanoid = calls.nanoid;

exports.seeded = (seed, { algorithm = "auto", personalization = "" } = {}) => {
  if (!source.addon) {
    throw new Error(`a seed needs the C library, and ${source.problem}`);
  }
  const name = Buffer.from(`${String(algorithm).replaceAll("\0", "?")}\0`);
  return makeCalls({
    draws: source.addon.seeded(
      encode("seed", seed),
      name,
      encode("personalization", personalization),
    ),
  });
};

exports.status = () =>
  source.problem
    ? { source: "node:crypto", problem: source.problem }
    : { source: "libfastrand", ...source.addon.status() };
