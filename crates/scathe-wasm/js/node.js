import { readFileSync } from "node:fs";
// @ts-expect-error: the package's types leave its loaders out.
import { initSync } from "./scathe.js";

initSync({ module: readFileSync(new URL("scathe_bg.wasm", import.meta.url)) });

export { check, Rules, Session, valueIn, World } from "./scathe.js";
