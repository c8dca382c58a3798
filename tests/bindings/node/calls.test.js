// SPDX-License-Identifier: MIT
// The package's calls beside node:crypto's. They must pass with the addon and without it.
"use strict";

const assert = require("node:assert/strict");
const crypto = require("node:crypto");
const { once } = require("node:events");
const { test } = require("node:test");
const { Worker } = require("node:worker_threads");

const ours = require("libfastrand");

const NUMBERS = [undefined, null, "1", NaN, -1, -0.5, 0, 1, 2.5, 3, 70, 81, 2 ** 48, 2 ** 53, 1n];
const BUFFERS = [
  () => Buffer.alloc(80),
  () => new Uint8Array(new ArrayBuffer(99), 8, 5),
  () => new Uint32Array(20),
  () => new BigInt64Array(3),
  () => new Uint8ClampedArray(4),
  () => new Float64Array(4),
  () => new DataView(new ArrayBuffer(9), 1),
  () => new ArrayBuffer(9),
  () => new SharedArrayBuffer(9),
  () => new Uint16Array(0),
  () => new Uint8Array(65537),
  () => [1],
  () => undefined,
];

function bytesOf(value) {
  const isBuffer = value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;
  return new Uint8Array(isBuffer ? value : (value?.buffer ?? 0));
}

/** The error, or else the result's type and which bytes any of several calls changed. */
function outcome(call, makeArguments) {
  const changed = new Set();
  let result;
  try {
    for (let round = 0; round < 6; round++) {
      const given = makeArguments();
      result = call(...given);
      for (const [i, byte] of bytesOf(result).subarray(0, 99).entries()) {
        if (byte) changed.add(i);
      }
    }
  } catch (error) {
    return [error.name, error.code, error.message];
  }
  return [result?.constructor.name, result?.length, [...changed].sort()];
}

function assertAlike(name, makeArguments) {
  const theirs =
    name === "getRandomValues" ? (...all) => crypto.webcrypto[name](...all) : crypto[name];
  assert.deepEqual(outcome(ours[name], makeArguments), outcome(theirs, makeArguments));
}

test("each call takes and refuses what Node's does", () => {
  for (const first of NUMBERS) {
    assertAlike("randomBytes", () => [first]);
    assertAlike("randomBytes", () => [4, first]);
    assertAlike("randomUUID", () => [first]);
    assertAlike("randomUUID", () => [{ disableEntropyCache: first }]);
    for (const second of NUMBERS) {
      assertAlike("randomInt", () => [first, second]);
      BUFFERS.forEach((make) => assertAlike("randomFillSync", () => [make(), first, second]));
    }
  }
  BUFFERS.forEach((make) => assertAlike("getRandomValues", () => [make()]));
  assertAlike("getRandomValues", () => []);
  assertAlike("randomFill", () => [Buffer.alloc(4), 0, 4]);
  assertAlike("randomFill", () => [Buffer.alloc(4), 5, () => {}]);
});

test("callbacks come later, with the result", async () => {
  for (const [name, given, isGood] of [
    ["randomBytes", [16], (bytes) => bytes.length === 16 && bytes.some(Boolean)],
    ["randomFill", [Buffer.alloc(20), 4], (bytes) => !bytes.readInt32LE() && bytes.some(Boolean)],
    ["randomInt", [5, 6], (number) => number === 5],
    ["randomInt", [1], (number) => number === 0],
  ]) {
    let hasReturned = false;
    const answer = new Promise((resolve) =>
      ours[name](...given, (...all) => resolve([hasReturned, ...all])),
    );
    hasReturned = true;
    const [wasLater, error, result] = await answer;
    assert.ok(wasLater && !error && isGood(result), name);
  }
});

test("values cover their ranges", () => {
  const many = (call) => Array.from({ length: 3000 }, call);
  assert.deepEqual(new Set(many(() => ours.randomInt(-1, 2))), new Set([-1, 0, 1]));
  assert.equal(new Set(many(() => ours.nanoid()).join("")).size, 64);
  assert.throws(() => ours.nanoid(-1), RangeError);
  const [fours, sevens] = [many(() => ours.randomUUID()), many(() => ours.uuid7())];
  assert.ok(
    fours.every((id) =>
      /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id),
    ),
  );
  assert.ok(
    sevens.every((id, i) => /^.{13}-7.{3}-[89ab].{16}$/.test(id) && id > (sevens[i - 1] ?? "")),
  );
});

test("workers share no output", async () => {
  const script = `
    const { randomUUID } = require(${JSON.stringify(require.resolve("libfastrand"))});
    require("node:worker_threads").parentPort.postMessage(Array.from({ length: 5000 }, () => randomUUID()));`;
  const workers = Array.from({ length: 4 }, () => new Worker(script, { eval: true }));
  const ids = await Promise.all(workers.map((worker) => once(worker, "message")));
  assert.equal(new Set(ids.flat(2)).size, 20000);
});

test("a bad seed or option is named", { skip: ours.status().source !== "libfastrand" }, () => {
  assert.throws(() => ours.seeded(""), /seed: it is empty/);
  assert.throws(() => ours.seeded(42), /must be a string/);
  assert.throws(() => ours.seeded("x", { algorithm: "aes256\0" }), /algorithm/);
});
