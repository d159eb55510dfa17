// The wasm side of tests/same_bits.rs, and no part of the package.
// It takes the package's folder, and on standard input a list of [a pack's folder, ...those it needs].
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { readPack } from "./fs.js";

/** @type {typeof import("./scathe.js")} */
const { Rules } = await import(pathToFileURL(`${process.argv[2]}/node.js`).href);

/** @type {Record<string, string[]>} */
const hashes = {};
for (const folders of JSON.parse(readFileSync(0, "utf8"))) {
  const rules = Rules.load(folders.map(readPack));
  const isOwn = (/** @type {string} */ file) => file.startsWith(`${folders[0]}/`);
  for (const file of rules.scenarios.filter(isOwn)) {
    hashes[file] = rules.runScenario(file, { hashes: true }).hashes;
  }
  for (const file of rules.villages.filter(isOwn)) {
    hashes[file] = rules.runVillage(file, { hashes: true }).hashes;
  }
  rules.free();
}
console.log(JSON.stringify(hashes));
