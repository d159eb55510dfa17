// Completion and hover text, from the schema of the rules that are loaded.
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from "@codemirror/autocomplete";
import type { EditorView, Tooltip } from "@codemirror/view";
import type { FieldSchema, Key, Schema, Shape } from "scathe";
import { type Place, placeAfter, Reader } from "./place";

/** All that the editor knows of content. */
export interface Knowledge {
  schema: Schema;
  keys: Record<string, Key[]>;
}

export function complete(
  context: CompletionContext,
  path: string,
  known: Knowledge,
): CompletionResult | null {
  const { state, pos } = context;
  const place = placeAfter(state.sliceDoc(0, pos), path, known.schema);
  if (!place) return null;
  if (place.inString !== undefined) return completeKey(place, place.inString, pos, known);
  const word = context.matchBefore(/\w+/);
  if (/^\d/.test(word?.text ?? "") || (!word && !context.explicit)) return null;
  return { from: word?.from ?? pos, options: wordsAt(place, known), validFor: /^\w*$/ };
}

/** A whole string may be a key, and so may what a formula puts in single quotes. */
function completeKey(place: Place, text: string, pos: number, known: Knowledge) {
  const quoted = text.split("'");
  const isQuoted = quoted.length % 2 === 0;
  const all = Object.keys(known.keys).map((registry): Shape => ({ type: "Key", registry }));
  const typed = quoted.at(-1) ?? "";
  const options = keysOf(isQuoted ? all : place.values, known);
  return { from: pos - typed.length, options, validFor: /^[\w:./-]*$/ };
}

function keysOf(shapes: Shape[], { schema, keys }: Knowledge): Completion[] {
  const reader = new Reader(schema);
  const options = reader.spread(shapes).flatMap((shape) => {
    const declared = shape.type === "Key" ? (keys[shape.registry] ?? []) : [];
    return declared.map((label) => ({ label, detail: reader.describe(shape) }));
  });
  return distinct(options);
}

function wordsAt({ fields, values }: Place, known: Knowledge): Completion[] {
  const reader = new Reader(known.schema);
  const named = fields.map((field) => ({
    label: field.name,
    apply: `${field.name}: `,
    detail: reader.describe(field.shape),
    info: about(field),
    boost: field.required ? 2 : 1,
  }));
  const variants = reader.variants(values).map(({ name, doc, body }) => {
    const option = { label: name, info: doc.trim() };
    return body ? snippetCompletion(`${name}(\${})`, option) : option;
  });
  const isBool = reader.spread(values).some((shape) => shape.type === "Bool");
  const keys = keysOf(values, known).map((key) => ({ ...key, apply: `"${key.label}"` }));
  const truths = isBool ? [{ label: "true" }, { label: "false" }] : [];
  return distinct([...named, ...variants, ...truths, ...keys]);
}

function about(field: FieldSchema): string {
  return field.doc.trim() + (field.default ? ` Left out, it is ${field.default}.` : "");
}

function distinct(options: Completion[]): Completion[] {
  return [...new Map(options.map((option) => [option.label, option])).values()];
}

/** What the schema says of the field or the variant under the pointer. */
export function explain(
  view: EditorView,
  pos: number,
  path: string,
  known: Knowledge,
): Tooltip | null {
  const word = view.state.wordAt(pos);
  const place = word && placeAfter(view.state.sliceDoc(0, word.from), path, known.schema);
  if (!word || !place || place.inString !== undefined) return null;
  const label = view.state.sliceDoc(word.from, word.to);
  const { info, detail } = wordsAt(place, known).find((it) => it.label === label) ?? {};
  if (typeof info !== "string") return null;
  const dom = Object.assign(document.createElement("div"), { className: "about" });
  const title = Object.assign(document.createElement("code"), {
    textContent: detail ? `${label}: ${detail}` : label,
  });
  dom.append(title, info);
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
}
