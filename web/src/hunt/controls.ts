// The keyboard and the mouse.
import type { Vec3 } from "scathe";
import { add, ORIGIN, unit } from "./geometry";
import type { Button } from "./hands";
import type { Hunt } from "./hunt";
import { LOADOUTS } from "./loadouts";

/** By the key's place, so that any layout has them under the left hand. */
const WAYS: Record<string, Vec3> = {
  KeyW: [0, 0, 1],
  KeyA: [-1, 0, 0],
  KeyS: [0, 0, -1],
  KeyD: [1, 0, 0],
  ArrowUp: [0, 0, 1],
  ArrowLeft: [-1, 0, 0],
  ArrowDown: [0, 0, -1],
  ArrowRight: [1, 0, 0],
};

const KEYS: Record<string, Button> = { KeyR: "reload", Space: "dodge" };

export class Controls {
  readonly #walking = new Set<string>();

  constructor(readonly hunt: Hunt) {}

  /** Hands the hunter to the visitor, or back to the autopilot. */
  setByHand(isByHand: boolean): void {
    this.#walking.clear();
    this.hunt.hands.letGo();
    this.hunt.isByHand.value = isByHand;
  }

  key(event: KeyboardEvent, isDown: boolean): void {
    if (isDown && (event.ctrlKey || event.metaKey || event.altKey)) return;
    const { code } = event;
    const [button, action] = [KEYS[code], this.#actionOf(code)];
    if (!(code in WAYS) && !button && !action) return;
    event.preventDefault();
    if (event.repeat) return;
    if (action) {
      if (isDown) action();
      return;
    }
    if (isDown && !this.hunt.isByHand.value) this.setByHand(true);
    if (button) this.hunt.hands.hold(button, isDown);
    else this.#walking[isDown ? "add" : "delete"](code);
    this.hunt.hands.walk = unit(
      [...this.#walking].map((it) => WAYS[it] ?? ORIGIN).reduce(add, ORIGIN),
    );
  }

  /** Takes where the mouse points and which of its buttons are down. */
  mouse(point: Vec3, buttons: number): void {
    if (!this.hunt.isByHand.value || this.hunt.isPaused.value) return;
    this.hunt.hands.point = point;
    this.hunt.hands.hold("primary", (buttons & 1) !== 0);
    this.hunt.hands.hold("secondary", (buttons & 2) !== 0);
  }

  #actionOf(code: string): (() => void) | undefined {
    const { hunt } = this;
    const loadout = code.startsWith("Digit") && LOADOUTS[Number(code.slice(5)) - 1];
    if (loadout) return () => hunt.equip(loadout);
    return {
      KeyQ: () => hunt.setSnare(),
      KeyP: () => (hunt.isPaused.value ? hunt.resume() : hunt.scrub(hunt.place)),
      Comma: () => hunt.step(-1),
      Period: () => hunt.step(1),
      Escape: () => this.setByHand(false),
    }[code];
  }
}
