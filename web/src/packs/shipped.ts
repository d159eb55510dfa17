// The packs that are built into the site.
import stage from "../hunt/stage.ron?raw";

const sources = import.meta.glob<string>("../../../packs/{hunt,village}/**/*.{ron,ftl}", {
  query: "?raw",
  import: "default",
  eager: true,
});

export type Files = Readonly<Record<string, string>>;

/** The scenario whose stage the playground plays on. */
export const STAGE = "scenarios/playground.ron";

function filesOf(pack: string): Files {
  const folder = `../../../packs/${pack}/`;
  const own = Object.entries(sources).filter(([path]) => path.startsWith(folder));
  // The editor and the diagnostics both count a line's end as one character.
  const entries = own.map(([path, text]) => [path.slice(folder.length), text.replaceAll("\r", "")]);
  return Object.fromEntries(entries);
}

export const HUNT: Files = { ...filesOf("hunt"), [STAGE]: stage.replaceAll("\r", "") };
export const VILLAGE: Files = filesOf("village");
