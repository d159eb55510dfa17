// The right of the page: things to try, the pack's files, and its faults.
import { batch } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Workspace } from "../packs/workspace";
import { count } from "../words";
import { mountEditor } from "./code";

/** An edit that one click makes, and another takes back. */
export interface Suggestion {
  label: string;
  path: string;
  before: string;
  after: string;
}

export function Editor({ pack, suggestions }: { pack: Workspace; suggestions: Suggestion[] }) {
  const code = useRef<HTMLDivElement>(null);
  useEffect(() => (code.current ? mountEditor(code.current, pack) : undefined), [pack]);
  return (
    <section class="editor" aria-label="Editor">
      <div class="suggestions">
        <span class="caption">Try an edit</span>
        {suggestions.map((it) => (
          <Try key={it.label} pack={pack} {...it} />
        ))}
      </div>
      <FileBar pack={pack} />
      <div class="code" ref={code} />
      <Problems pack={pack} />
    </section>
  );
}

function Try({ pack, label, path, before, after }: Suggestion & { pack: Workspace }) {
  const text = pack.files.value[path] ?? "";
  const isMade = text.includes(after);
  const [old, fresh] = isMade ? [after, before] : [before, after];
  const from = text.indexOf(old);
  const make = () =>
    batch(() => {
      pack.write(path, text.slice(0, from) + fresh + text.slice(from + old.length));
      pack.spot.value = { path, from, to: from + fresh.length };
    });
  return (
    <button type="button" class="chip" aria-pressed={isMade} disabled={from < 0} onClick={make}>
      {label}
    </button>
  );
}

function FileBar({ pack }: { pack: Workspace }) {
  const { path } = pack.spot.value;
  const edited = pack.edited.value;
  const folders = Map.groupBy(Object.keys(pack.shipped).sort(), (it) => it.replace(/[^/]*$/, ""));
  return (
    <div class="file-bar">
      <select
        aria-label="File"
        value={path}
        onChange={(event) => {
          pack.spot.value = { path: event.currentTarget.value };
        }}
      >
        {[...folders].map(([folder, paths]) => (
          <optgroup key={folder} label={folder || pack.name}>
            {paths.map((it) => (
              <option key={it} value={it}>
                {it + (edited.includes(it) ? " •" : "")}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <button type="button" disabled={!edited.includes(path)} onClick={() => pack.revert(path)}>
        Revert
      </button>
    </div>
  );
}

function Problems({ pack }: { pack: Workspace }) {
  const faults = pack.diagnostics.value;
  const edits = pack.edited.value.length;
  const errors = faults.filter((fault) => fault.severity === "error").length;
  const kept = pack.isUnsaved.value
    ? "This browser cannot keep your edits. Download the pack."
    : edits > 0 && `${count(edits, "edited file")}, kept in this browser`;
  return (
    <div class="problems">
      <div class={`status ${errors > 0 ? "bad" : "good"}`} role="status">
        <i />
        {pack.isBroken.value
          ? `${count(errors, "error")}. The last good rules keep running.`
          : `Running rules ${pack.rules.value.hash.slice(0, 8)}`}
        <span>{kept}</span>
      </div>
      <ul>
        {faults.slice(0, 50).map(({ file: path, line, column, from, to, message, severity }) => (
          <li key={`${path}:${from}:${message}`} class={severity}>
            <button
              type="button"
              disabled={!(path in pack.shipped)}
              onClick={() => {
                pack.spot.value = { path, from, to };
              }}
            >
              <code>{`${path}:${line}:${column}`}</code> {message}
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
