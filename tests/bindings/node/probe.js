// SPDX-License-Identifier: MIT
// Uses the package as a program would. tests/bindings/probes.py describes the commands.
"use strict";

const { existsSync } = require("node:fs");

const fastrand = require("libfastrand");

const [command, ...words] = process.argv.slice(2);

if (command === "seeded") {
  const [result, algorithm, seed, personalization] = words;
  const rng = fastrand.seeded(seed, { algorithm, personalization });
  const results = {
    bytes: () =>
      Buffer.concat([7, 9993, 90000].map((size) => rng.randomBytes(size))).toString("hex"),
    int: () => String(rng.randomInt(1, 1000001)),
    uuid: () => rng.randomUUID(),
    nanoid: () => rng.nanoid(),
  };
  console.log(results[result]());
} else {
  const draws = (count) => Array.from({ length: count }, () => fastrand.randomUUID());
  draws(1000);
  console.log("ready");
  const waiting = setInterval(() => {
    if (existsSync("/tmp/go")) {
      console.log(draws(100).join("\n"));
      clearInterval(waiting);
    }
  }, 50);
}
