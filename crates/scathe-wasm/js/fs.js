import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** @type {typeof import("./fs.js").readPack} */
export function readPack(folder) {
  /** @type {Record<string, Uint8Array>} */
  const files = {};
  /** @param {string} below */
  const read = (below) => {
    for (const name of readdirSync(join(folder, below)).filter((it) => !it.startsWith("."))) {
      const path = join(folder, below, name);
      if (statSync(path).isDirectory()) read(`${below}${name}/`);
      else if (/\.(ron|ftl|ron\.txt)$/i.test(name)) files[below + name] = readFileSync(path);
    }
  };
  if (!existsSync(folder) || !readdirSync(folder).some((it) => it.toLowerCase() === "pack.ron")) {
    throw new Error(`\`${folder}\` is not a pack: it has no pack.ron`);
  }
  read("");
  return { root: folder, files };
}
