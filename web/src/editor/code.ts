// CodeMirror, kept in step with a workspace.
import { acceptCompletion, autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  hoverTooltip,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import type { Workspace } from "../packs/workspace";
import { complete, explain } from "./completion";
import { notes, showFaults } from "./faults";
import { look, ron } from "./language";

/** Puts an editor of `pack` in `parent`, and gives what takes it away again. */
export function mountEditor(parent: HTMLElement, pack: Workspace): () => void {
  const known = computed(() => ({
    schema: pack.rules.value.schema(),
    keys: pack.rules.value.keys(),
  }));
  const stateOf = (path: string) =>
    EditorState.create({
      doc: pack.files.peek()[path],
      extensions: [
        [lineNumbers(), highlightActiveLine(), drawSelection(), EditorView.lineWrapping],
        [history(), bracketMatching(), closeBrackets(), indentUnit.of("    ")],
        [look, notes, path.endsWith(".ron") ? ron : []],
        autocompletion({ override: [(it) => complete(it, path, known.peek())], icons: false }),
        hoverTooltip((view, pos) => explain(view, pos, path, known.peek())),
        keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab]),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": path }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) pack.write(path, state.doc.toString());
        }),
      ],
    });

  // Each file keeps its own selection and history while another is open.
  const closed = new Map<string, EditorState>();
  let open = pack.spot.peek().path;
  const view = new EditorView({ parent, state: stateOf(open) });
  let revealed: unknown;

  const stopFollowing = effect(() => {
    const spot = pack.spot.value;
    if (spot.path !== open) {
      closed.set(open, view.state);
      open = spot.path;
      view.setState(closed.get(open) ?? stateOf(open));
    }
    replaceText(view, pack.files.value[open] ?? "");
    if (spot !== revealed && spot.from !== undefined) select(view, spot.from, spot.to ?? spot.from);
    revealed = spot;
  });
  const stopMarking = effect(() => {
    const { path } = pack.spot.value;
    const own = pack.diagnostics.value.filter((fault) => fault.file === path);
    // The file is switched by the other effect, which may run after this one.
    queueMicrotask(() => path === open && showFaults(view, own));
  });
  return () => {
    stopFollowing();
    stopMarking();
    view.destroy();
  };
}

/** Makes a change from outside the editor as the least edit, which can be undone like any other. */
function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  const most = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < most && old[from] === text[from]) from++;
  while (tail < most - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const insert = text.slice(from, text.length - tail);
  view.dispatch({ changes: { from, to: old.length - tail, insert } });
}

function select(view: EditorView, from: number, to: number): void {
  const [anchor, head] = [
    Math.min(from, view.state.doc.length),
    Math.min(to, view.state.doc.length),
  ];
  const effects = EditorView.scrollIntoView(anchor, { y: "center" });
  view.dispatch({ selection: { anchor, head }, effects });
}
