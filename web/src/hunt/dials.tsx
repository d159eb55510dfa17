// The strip below the fight: time, and the network.
import type { Signal } from "@preact/signals";
import type { PressFate } from "scathe";
import { plain } from "../words";
import type { Hunt } from "./hunt";

export function Dials({ hunt }: { hunt: Hunt }) {
  const isPaused = hunt.isPaused.value;
  const toggle = () => (isPaused ? hunt.resume() : hunt.scrub(hunt.place));
  return (
    <div class="dials">
      <div class="row">
        <span class="caption">Time</span>
        <Key name="Step back" icon="M4 3v10M13 3v10L6 8z" press={() => hunt.step(-1)} />
        <Key
          name={isPaused ? "Play" : "Pause"}
          icon={isPaused ? "M5 3v10l8-5z" : "M4.500 3h1.500v10h-1.500zM10 3h1.500v10h-1.500z"}
          press={toggle}
        />
        <Key name="Step on" icon="M12 3v10M3 3v10l7-5z" press={() => hunt.step(1)} />
        <Scrubber hunt={hunt} />
        <button type="button" onClick={() => hunt.restart()}>
          Restart
        </button>
      </div>
      <div class="row">
        <span class="caption" title="A server and a client both run in this page">
          Network
        </span>
        <Slider name="Ping" unit="ms" most={500} step={10} value={hunt.ping} />
        <Slider name="Loss" unit="%" most={40} step={1} value={hunt.loss} />
        <Fate hunt={hunt} />
      </div>
    </div>
  );
}

function Key({ name, icon, press }: { name: string; icon: string; press: () => void }) {
  return (
    <button type="button" class="icon" aria-label={name} title={name} onClick={press}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={icon} />
      </svg>
    </button>
  );
}

function Scrubber({ hunt }: { hunt: Hunt }) {
  return (
    <>
      <input
        type="range"
        class="scrubber"
        aria-label="Time"
        max={Math.max(hunt.history.moments.length - 1, 1)}
        value={hunt.place}
        onPointerDown={() => hunt.scrub(hunt.place)}
        onInput={(event) => hunt.scrub(event.currentTarget.valueAsNumber)}
      />
      <span class="reading" data-testid="tick">
        tick {hunt.moment.value?.view.frame.tick ?? 0}
      </span>
    </>
  );
}

interface SliderProps {
  name: string;
  unit: string;
  most: number;
  step: number;
  value: Signal<number>;
}

function Slider({ name, unit, most, step, value }: SliderProps) {
  return (
    <label class="slider">
      {name}
      <input
        type="range"
        max={most}
        step={step}
        value={value.value}
        onInput={(event) => {
          value.value = event.currentTarget.valueAsNumber;
        }}
      />
      <span class="reading">{`${value.value} ${unit}`}</span>
    </label>
  );
}

const FATES: Record<PressFate, string> = {
  Predicted: "predicted, waiting for the server",
  Accepted: "confirmed",
  Rekeyed: "confirmed late",
  Rejected: "refused by the server",
  Lost: "lost, and rolled back",
  TimedOut: "unanswered, and rolled back",
};

function Fate({ hunt }: { hunt: Hunt }) {
  const press = hunt.press.value;
  if (!press) return null;
  const { ability, fate, milliseconds } = press;
  const after = milliseconds === undefined ? "" : ` after ${milliseconds} ms`;
  return (
    <span class={`fate ${fate}`} title="Dashed rings show where the server has each body">
      <i />
      {`${plain(ability)}: ${after && "predicted, "}${FATES[fate]}${after}`}
    </span>
  );
}
