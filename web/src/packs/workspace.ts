// One pack as it is being edited: its files, its faults, and the last rules that loaded.
import { batch, computed, type Signal, signal } from "@preact/signals";
import { strToU8, zipSync } from "fflate";
import { check, type Diagnostic, type Key, Rules } from "scathe";
import type { Files } from "./shipped";

/** How long typing must pause before the pack is checked, in milliseconds. */
const PAUSE = 250;

/** A place to show in the editor. A new object is a new request, even for the same place. */
export interface Spot {
  path: string;
  from?: number;
  to?: number;
}

export class Workspace {
  readonly files: Signal<Files>;
  /** Those of the latest files that loaded, which stay while the pack is broken. */
  readonly rules: Signal<Rules>;
  readonly diagnostics = signal<Diagnostic[]>([]);
  /** Whether `rules` are older than the files because those do not load. */
  readonly isBroken = signal(false);
  /** Whether the browser has refused to keep an edit. */
  readonly isUnsaved = signal(false);
  readonly spot: Signal<Spot>;
  readonly edited = computed(() =>
    Object.keys(this.shipped).filter((path) => this.files.value[path] !== this.shipped[path]),
  );
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly name: string,
    readonly shipped: Files,
    firstPath: string,
  ) {
    const kept = Object.entries(shipped).map(([path, text]) => [path, this.#kept(path) ?? text]);
    this.files = signal(Object.fromEntries(kept));
    this.rules = signal(Rules.load([{ files: shipped }]));
    this.spot = signal({ path: firstPath });
    if (this.edited.value.length > 0) this.#load();
  }

  write(path: string, text: string): void {
    if (this.files.value[path] === text) return;
    this.files.value = { ...this.files.value, [path]: text };
    try {
      // A key for each file, so that two tabs do not undo each other's edits of different files.
      if (text === this.shipped[path]) localStorage.removeItem(this.#storageKey(path));
      else localStorage.setItem(this.#storageKey(path), text);
    } catch {
      this.isUnsaved.value = true;
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#load(), PAUSE);
  }

  revert(path: string): void {
    this.write(path, this.shipped[path] ?? "");
  }

  /** Where a record is declared, unless that is in the built-in pack. */
  find(key: Key): Spot | undefined {
    const declaration = `id: "${key.replace(/#.*/, "")}"`;
    for (const [path, text] of Object.entries(this.files.value)) {
      const from = text.indexOf(declaration);
      if (from >= 0) return { path, from, to: from + declaration.length };
    }
    return undefined;
  }

  /** The pack's folder as a zip archive. */
  zip(): Blob {
    const files = Object.entries(this.files.value);
    const entries = files.map(([path, text]) => [`${this.name}/${path}`, strToU8(text)]);
    return new Blob([zipSync(Object.fromEntries(entries)).slice()], { type: "application/zip" });
  }

  #load(): void {
    const packs = [{ files: this.files.value }];
    const diagnostics = check(packs);
    const stopsLoading = (it: Diagnostic) =>
      it.severity === "error" && !it.file.startsWith("scenarios/");
    batch(() => {
      this.diagnostics.value = diagnostics;
      this.isBroken.value = diagnostics.some(stopsLoading);
      if (!this.isBroken.value) this.rules.value = Rules.load(packs);
    });
  }

  #storageKey(path: string): string {
    return `scathe/${this.name}/${path}`;
  }

  #kept(path: string): string | null {
    try {
      return localStorage.getItem(this.#storageKey(path));
    } catch {
      return null;
    }
  }
}
