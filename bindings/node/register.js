// SPDX-License-Identifier: MIT
// `node --require libfastrand/register` puts the package's calls in place of Node's.
"use strict";

const crypto = require("node:crypto");
const { syncBuiltinESMExports } = require("node:module");

const {
  randomBytes,
  randomFill,
  randomFillSync,
  randomInt,
  randomUUID,
  getRandomValues,
} = require("./index.js");
const source = require("./source.js");

if (!source.problem) {
  const ownSetFips = crypto.setFips;

  function setFips(enable) {
    ownSetFips(enable);
    source.heedFips();
  }

  Object.assign(crypto, {
    randomBytes,
    randomFill,
    randomFillSync,
    randomInt,
    randomUUID,
    setFips,
  });
  // node:crypto's getRandomValues calls the global object's.
  Object.assign(Object.getPrototypeOf(crypto.webcrypto), {
    getRandomValues,
    randomUUID: () => randomUUID(),
  });
  syncBuiltinESMExports();
}
