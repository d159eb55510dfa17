// One hit's way through its pipeline.
import { useSignal } from "@preact/signals";
import type { HitTrace, TraceStep } from "scathe";
import { RecordLink } from "../packs/link";
import type { Workspace } from "../packs/workspace";
import { count, figure, originKey } from "../words";

export function Trace({ pack, text, trace }: { pack: Workspace; text: string; trace: HitTrace }) {
  const showsAll = useSignal(false);
  const { base, steps, report } = trace;
  const matters = (step: TraceStep) => step.before !== step.after || step.result === "Ended";
  const idle = steps.filter((step) => !matters(step)).length;
  const most = Math.max(base, report.health_lost, ...steps.map((step) => step.after), 1e-6);
  const amount = (value: number) => (
    <td class="amount" style={{ "--share": value / most }}>
      {figure(value)}
    </td>
  );
  return (
    <div class="scroll">
      <p class="lead">{text}</p>
      <table class="figures" aria-label="Trace">
        <tbody>
          <tr>
            <th>
              Base <RecordLink pack={pack} to={report.damage_type} /> damage
            </th>
            <td />
            {amount(base)}
          </tr>
          {[...steps.entries()]
            .filter(([, step]) => showsAll.value || matters(step))
            .map(([at, step]) => {
              const origin = step.origin && originKey(step.origin);
              return (
                <tr key={at} class={matters(step) ? "" : "idle"}>
                  <th>
                    {step.name} {origin && <RecordLink pack={pack} to={origin} />}
                  </th>
                  <td>{change(step)}</td>
                  {amount(step.after)}
                </tr>
              );
            })}
          <tr class="total">
            <th>Taken from health</th>
            <td />
            {amount(report.health_lost)}
          </tr>
        </tbody>
      </table>
      <button
        type="button"
        class="link"
        onClick={() => {
          showsAll.value = !showsAll.value;
        }}
      >
        {`${showsAll.value ? "Hide" : "Show"} ${count(idle, "stage")} that changed nothing`}
      </button>
    </div>
  );
}

function change({ result, before, after }: TraceStep): string {
  if (result !== "Ran") {
    return { Bypassed: "bypassed", Unmet: "condition unmet", Ended: "stops here" }[result];
  }
  return before === after ? "" : `${after > before ? "+" : "−"}${figure(Math.abs(after - before))}`;
}
