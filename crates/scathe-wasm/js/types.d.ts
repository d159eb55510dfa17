// The types that cannot be derived from the Rust source. `cargo xtask wasm` adds the rest.

/** An actor, such as `"3v1"`. It stays valid across saves, and names nothing once despawned. */
export type ActorId = `${number}v${number}`;

/** The key of a record, such as `"duel:boar"`. */
export type Key = string;

/** A point or a direction, in metres, with y up. */
export type Vec3 = [x: number, y: number, z: number];

/** Numbers by name. Names are kept as hashes, so read one with `valueIn`. */
export type Values = { readonly values: unique symbol };

/** One variant of a union that `type` tells apart. What is not a record is under `value`. */
export type Tagged<Type, Held> = { type: Type } & ([Held] extends [string | number | unknown[]]
  ? { value: Held }
  : Held);

/** The files of one pack. */
export interface Pack {
  /** The folder that diagnostics show its files under. */
  root?: string;
  /** Its files by their paths in it, such as `pack.ron`. Bytes may be UTF-8 or UTF-16. */
  files: Record<string, string | Uint8Array>;
}

/** What is thrown when a pack, a scenario or a formula is at fault. */
export interface ContentError extends Error {
  diagnostics: Diagnostic[];
}

/** The answer to a command that was refused, and so changed nothing. */
export interface Refused {
  type: "Refused";
  reason: Refusal;
  message: string;
}

/** Something that happened. */
export type Event = { tick: Tick; cause: Cause } & EventKind;

/** Something that the world asked of its host. */
export type Request = { cause: Cause; affinity: Affinity } & RequestKind;

/** One entry of a scenario's journal, as `scathe run --format json` prints it. */
export type Happening = Record<string, unknown>;
