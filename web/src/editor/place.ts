// What the schema allows at a place in a file that may be half written.
import type { FieldSchema, RecordSchema, Schema, Shape, VariantSchema } from "scathe";

/** What may be written at a place. */
export interface Place {
  /** The shapes of a value that starts there. */
  values: Shape[];
  /** The fields that may start there, less those that are written before it. */
  fields: FieldSchema[];
  /** The text so far of the string that it is in, if it is in one. */
  inString?: string;
}

/** One pair of brackets that is open. */
interface Open {
  bracket: string;
  /** What the brackets hold. */
  shapes: Shape[];
  /** The name before them. */
  name?: string;
  /** How many commas have passed. */
  index: number;
  /** The field or the map's key whose value is being written. */
  key?: string;
  written: string[];
}

const TOKEN = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\]|\\[\s\S])*"?|\w+|[()[\]{}:,]/g;

const TEXT: Shape = { type: "Plain", name: "text" };

/** Reads `before`, which is all the text up to the place, in the file at `path`. */
export function placeAfter(before: string, path: string, schema: Schema): Place | undefined {
  const { shapes, extra } = rootOf(path, schema);
  const reader = new Reader(schema);
  const stack: Open[] = [{ bracket: "", shapes, index: 0, written: [] }];
  let last = "";
  let inString: string | undefined;
  for (const { 0: token, index } of before.matchAll(TOKEN)) {
    const top = stack.at(-1) as Open;
    const reachesEnd = index + token.length === before.length;
    if (token.startsWith("/")) {
      if (reachesEnd && !token.endsWith("*/")) return undefined;
      continue;
    }
    if ("([{".includes(token)) {
      const name = /^[A-Z]/.test(last) ? last : undefined;
      const held = reader.opened(reader.values(top), token, name);
      stack.push({ bracket: token, shapes: held, name, index: 0, written: [] });
    } else if (")]}".includes(token)) {
      if (stack.length > 1) stack.pop();
    } else if (token === ",") {
      Object.assign(top, { index: top.index + 1, key: undefined });
    } else if (token === ":") {
      top.key = last;
      top.written.push(last);
    } else if (reachesEnd && /^"(?:[^"\\]|\\[\s\S])*$/.test(token)) {
      inString = token.slice(1);
    }
    last = token;
  }

  const top = stack.at(-1) as Open;
  const isRecord = stack.length === (stack[1]?.bracket === "[" ? 3 : 2) && top.bracket === "(";
  const fields = [...(isRecord ? extra : []), ...reader.fields(top)];
  const own = extra.filter((field) => isRecord && field.name === top.key).map((it) => it.shape);
  return {
    values: [...own, ...reader.values(top)],
    fields: top.key === undefined ? fields.filter((it) => !top.written.includes(it.name)) : [],
    inString,
  };
}

/** What a file holds, and the fields that the loader takes from each of its records. */
function rootOf(path: string, schema: Schema): { shapes: Shape[]; extra: FieldSchema[] } {
  const [folder, name = ""] = path.split("/");
  const registry = schema.registries[name];
  if (folder === "scenarios") return { shapes: [schema.scenario], extra: [] };
  if (folder !== "data" || !registry) return { shapes: [], extra: [] };
  const field = (name: string, doc: string, shape: Shape): FieldSchema => {
    return { name, doc, shape, required: name === "id", default: null };
  };
  const extra = [field("id", "Its key, as `namespace:name`.", TEXT)];
  if (registry.extends) {
    extra.push(field("extends", "Another to start from.", { type: "Key", registry: name }));
  }
  return { shapes: [registry.shape, { type: "List", item: registry.shape }], extra };
}

export class Reader {
  constructor(readonly schema: Schema) {}

  /** The variants that a value of these shapes may be. */
  variants(shapes: Shape[]): VariantSchema[] {
    return this.spread(shapes).flatMap((shape) =>
      shape.type === "Choice" ? (this.schema.choices[shape.at]?.variants ?? []) : [],
    );
  }

