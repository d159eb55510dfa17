// @ts-expect-error: the package's types leave its loaders out.
import init from "./scathe.js";

await init();

export { check, Rules, Session, valueIn, World } from "./scathe.js";
