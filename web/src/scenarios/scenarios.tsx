// The pack's tests, run in the page.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { ContentError, Diagnostic, Rules, ScenarioReport } from "scathe";
import type { Workspace } from "../packs/workspace";
import { count, seconds } from "../words";

/** How one went. One that cannot be read has no report. */
interface Result {
  file: string;
  report?: ScenarioReport;
  faults: Diagnostic[];
}

function play(rules: Rules, file: string): Result {
  try {
    const report = rules.runScenario(file);
    return { file, report, faults: report.diagnostics };
  } catch (error) {
    return { file, faults: (error as ContentError).diagnostics ?? [] };
  }
}

export function Scenarios({ pack }: { pack: Workspace }) {
  const rules = pack.rules.value;
  const results = useSignal<Result[]>([]);
  const chosen = useSignal("scenarios/the_hunt.ron");

  useEffect(() => {
    const waiting = rules.scenarios;
    results.value = [];
    // One at a time, so that typing goes on between them.
    const timer = setInterval(() => {
      const file = waiting.shift();
      if (file) results.value = [...results.value, play(rules, file)];
      else clearInterval(timer);
    });
    return () => clearInterval(timer);
  }, [rules, results]);

  const done = results.value;
  const failed = done.filter((it) => !it.report?.passed).length;
  const shown = done.find((it) => it.file === chosen.value);
  return (
    <div class="scenarios">
      <p class="intro">
        A scenario is a scripted fight with expectations: a unit test that a designer can write.
        These run again on every edit, and end on the same hash here as on any other machine.
      </p>
      <section class="panel" aria-label="Scenarios">
        <h2>
          {done.length - failed} passed
          {failed > 0 && <span class="bad">{failed} failed</span>}
        </h2>
        <ul class="scroll choices">
          {done.map(({ file, report }) => (
            <li key={file} class={report?.passed ? "good" : "bad"}>
              <button
                type="button"
                aria-pressed={file === chosen.value}
                onClick={() => {
                  chosen.value = file;
                  pack.spot.value = { path: file };
                }}
              >
                <i />
                {file.replace(/^scenarios\/|\.ron$/g, "")}
              </button>
            </li>
          ))}
        </ul>
      </section>
      <section class="panel log" aria-label="Result">
        {shown && <Report pack={pack} result={shown} tickRate={rules.tickRate} />}
      </section>
    </div>
  );
}

function Report({ pack, result, tickRate }: { pack: Workspace; result: Result; tickRate: number }) {
  const { file, report, faults } = result;
  const lines = report?.log.filter((line) => !line.is_routine).slice(0, 1000) ?? [];
  return (
    <>
      <h2>
        {file} {report && <small>{count(report.ticks, "tick")}</small>}
      </h2>
      <div class="scroll">
        {report && (
          <p class="hash">
            Ends on hash <code data-testid="hash">{report.hash}</code>, as{" "}
            <code>{`scathe run ${pack.name}/${file}`}</code> does on the downloaded pack.
          </p>
        )}
        {faults.map(({ file: path, line, from, to, message, severity }) => (
          <button
            key={`${from}${message}`}
            type="button"
            class={`note ${severity}`}
            onClick={() => {
              pack.spot.value = { path, from, to };
            }}
          >
            Line {line}: {message}
          </button>
        ))}
        <ol>
          {[...lines.entries()].map(([at, { tick, text }]) => (
            <li key={at}>
              <time>{seconds(tick, tickRate)}</time>
              <span>{text}</span>
            </li>
          ))}
        </ol>
      </div>
    </>
  );
}
