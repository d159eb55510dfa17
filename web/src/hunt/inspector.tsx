// What the server knows of one actor or one hit, at the tick that is shown.
import { useSignal } from "@preact/signals";
import type { Actor, Breakdown, Key, World } from "scathe";
import { RecordLink } from "../packs/link";
import type { Workspace } from "../packs/workspace";
import { figure, originKey, plain, seconds } from "../words";
import type { Hunt } from "./hunt";
import { Trace } from "./trace";

const TABS = ["State", "Stats", "Why not"] as const;

export function Inspector({ hunt }: { hunt: Hunt }) {
  const tab = useSignal<(typeof TABS)[number]>("State");
  const selection = hunt.selection.value;
  if (selection && "hit" in selection && selection.hit.trace) {
    const close = () => {
      hunt.selection.value = undefined;
    };
    return (
      <section class="panel" aria-label="Inspector">
        <h2>
          How this hit was worked out
          <button type="button" class="link" onClick={close}>
            Close
          </button>
        </h2>
        <Trace pack={hunt.pack} text={selection.hit.text} trace={selection.hit.trace} />
      </section>
    );
  }

  const { world, view } = hunt.moment.value ?? {};
  const id = selection && "actor" in selection ? selection.actor : view?.frame.player;
  const actor = id && world?.actor(id);
  const label = view?.frame.actors.find((it) => it.id === id)?.label;
  return (
    <section class="panel" aria-label="Inspector">
      <h2>
        {plain(label ?? "Gone")} <small>Click anyone in the fight</small>
        <span class="tabs">
          {TABS.map((it) => (
            <button
              key={it}
              type="button"
              aria-pressed={tab.value === it}
              onClick={() => {
                tab.value = it;
              }}
            >
              {it}
            </button>
          ))}
        </span>
      </h2>
      {world && actor && (
        <div class="scroll">
          {tab.value === "State" && <State hunt={hunt} actor={actor} />}
          {tab.value === "Stats" && <Stats pack={hunt.pack} world={world} actor={actor} />}
          {tab.value === "Why not" && <Refusals hunt={hunt} actor={actor} tick={world.tick} />}
        </div>
      )}
    </section>
  );
}

function State({ hunt, actor }: { hunt: Hunt; actor: Actor }) {
  const { pack, tickRate } = hunt;
  const { health, zone, drop } = actor;
  const pill = (key: Key, note?: string | false, active = false) => (
    <span class={active ? "pill active" : "pill"}>
      <RecordLink pack={pack} to={key} />
      {note && <small>{note}</small>}
    </span>
  );
  const rows = {
    Is: [
      pill(zone?.zone ?? drop?.stack.item ?? actor.archetype),
      health && <span key="health">{`${figure(health.value)} of ${health.max} health`}</span>,
    ],
    Tags: [...new Set(actor.tags)].map((tag) => pill(tag)),
    Effects: actor.effects.map(({ effect, stacks, left }) => {
      const notes = [
        effect.split("#")[1],
        stacks > 1 && `×${stacks}`,
        left && seconds(left, tickRate),
      ];
      return pill(effect, notes.filter(Boolean).join(" "));
    }),
    Abilities: actor.abilities.map(({ ability, blocked }) => {
      const isRunning = actor.running.some((it) => it.ability === ability);
      return pill(ability, blocked !== null && seconds(blocked.left, tickRate), isRunning);
    }),
    Holds: Object.values(actor.equipment).map((item) => pill(item)),
  };
  return (
    <dl class="facts">
      {Object.entries(rows).map(([name, pills]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{pills.length > 0 ? pills : <span class="idle">none</span>}</dd>
        </div>
      ))}
    </dl>
  );
}

function Stats({ pack, world, actor }: { pack: Workspace; world: World; actor: Actor }) {
  const stats = Object.entries(world.stats(actor.id)).map(([key, stat]) => {
    const breakdown = world.breakdown(actor.id, key);
    const sources = breakdown.modifiers.length + breakdown.conditional.length;
    return {
      key,
      ...stat,
      breakdown,
      rank: 2 * sources + Number(breakdown.base_origin !== "Default"),
    };
  });
  // What something has changed comes first.
  stats.sort((a, b) => b.rank - a.rank);
  return (
    <table class="figures" aria-label="Stats">
      {stats.map(({ key, value, max, breakdown, rank }) => (
        <tbody key={key}>
          <tr class={rank > 0 ? "total" : ""}>
            <th>
              <RecordLink pack={pack} to={key} />
            </th>
            <td>{figure(value) + (max === null ? "" : ` of ${figure(max)}`)}</td>
          </tr>
          {rank > 0 && <Sources pack={pack} breakdown={breakdown} />}
        </tbody>
      ))}
    </table>
  );
}

const BASES = {
  Default: "the stat's own",
  Derived: "from the stat's formula",
  Archetype: "from the archetype",
  Set: "set by the game",
};

function Sources({ pack, breakdown }: { pack: Workspace; breakdown: Breakdown }) {
  const { base, base_origin, modifiers, conditional } = breakdown;
  return (
    <>
      <tr class="source">
        <th>base, {BASES[base_origin]}</th>
        <td>{figure(base)}</td>
      </tr>
      {[...[...modifiers, ...conditional].entries()].map(
        ([at, { origin, op, value, standing }]) => {
          const key = originKey(origin);
          return (
            <tr key={at} class={standing === "Counts" ? "source" : "source idle"}>
              <th>
                {op} from {key ? <RecordLink pack={pack} to={key} /> : "the game"}
                {{ Counts: "", Unmet: ", condition unmet", Scoped: ", for some hits" }[standing]}
              </th>
              <td>{figure(value)}</td>
            </tr>
          );
        },
      )}
    </>
  );
}

function Refusals({ hunt, actor, tick }: { hunt: Hunt; actor: Actor; tick: number }) {
  const own = [...hunt.attempts.value.entries()].filter(([, it]) => {
    return it.actor === actor.id && it.refusal && it.tick <= tick;
  });
  if (own.length === 0) return <p class="idle">No press or proc has been refused yet.</p>;
  return (
    <ol class="refusals">
      {own
        .slice(-40)
        .reverse()
        .map(([at, { tick, attempt, refusal }]) => {
          const [kind, key] =
            typeof attempt === "string" ? [attempt] : Object.entries(attempt).flat();
          return (
            <li key={at}>
              <time>{seconds(tick, hunt.tickRate)}</time>
              <span>
                {kind} {key && <RecordLink pack={hunt.pack} to={key} />}: {refusal}
              </span>
            </li>
          );
        })}
    </ol>
  );
}