  records(shapes: Shape[]): RecordSchema[] {
    return shapes.flatMap((it) => (it.type === "Record" ? (this.schema.records[it.at] ?? []) : []));
  }

  /** `shapes`, with whatever else may stand for them: a flattened part, or a sole field's value. */
  spread(shapes: Shape[], seen = new Set<number>()): Shape[] {
    return shapes.flatMap((shape) => {
      if (shape.type === "Either") return this.spread(shape.shapes, seen);
      if (shape.type !== "Record" || seen.has(shape.at)) return [shape];
      seen.add(shape.at);
      const record = this.schema.records[shape.at];
      const required = record?.fields.filter((field) => field.required) ?? [];
      const sole = required.length === 1 ? required.map((field) => field.shape) : [];
      const stand = this.spread(sole, seen).filter((it) => it.type !== "Record");
      return [shape, ...this.spread(record?.rest ? [record.rest] : [], seen), ...stand];
    });
  }

  /** What brackets hold, when they open where a value of `shapes` belongs. */
  opened(shapes: Shape[], bracket: string, name?: string): Shape[] {
    const all = this.spread(shapes);
    if (bracket !== "(") return all.filter((it) => it.type === (bracket === "[" ? "List" : "Map"));
    const bodies = this.variants(shapes).flatMap((it) => (it.name === name && it.body) || []);
    const isMeant = (shape: Shape) =>
      this.records([shape]).some((it) => !name || it.name === name || (it.rest && bodies.length));
    return [...bodies, ...all.filter((it) => isMeant(it) || (it.type === "Tuple" && !name))];
  }

  fields({ bracket, shapes }: Open): FieldSchema[] {
    const either = shapes.flatMap((shape) => (shape.type === "Either" ? shape.shapes : [shape]));
    const withRest = (record: RecordSchema): FieldSchema[] => [
      ...record.fields,
      ...this.records(record.rest ? [record.rest] : []).flatMap(withRest),
    ];
    return bracket === "(" ? this.records(either).flatMap(withRest) : [];
  }

  /** The shapes of the value that comes next within `open`. */
  values(open: Open): Shape[] {
    const { bracket, shapes, name, index, key } = open;
    if (bracket === "") return shapes;
    if (bracket === "(" && key !== undefined) {
      return this.fields(open).flatMap((field) => (field.name === key ? [field.shape] : []));
    }
    return shapes.flatMap((shape): Shape[] => {
      if (bracket === "[") return shape.type === "List" ? [shape.item] : [];
      if (bracket === "{") return shape.type === "Map" ? [key ? shape.value : shape.key] : [];
      if (shape.type === "Tuple") return shape.items.slice(index, index + 1);
      if (open.written.length > 0) return [];
      const [record] = this.records([shape]);
      if (!record) return name && index === 0 ? [shape] : [];
      const field = record.fields[index];
      return field?.required && !record.rest ? [field.shape] : [];
    });
  }

  /** What a shape is called, such as `[Action]`. */
  describe(shape: Shape): string {
    switch (shape.type) {
      case "Plain":
        return shape.name;
      case "Bool":
        return "true or false";
      case "Key":
        return this.schema.registries[shape.registry]?.noun ?? "key";
      case "List":
        return `[${this.describe(shape.item)}]`;
      case "Map":
        return `{${this.describe(shape.key)}: ${this.describe(shape.value)}}`;
      case "Tuple":
        return `(${shape.items.map((it) => this.describe(it)).join(", ")})`;
      case "Either":
        return [...new Set(shape.shapes.map((it) => this.describe(it)))].slice(0, 2).join(" or ");
      case "Record":
        return this.schema.records[shape.at]?.name ?? "";
      case "Choice":
        return this.schema.choices[shape.at]?.name ?? "";
    }
  }
}
