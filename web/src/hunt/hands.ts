// From buttons and a point on the ground to the client's input. People and the autopilot both use it.
import type { Frame, Key, Seen, Session, Vec3 } from "scathe";
import {
  dot,
  isFoe,
  isStanding,
  minus,
  nearest,
  ORIGIN,
  placeOf,
  sideways,
  unit,
} from "./geometry";

/** Each button presses the first of its inputs that starts something. */
export const BUTTONS = {
  primary: { key: "LMB", inputs: ["hunt:attack", "hunt:cast"] },
  secondary: { key: "RMB", inputs: ["hunt:guard", "hunt:place"] },
  reload: { key: "R", inputs: ["hunt:reload"] },
  dodge: { key: "Space", inputs: ["hunt:dodge"] },
};

export type Button = keyof typeof BUTTONS;

export function abilityOn(button: Button, actor: Seen | undefined) {
  return actor?.abilities.find(({ input }) => input && BUTTONS[button].inputs.includes(input));
}

export function playerIn(frame: Frame): Seen | undefined {
  return frame.actors.find((actor) => actor.id === frame.player);
}

export class Hands {
  walk: Vec3 = ORIGIN;
  /** Where on the ground the player points. */
  point: Vec3 = ORIGIN;
  readonly #down = new Set<Button>();
  /** The inputs that the client has been told are down. */
  readonly #held = new Map<Button, Key>();
  /** Buttons that went down since the last frame, which count even if they are up again. */
  readonly #tapped = new Set<Button>();

  hold(button: Button, isDown: boolean): void {
    if (isDown && !this.#down.has(button)) this.#tapped.add(button);
    this.#down[isDown ? "add" : "delete"](button);
  }

  letGo(): void {
    this.walk = ORIGIN;
    this.#down.clear();
    this.#tapped.clear();
  }

  /** Notes that the client has let go of everything, as it does when it joins again. */
  forget(): void {
    this.#held.clear();
  }

  /** Tells the client what is done in this frame. */
  play(session: Session, frame: Frame): void {
    const player = playerIn(frame);
    if (!player?.pose) return;
    session.steer(this.walk, aim(player, this.point, frame.actors));
    for (const button of Object.keys(BUTTONS) as Button[]) {
      const [input, held] = [abilityOn(button, player)?.input, this.#held.get(button)];
      const isTapped = this.#tapped.delete(button);
      if (held && (isTapped || !this.#down.has(button) || held !== input)) {
        session.release(held);
        this.#held.delete(button);
      }
      if (input && (isTapped || this.#down.has(button)) && !this.#held.has(button)) {
        const target = nearest(frame.actors.filter(isFoe), this.point)?.id;
        session.press({ input, target, point: this.point });
        this.#held.set(button, input);
      }
    }
  }
}

/** A view from above has no pitch, so the aim dips to whatever body lies in the line of fire. */
function aim(player: Seen, point: Vec3, actors: Seen[]): Vec3 {
  const eye = player.pose?.eye ?? ORIGIN;
  const line = unit(minus(point, eye));
  const isInLine = (other: Seen) => {
    const offset = minus(placeOf(other), eye);
    const miss = Math.abs(dot(offset, sideways(line)));
    return dot(offset, line) > 0 && miss < (other.radius ?? 0) + 0.3;
  };
  const others = actors.filter((it) => isStanding(it) && it.relation !== "Friendly");
  const body = nearest(others.filter(isInLine), eye)?.pose;
  if (!body) return line;
  const [x, feet, z] = body.position;
  return minus([x, feet + 0.7 * (body.eye[1] - feet), z], eye);
}
