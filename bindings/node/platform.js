// SPDX-License-Identifier: MIT
// Node's own calls, as they were before register.js, and the addon's draws made from them.
"use strict";

const crypto = require("node:crypto");

const URL_SAFE = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

const { randomBytes, randomFill, randomFillSync, randomInt, randomUUID, webcrypto } = crypto;
const getRandomValues = webcrypto.getRandomValues.bind(webcrypto);

let lastStamp = 0n;

/** The layout of libfastrand(3): milliseconds, a 20-bit counter, and 54 random bits. */
function uuid7() {
  const drawn = randomBytes(16);
  const now = BigInt(Date.now());
  lastStamp =
    now > lastStamp >> 20n ? (now << 20n) | BigInt(drawn.readUInt32BE() >>> 13) : lastStamp + 1n;
  const high = ((lastStamp >> 20n) << 16n) | 0x7000n | ((lastStamp >> 8n) & 0xfffn);
  const low = (1n << 63n) | ((lastStamp & 0xffn) << 54n) | (drawn.readBigUInt64BE(8) >> 10n);
  const digits = ((high << 64n) | low).toString(16).padStart(32, "0");
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

exports.calls = { randomBytes, randomFill, randomFillSync, getRandomValues, randomInt, randomUUID };

exports.draws = {
  fill: (view, length) => randomFillSync(view, 0, length),
  below: (bound) => randomInt(bound),
  uuid4: () => randomUUID({ disableEntropyCache: true }),
  uuid7,
  nanoid: (length) => Array.from(randomBytes(length), (byte) => URL_SAFE[byte >> 2]).join(""),
};
