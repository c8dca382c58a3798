// SPDX-License-Identifier: MIT
/// <reference types="node" />
import type * as crypto from "node:crypto";

export const randomBytes: typeof crypto.randomBytes;
export const randomFill: typeof crypto.randomFill;
export const randomFillSync: typeof crypto.randomFillSync;
export const getRandomValues: typeof crypto.getRandomValues;
export const randomInt: typeof crypto.randomInt;
export const randomUUID: typeof crypto.randomUUID;

/** A version 7 UUID. Those of one thread rise strictly. */
export function uuid7(): crypto.UUID;

/** So many characters, or 21, from A-Z, a-z, 0-9, "-" and "_". */
export function nanoid(length?: number): string;

export interface Generator {
  randomBytes: typeof randomBytes;
  randomFill: typeof randomFill;
  randomFillSync: typeof randomFillSync;
  getRandomValues: typeof getRandomValues;
  randomInt: typeof randomInt;
  randomUUID: typeof randomUUID;
  uuid7: typeof uuid7;
  nanoid: typeof nanoid;
}

/** The stream of `fastrand bytes --seed`. Whoever guesses the seed knows all the output. */
export function seeded(
  seed: string | Uint8Array,
  options?: { algorithm?: string; personalization?: string | Uint8Array },
): Generator;

export type Status =
  | {
      source: "libfastrand";
      algorithm: string;
      implementation: string;
      clones: "none" | "reported" | "immediate";
    }
  | { source: "node:crypto"; problem: string };

/** Which generator is in use, and if it is Node's own, why. */
export function status(): Status;
