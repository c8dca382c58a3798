// SPDX-License-Identifier: MIT
// Prints "work, subject, nanoseconds a call" with tabs between, for bench/packages.py.
"use strict";

const ROUNDS = 8;
const ROUND_NS = 10e6;

// Each subject has a process to itself, so that each call site sees one function.
const subject = process.argv[2];
const calls = require(subject === "fastrand" ? "libfastrand" : subject);
const small = new Uint8Array(16);

function time(call, count) {
  const start = process.hrtime.bigint();
  for (let i = 0; i < count; i++) {
    exports.kept = call();
  }
  return Number(process.hrtime.bigint() - start);
}

function report(work, call) {
  let count = 1;
  while (Math.min(time(call, count), time(call, count)) < ROUND_NS) {
    count *= 2;
  }
  const best = Math.min(...Array.from({ length: ROUNDS }, () => time(call, count)));
  console.log(`${work}\t${subject}\t${best / count}`);
}

report("getRandomValues, 16 B", () => calls.getRandomValues(small));
report("randomBytes(16)", () => calls.randomBytes(16));
report("randomUUID()", () => calls.randomUUID());
report("randomInt(1000)", () => calls.randomInt(1000));
