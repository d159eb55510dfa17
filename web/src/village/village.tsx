// What follows harm: a village scenario's chronicle, and who suspects whom at any minute of it.
import { type Signal, useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { Passage, VillageReport } from "scathe";
import type { Workspace } from "../packs/workspace";
import { messageOf } from "../words";
import { Opinions } from "./opinions";
import { Web } from "./web";

const DAY = 24 * 60;

const STORIES = {
  "scenarios/stew.ron": "The stew",
  "scenarios/snare.ron": "The snare",
  "scenarios/brawl.ron": "The brawl",
  "scenarios/year.ron": "A whole year",
};

export function Village({ pack }: { pack: Workspace }) {
  const file = useSignal("scenarios/stew.ron");
  /** Left out, each is as the scenario has it, or its end. */
  const [seed, minute] = [useSignal<number>(), useSignal<number>()];
  const person = useSignal<string>();

  // Opening a story in the editor plays it.
  useSignalEffect(() => {
    const { path } = pack.spot.value;
    if (!(path in STORIES) || path === file.peek()) return;
    file.value = path;
    seed.value = minute.value = person.value = undefined;
  });

  const play = (until?: number): VillageReport | string => {
    try {
      return pack.rules.value.runVillage(file.value, { seed: seed.value, until });
    } catch (error) {
      return messageOf(error);
    }
  };
  const story = useComputed(() => play());
  const then = useComputed(() => (minute.value === undefined ? story.value : play(minute.value)));
  const [whole, now] = [story.value, then.value];

  return (
    <div class="village">
      <p class="intro">
        Scathe goes on after the hit. Wounds run their course, witnesses talk, and blame falls where
        the evidence points, which may be on the wrong person.
      </p>
      <div class="dials">
        <div class="row">
          <span class="caption">Story</span>
          <span class="tabs">
            {Object.entries(STORIES).map(([path, title]) => (
              <button
                key={path}
                type="button"
                aria-pressed={path === file.value}
                onClick={() => {
                  pack.spot.value = { path };
                }}
              >
                {title}
              </button>
            ))}
          </span>
          <button
            type="button"
            class="last"
            onClick={() => {
              seed.value = (typeof whole === "string" ? 0 : whole.seed) + 1;
            }}
          >
            Tell it again with other luck
          </button>
        </div>
        {typeof whole !== "string" && <Clock story={whole} minute={minute} />}
      </div>
      {typeof whole === "string" || typeof now === "string" ? (
        <pre class="note error">{typeof whole === "string" ? whole : now}</pre>
      ) : (
        <>
          <Chronicle story={whole} minute={minute} person={person.value} />
          <section class="panel blame" aria-label="Who suspects whom">
            <h2>
              Who suspects whom <small>Click anyone for their reasons</small>
            </h2>
            <div class="scroll">
              <Web report={now} person={person} />
              <Opinions report={now} person={person.value} />
            </div>
          </section>
        </>
      )}
    </div>
  );
}

interface Timed {
  story: VillageReport;
  minute: Signal<number | undefined>;
}

const dayOf = (minute: number) => Math.floor(minute / DAY) + 1;

function timeOf(minute: number): string {
  const parts = [Math.floor((minute % DAY) / 60), minute % 60];
  return parts.map((it) => String(it).padStart(2, "0")).join(":");
}

function Clock({ story, minute }: Timed) {
  const now = Math.min(minute.value ?? story.minutes, story.minutes);
  return (
    <div class="row">
      <span class="caption">Time</span>
      <input
        type="range"
        class="scrubber"
        aria-label="Time"
        min={story.chronicle[0]?.minute ?? 0}
        max={story.minutes}
        value={now}
        onInput={(event) => {
          minute.value = event.currentTarget.valueAsNumber;
        }}
      />
      <span class="reading wide">{`day ${dayOf(now)}, ${timeOf(now)}`}</span>
    </div>
  );
}

function Chronicle({ story, minute, person }: Timed & { person: string | undefined }) {
  const days = Map.groupBy(story.chronicle.entries(), ([, it]) => dayOf(it.minute));
  const state = (it: Passage) => {
    if (it.minute > (minute.value ?? story.minutes)) return "to-come";
    return person && it.text.includes(person) ? "theirs" : "";
  };
  return (
    <section class="panel chronicle" aria-label="Chronicle">
      <h2>
        Chronicle
        <small>
          seed {story.seed}, hash <code data-testid="hash">{story.hash}</code>
        </small>
      </h2>
      <div class="scroll">
        {story.diagnostics.map(({ line, from, message }) => (
          <p key={from} class="note">{`Line ${line}: ${message}`}</p>
        ))}
        {[...days].map(([day, passages]) => (
          <div key={day}>
            <h3 class="caption">Day {day}</h3>
            {passages.map(([at, it]) => (
              <button
                key={at}
                type="button"
                class={state(it)}
                title="Show the village at this minute"
                onClick={() => {
                  minute.value = it.minute;
                }}
              >
                <time>{timeOf(it.minute)}</time>
                {it.text}
              </button>
            ))}
          </div>
        ))}
      </div>
    </section>
  );
}
