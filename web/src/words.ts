// Keys and numbers as people read them.
import type { Key, Origin } from "scathe";

/** `hunt:rifle_fire#cooldown` is `rifle fire`. */
export function plain(key: Key): string {
  return key.replace(/^[^:]*:|#.*$/g, "").replaceAll("_", " ");
}

/** To at most two decimals. */
export function figure(value: number): string {
  return String(Math.round(value * 100) / 100);
}

export function seconds(ticks: number, tickRate: number): string {
  return `${(ticks / tickRate).toFixed(1)}s`;
}

export function count(many: number, noun: string): string {
  return `${many} ${noun}${many === 1 ? "" : "s"}`;
}

/** The record that gives a modifier or a hook. */
export function originKey(origin: Origin): Key | undefined {
  return typeof origin === "string" ? undefined : ([Object.values(origin)[0]].flat()[0] as Key);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
