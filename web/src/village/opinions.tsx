// What one villager holds against the others, and the evidence for it.
import type { Reasons, Suspicion, VillageReport } from "scathe";
import { figure } from "../words";

export function Opinions({
  report,
  person,
}: {
  report: VillageReport;
  person: string | undefined;
}) {
  const villager = report.people.find((it) => it.name === person);
  if (!villager) {
    return (
      <div class="opinions">
        {report.verdicts.map((verdict) => (
          <p key={verdict}>{verdict}</p>
        ))}
      </div>
    );
  }
  const { name, is_alive, place, afflictions, reasons } = villager;
  const state = is_alive ? [`is ${place ? `at ${place}` : "away"}`, ...afflictions] : ["is dead"];
  return (
    <div class="opinions">
      <p>
        <b>{name}</b> {state.join(", ")}.
      </p>
      {reasons.length === 0 && <p class="idle">Holds nothing against anybody.</p>}
      {reasons.map((it) => (
        <Towards key={it.other} reasons={it} />
      ))}
    </div>
  );
}

function Towards({ reasons: { other, grudge, fear, suspicions } }: { reasons: Reasons }) {
  const felt = Object.entries({ grudge, fear }).filter(([, level]) => level >= 0.005);
  return (
    <div class="towards">
      <p>
        <b>Towards {other}</b>{" "}
        <span class="idle">{felt.map(([it, level]) => `${it} ${figure(level)}`).join(", ")}</span>
      </p>
      {suspicions.map((it) => (
        <Belief key={it.incident} belief={it} />
      ))}
    </div>
  );
}

function Belief({ belief }: { belief: Suspicion }) {
  const { suspect, of, strength, evidence, is_first_hand, is_right, culprit } = belief;
  return (
    <>
      <p>
        {`${is_first_hand ? "Knows" : "Suspects"} that ${suspect} ${of} `}
        {`(${Math.round(100 * strength)}% sure), because:`}
      </p>
      <ul>
        {[...new Set(evidence)].map((piece) => (
          <li key={piece}>{piece}</li>
        ))}
      </ul>
      {!is_right && <p class="wrong">In truth, {culprit ?? "nobody"} did it.</p>}
    </>
  );
}
