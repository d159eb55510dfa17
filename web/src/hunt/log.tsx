// The server's combat log.
import { useComputed } from "@preact/signals";
import type { Told } from "scathe";
import { seconds } from "../words";
import type { Hunt } from "./hunt";

const SHOWN = 80;

const keys = new WeakMap<Told, number>();
let lastKey = 0;

/** Two lines of one tick may be alike, so each gets a number when it is first shown. */
function keyOf(line: Told): number {
  if (!keys.has(line)) keys.set(line, ++lastKey);
  return keys.get(line) as number;
}

export function Log({ hunt }: { hunt: Hunt }) {
  const latest = useComputed(() => {
    const tick = hunt.moment.value?.view.frame.tick ?? 0;
    return hunt.lines.value.findLastIndex((line) => line.tick <= tick) + 1;
  }).value;
  const lines = hunt.lines.value.slice(Math.max(latest - SHOWN, 0), latest).reverse();
  const selection = hunt.selection.value;
  // Lines move on while a button is held, so they answer as it goes down.
  const pick = (line: Told) => () => {
    hunt.selection.value = { hit: line };
  };
  return (
    <section class="panel log" aria-label="Combat log">
      <h2>
        Combat log <small>Click a hit to see how its number was made</small>
      </h2>
      <ol class="scroll">
        {lines.map((line) => (
          <li key={keyOf(line)} class={line.text.includes(" cannot use ") ? "refused" : ""}>
            <time>{seconds(line.tick, hunt.tickRate)}</time>
            {line.trace ? (
              <button
                type="button"
                aria-pressed={selection && "hit" in selection && selection.hit === line}
                onPointerDown={pick(line)}
                onClick={pick(line)}
              >
                {line.text}
              </button>
            ) : (
              <span>{line.text}</span>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}
