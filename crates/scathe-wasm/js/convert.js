// The JavaScript half of src/json.rs: between serde's JSON and the values that the package shows.

/** Stands for a `bigint` until the JSON is text, since a `number` would lose its low bits. */
const BIG = "\u0000bigint:";

/**
 * @param {unknown} value
 * @returns {string}
 */
export function toJson(value) {
  const text = JSON.stringify(value ?? null, (key, it) => {
    // JSON would make it `null`, which an optional field takes for "left out".
    if (typeof it === "number" && !Number.isFinite(it)) {
      throw new RangeError(`${key ? `\`${key}\`` : "this"} is ${it}, and must be a finite number`);
    }
    if (typeof it === "bigint") return `${BIG}${it}`;
    const actor = typeof it === "string" && /^(\d+)v(\d+)$/.exec(it);
    return actor ? { index: Number(actor[1]), generation: Number(actor[2]) } : it;
  });
  return (text ?? "null").replace(/"\\u0000bigint:(-?\d+)"/g, "$1");
}

/**
 * @param {string} text
 * @returns {unknown}
 */
export function fromJson(text) {
  return JSON.parse(text, (_, it) =>
    typeof it?.generation === "number" && typeof it.index === "number"
      ? `${it.index}v${it.generation}`
      : it,
  );
}

/**
 * Turns serde's `{Died: {actor}}` into `{type: "Died", actor}`, which TypeScript can switch on.
 *
 * @param {string | object} variant
 * @returns {object}
 */
export function flatten(variant) {
  const [type, held] =
    typeof variant === "string" ? [variant, {}] : (Object.entries(variant)[0] ?? []);
  return typeof held === "object" && !Array.isArray(held)
    ? { type, ...held }
    : { type, value: held };
}

/**
 * @param {{kind: string | object}[]} list
 * @returns {object[]}
 */
export function flattenKinds(list) {
  return list.map(({ kind, ...rest }) => ({ ...rest, ...flatten(kind) }));
}

/**
 * @param {string} message
 * @param {object} fields
 * @returns {Error}
 */
export function errorWith(message, fields) {
  return Object.assign(new Error(message), fields);
}

/**
 * @param {string} message
 * @returns {TypeError}
 */
export function typeError(message) {
  return new TypeError(message);
}

/**
 * Checks packs, and gives them in a form that Rust can read with no JSON.
 *
 * @param {unknown} packs
 * @returns {{root: string, paths: string[], contents(path: string): Uint8Array}[]}
 */
export function openPacks(packs) {
  if (
    !Array.isArray(packs) ||
    packs.some((pack) => !pack?.files || typeof pack.files !== "object")
  ) {
    throw new TypeError('give a list of packs, each as { files: { "pack.ron": "…" } }');
  }
  return packs.map(({ root = "", files }) => {
    for (const [path, it] of Object.entries(files)) {
      if (typeof it !== "string" && !(it instanceof Uint8Array)) {
        throw new TypeError(`the file \`${path}\` must be a string or a Uint8Array`);
      }
    }
    return {
      root: String(root),
      paths: Object.keys(files),
      contents: (path) =>
        typeof files[path] === "string" ? new TextEncoder().encode(files[path]) : files[path],
    };
  });
}
