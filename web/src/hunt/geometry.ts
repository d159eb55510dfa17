// The fight is seen from above, so most of this ignores height.
import type { Area, Seen, Vec3 } from "scathe";

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const scale = (a: Vec3, by: number): Vec3 => [a[0] * by, a[1] * by, a[2] * by];
export const minus = (a: Vec3, b: Vec3): Vec3 => add(a, scale(b, -1));
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[2] * b[2];
export const distance = (a: Vec3, b: Vec3): number => Math.hypot(a[0] - b[0], a[2] - b[2]);
export const sideways = (a: Vec3): Vec3 => [-a[2], 0, a[0]];

export const ORIGIN: Vec3 = [0, 0, 0];

/** The level direction of length one, or nothing for a vector with none. */
export function unit(a: Vec3): Vec3 {
  return scale([a[0], 0, a[2]], 1 / (distance(a, ORIGIN) || 1));
}

export function placeOf(actor: Seen): Vec3 {
  return actor.pose?.position ?? ORIGIN;
}

export function nearest(actors: Seen[], to: Vec3): Seen | undefined {
  return actors.toSorted((a, b) => distance(placeOf(a), to) - distance(placeOf(b), to))[0];
}

/** The living who have bodies. */
export function isStanding(actor: Seen): boolean {
  return actor.is_alive && actor.radius !== null;
}

export function isFoe(actor: Seen): boolean {
  return isStanding(actor) && actor.relation === "Hostile";
}

/** The way out of an area for whoever stands in it or at its edge. */
export function wayOut({ figure, origin, facing }: Area, at: Vec3): Vec3 | undefined {
  const offset = minus(at, origin);
  if ("Rect" in figure) {
    const [along, across] = [dot(offset, unit(facing)), dot(offset, sideways(unit(facing)))];
    const isIn = along > 0 && along < figure.Rect.length + 1;
    const isNear = Math.abs(across) < figure.Rect.width / 2 + 0.8;
    return isIn && isNear ? scale(sideways(unit(facing)), across < 0 ? -1 : 1) : undefined;
  }
  const [{ radius = 0 }] = Object.values(figure) as [{ radius?: number }];
  return distance(at, origin) < radius + 0.8 ? unit(offset) : undefined;
}
