// SPDX-License-Identifier: MIT
// A program that knows nothing of the package. It draws as `probe burst` does, from each source.
import { randomBytes, randomInt, randomUUID, getRandomValues } from "node:crypto";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout } from "node:timers/promises";

const fromTools = createRequire(new URL("../../../../tools/", import.meta.url));
const { nanoid } = await import(fromTools.resolve("nanoid"));
const uuid = fromTools("uuid");

const sources = {
  randomBytes: () => randomBytes(8).toString("hex"),
  randomUUID: () => randomUUID(),
  randomInt: () => randomInt(2 ** 48 - 1),
  getRandomValues: () => getRandomValues(new BigUint64Array(1))[0],
  "crypto.randomUUID": () => crypto.randomUUID(),
  "uuid.v4": () => uuid.v4(),
  "uuid.v7": () => uuid.v7().slice(-10),
  nanoid: () => nanoid(),
};

for (const draw of Object.values(sources)) {
  Array.from({ length: 20 }, draw);
}
console.log("ready");
while (!existsSync(process.argv[2] ?? "/tmp/go")) {
  await setTimeout(50);
}
for (const [name, draw] of Object.entries(sources)) {
  console.log(Array.from({ length: 100 }, () => `${name} ${draw()}`).join("\n"));
}
