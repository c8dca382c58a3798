// SPDX-License-Identifier: MIT
// node:crypto's calls on a source's draws. Arguments that are not known to be good go to Node's own
// function, so that the error is the very one that it gives.
"use strict";

const { isAnyArrayBuffer, isUint8Array } = require("node:util").types;

const { calls: own } = require("./platform.js");

const MOST_BYTES = 2 ** 31 - 1;
const MOST_WEB_BYTES = 65536;
const MOST_INTEGERS = 2 ** 48 - 1;
const INTEGER_ARRAY = /^(Big)?(Int|Uint)\d+(Clamped)?Array$/;

// V8 keeps an array this short in its heap, and to give an addon its address moves it out, slowly.
const scratch = new Uint8Array(new ArrayBuffer(64));

const isWithin = (number, most) => typeof number === "number" && number >= 0 && number <= most;
const isOptional = (value, type) => value === undefined || typeof value === type;

/** The bytes that randomFill's arguments name, or null if they are bad. */
function rangeOf(buffer, offset = 0, size) {
  const isView = ArrayBuffer.isView(buffer);
  if (
    !(isView || isAnyArrayBuffer(buffer)) ||
    typeof offset !== "number" ||
    !isOptional(size, "number")
  ) {
    return null;
  }
  const unit = buffer.BYTES_PER_ELEMENT ?? 1;
  const start = Math.trunc(offset * unit);
  const length = size === undefined ? buffer.byteLength - start : size * unit;
  if (
    !isWithin(offset * unit, Math.min(buffer.byteLength, MOST_BYTES)) ||
    !isWithin(length, Math.min(buffer.byteLength - start, MOST_BYTES))
  ) {
    return null;
  }
  return new Uint8Array(
    isView ? buffer.buffer : buffer,
    (isView ? buffer.byteOffset : 0) + start,
    Math.trunc(length),
  );
}

exports.makeCalls = (source) => {
  function fill(bytes) {
    const { length } = bytes;
    if (length > scratch.length) {
      source.draws.fill(bytes, length);
    } else {
      source.draws.fill(scratch, length);
      for (let i = 0; i < length; i++) {
        bytes[i] = scratch[i];
        scratch[i] = 0;
      }
    }
    return bytes;
  }

  function randomBytes(size, callback) {
    if (!isWithin(size, MOST_BYTES) || !isOptional(callback, "function")) {
      return own.randomBytes(size, callback);
    }
    const bytes = fill(Buffer.alloc(Math.trunc(size)));
    return callback ? void setImmediate(callback, null, bytes) : bytes;
  }

  function randomFillSync(buffer, offset, size) {
    const isWhole =
      offset === undefined &&
      size === undefined &&
      isUint8Array(buffer) &&
      buffer.length <= MOST_BYTES;
    const bytes = isWhole ? buffer : rangeOf(buffer, offset, size);
    if (!bytes) {
      return own.randomFillSync(buffer, offset, size);
    }
    fill(bytes);
    return buffer;
  }

  function randomFill(buffer, ...rest) {
    const at = rest.slice(0, 3).findIndex((value) => typeof value === "function");
    const bytes =
      at >= 0 && !rest.slice(0, at).includes(undefined) && rangeOf(buffer, ...rest.slice(0, at));
    if (!bytes) {
      return own.randomFill(buffer, ...rest);
    }
    fill(bytes);
    setImmediate(rest[at], null, buffer);
  }

  function getRandomValues(array) {
    const isBytes = isUint8Array(array);
    const holdsIntegers =
      isBytes || (ArrayBuffer.isView(array) && INTEGER_ARRAY.test(array[Symbol.toStringTag]));
    if (!holdsIntegers || array.byteLength > MOST_WEB_BYTES) {
      return own.getRandomValues(...arguments);
    }
    if (array.byteLength > 0) {
      fill(isBytes ? array : rangeOf(array));
    }
    return array;
  }

  function randomInt(min, max, callback) {
    const hasMin = max !== undefined && typeof max !== "function";
    const [low, high, done] = hasMin ? [min, max, callback] : [0, min, max];
    const isGood = Number.isSafeInteger(low) && Number.isSafeInteger(high) && low < high;
    if (!isGood || high - low > MOST_INTEGERS || !isOptional(done, "function")) {
      return own.randomInt(min, max, callback);
    }
    const number = low + source.draws.below(high - low);
    return done ? process.nextTick(done, undefined, number) : number;
  }

  function randomUUID(options) {
    if (options !== undefined) {
      own.randomUUID(options); // for its checks alone
    }
    return source.draws.uuid4();
  }

  function nanoid(length = 21) {
    if (!Number.isInteger(length) || !isWithin(length, MOST_WEB_BYTES)) {
      throw new RangeError(`the length must be a whole number from 0 to ${MOST_WEB_BYTES}`);
    }
    return source.draws.nanoid(length);
  }

  const uuid7 = () => source.draws.uuid7();

  return {
    randomBytes,
    randomFill,
    randomFillSync,
    getRandomValues,
    randomInt,
    randomUUID,
    uuid7,
    nanoid,
  };
};
