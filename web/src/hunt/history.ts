// The last half minute of the fight, a tick at a time.
import type { Frame, World } from "scathe";
import type { Flourish } from "./flourishes";

/** All that is drawn in one frame. */
export interface View {
  frame: Frame;
  flourishes: Flourish[];
  /** The seconds since the fight began. */
  time: number;
  /** The client's tick, made smooth for whatever fills or drains. */
  clock: number;
}

/** One tick: what the client saw, and a copy of the server's world. */
export interface Moment {
  view: View;
  world: World;
}

const KEPT = 600;

export class History {
  readonly moments: Moment[] = [];

  add(moment: Moment): void {
    this.moments.push(moment);
    if (this.moments.length > KEPT) this.moments.shift()?.world.free();
  }

  /** Forgets all but the first `length`. */
  truncate(length: number): void {
    for (const { world } of this.moments.splice(length)) world.free();
  }
}
