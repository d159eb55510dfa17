// What floats over the bodies: name plates, and the hit feedback that the client's model holds.
import type { Seen, ShownNumber, Vec3 } from "scathe";
import { plain } from "../words";
import type { Camera } from "./camera";
import { isStanding, placeOf } from "./geometry";
import type { Hunt } from "./hunt";

/** How far each lane of numbers is from the middle, in points. */
const LANES = [-22, 22, -44, 44];

export function Overlay({ hunt, camera }: { hunt: Hunt; camera: Camera }) {
  const frame = hunt.view.value?.frame;
  if (!frame) return null;
  const at = (point: Vec3, dx = 0, dy = 0) => {
    const [x, y] = camera.toScreen(point);
    return `translate(${x + dx}px, ${y + dy}px)`;
  };
  const explain = ({ target }: ShownNumber) => {
    const hit = hunt.lines.value.findLast(({ tick, trace }) => {
      return (
        tick <= frame.tick && trace?.report.target === target && trace.report.by === frame.player
      );
    });
    if (hit) hunt.selection.value = { hit };
  };
  const { marker, numbers, hurts } = frame;
  const struck = numbers.at(-1)?.point;
  const hurt = Math.max(0, ...hurts.map((it) => it.opacity * Math.min(0.35 + 3 * it.share, 1)));

  return (
    <div class="overlay">
      <div class="hurt" style={{ opacity: hurt }} hidden={hurt === 0} />
      {frame.actors.filter(isStanding).map((actor) => (
        <div key={actor.id} data-actor={actor.label} style={{ transform: at(placeOf(actor)) }}>
          <Plate
            actor={actor}
            isPlayer={actor.id === frame.player}
            lift={1.5 * (actor.radius ?? 0) * camera.zoom + 9}
          />
        </div>
      ))}
      {marker && struck && (
        <div style={{ transform: at(struck), opacity: marker.opacity }}>
          <svg class={`marker ${marker.kind}`} viewBox="-16 -16 32 32" role="img">
            <title>Hit marker</title>
            <path d="M5 5l6 6M-5 5l-6 6M5-5l6-6M-5-5l-6-6" />
            {marker.head && <circle r="14" />}
          </svg>
        </div>
      )}
      {numbers.map((it) => (
        <div
          key={`${it.target}/${it.lane}/${it.point}`}
          style={{
            transform: at(it.point ?? [0, 0, 0], LANES[it.lane], -14 - it.rise),
            opacity: it.opacity,
          }}
        >
          <button
            type="button"
            class={`number ${it.kind}`}
            data-element={plain(it.element ?? "")}
            tabIndex={-1}
            onClick={() => explain(it)}
          >
            {it.text ?? "Blocked"}
          </button>
        </div>
      ))}
    </div>
  );
}

function Plate({ actor, isPlayer, lift }: { actor: Seen; isPlayer: boolean; lift: number }) {
  const { health, label, relation, timers } = actor;
  return (
    <div class={`plate ${relation}`} style={{ bottom: `${lift}px` }}>
      {timers.map((timer) => (
        <span key={timer.effect} class="timer" style={{ "--share": timer.share }}>
          {plain(timer.effect)}
        </span>
      ))}
      <span>{plain(label) + (isPlayer ? " (you)" : "")}</span>
      {health && <span class="bar" style={{ "--share": health.value / (health.max || 1) }} />}
    </div>
  );
}
