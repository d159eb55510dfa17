// Diagnostics in the editor: underlined, and spelt out below their lines.
import { forEachDiagnostic, setDiagnostics } from "@codemirror/lint";
import { type EditorState, type Range, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Diagnostic } from "scathe";

export function showFaults(view: EditorView, faults: Diagnostic[]): void {
  const end = view.state.doc.length;
  const shown = faults.map(({ from, to, severity, message, help }) => ({
    from: Math.min(from, end),
    to: Math.min(to, end),
    severity,
    message: help ? `${message}; ${help}` : message,
  }));
  view.dispatch(setDiagnostics(view.state, shown));
}

class Note extends WidgetType {
  constructor(
    readonly text: string,
    readonly severity: string,
    readonly line: number,
  ) {
    super();
  }

  override eq(other: Note): boolean {
    return other.text === this.text && other.line === this.line;
  }

  toDOM(): HTMLElement {
    const note = document.createElement("div");
    note.dataset.line = String(this.line);
    return Object.assign(note, { className: `note ${this.severity}`, textContent: this.text });
  }
}

function notesOf(state: EditorState): DecorationSet {
  const notes: Range<Decoration>[] = [];
  forEachDiagnostic(state, ({ message, severity }, from) => {
    const line = state.doc.lineAt(from);
    const widget = new Note(message, severity, line.number);
    notes.push(Decoration.widget({ widget, block: true, side: 1 }).range(line.to));
  });
  return Decoration.set(notes, true);
}

export const notes = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (_, transaction) => notesOf(transaction.state),
  provide: (field) => EditorView.decorations.from(field),
});
