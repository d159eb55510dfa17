// The villagers in a ring, with an arrow from each to whomever they blame.
import type { Signal } from "@preact/signals";
import type { Suspicion, VillageReport, Villager } from "scathe";

const RING = 128;
const HEAD = 21;

type Point = [number, number];

export function Web({
  report,
  person,
}: {
  report: VillageReport;
  person: Signal<string | undefined>;
}) {
  const { people } = report;
  const seat = (name: string): Point => {
    const turn = (2 * Math.PI * people.findIndex((it) => it.name === name)) / people.length;
    return [1.2 * RING * Math.sin(turn), -RING * Math.cos(turn)];
  };
  const all = people.flatMap((it) => it.reasons).flatMap((it) => it.suspicions);
  // One arrow for each pair, which shows their surest belief.
  const pairs = Map.groupBy(all, (it) => `${it.who}\n${it.suspect}`);
  const chosen = person.value;
  return (
    <>
      <svg class="web" viewBox="-190 -160 380 320">
        <title>Who suspects whom</title>
        {["right", "wrong"].map((it) => (
          <marker
            key={it}
            id={it}
            class={it}
            markerUnits="userSpaceOnUse"
            orient="auto"
            overflow="visible"
          >
            <path d="M-3-4.500L6 0L-3 4.500z" />
          </marker>
        ))}
        {[...pairs].map(([pair, beliefs]) => {
          const surest = beliefs.reduce((a, b) => (b.strength > a.strength ? b : a));
          const isDim = chosen && chosen !== surest.who && chosen !== surest.suspect;
          return <Arrow key={pair} belief={surest} seat={seat} opacity={isDim ? 0.12 : 0.9} />;
        })}
        {people.map((it) => (
          <Head
            key={it.name}
            villager={it}
            at={seat(it.name)}
            isCulprit={all.some(({ culprit }) => culprit === it.name)}
            person={person}
          />
        ))}
      </svg>
      <p class="legend">
        <span class="right">blames rightly</span>
        <span class="wrong">blames wrongly</span>
        <span class="culprit">did it</span>
        <span class="hurt">is hurt</span>
      </p>
    </>
  );
}

interface ArrowProps {
  belief: Suspicion;
  seat: (name: string) => Point;
  opacity: number;
}

function Arrow({ belief, seat, opacity }: ArrowProps) {
  const [from, to] = [seat(belief.who), seat(belief.suspect)];
  // Bent to its own side, so that two who blame each other do not share a line.
  const bend: Point = [
    0.3 * (from[0] + to[0]) + 0.08 * (to[1] - from[1]),
    0.3 * (from[1] + to[1]) - 0.08 * (to[0] - from[0]),
  ];
  const edge = ([x, y]: Point, gap: number) => {
    const share = gap / Math.hypot(bend[0] - x, bend[1] - y);
    return `${x + (bend[0] - x) * share},${y + (bend[1] - y) * share}`;
  };
  const kind = belief.is_right ? "right" : "wrong";
  return (
    <path
      class={`arrow ${kind}`}
      d={`M${edge(from, HEAD)}Q${bend} ${edge(to, HEAD + 8)}`}
      stroke-width={0.8 + 2.4 * belief.strength}
      marker-end={`url(#${kind})`}
      opacity={opacity}
    />
  );
}

interface HeadProps {
  villager: Villager;
  at: Point;
  isCulprit: boolean;
  person: Signal<string | undefined>;
}

function Head({ villager: { name, is_alive, hurt }, at: [x, y], isCulprit, person }: HeadProps) {
  const marks = [isCulprit && "culprit", hurt > 0 && "hurt", !is_alive && "dead"];
  return (
    <foreignObject x={x - HEAD} y={y - HEAD} width={2 * HEAD} height={2 * HEAD}>
      <button
        type="button"
        class={marks.filter(Boolean).join(" ")}
        aria-pressed={person.value === name}
        onClick={() => {
          person.value = person.value === name ? undefined : name;
        }}
      >
        {name}
      </button>
    </foreignObject>
  );
}
