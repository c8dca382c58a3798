// SPDX-License-Identifier: MIT
// `make lint` compiles this against the package's types.
import { nanoid, randomBytes, randomInt, seeded, status, uuid7 } from "libfastrand";

const found = status();
export const text: string = found.source === "libfastrand" ? found.clones : found.problem;
export const ids: string[] = [
  uuid7(),
  nanoid(8),
  seeded("x", { algorithm: "blake3" }).randomUUID(),
];
export const bytes: Buffer = randomBytes(randomInt(1, 7));
// @ts-expect-error A size is a number.
randomBytes("16");
