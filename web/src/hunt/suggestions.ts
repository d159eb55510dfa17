import type { Suggestion } from "../editor/editor";

const RIFLE = "data/abilities/rifle.ron";

export const SUGGESTIONS: Suggestion[] = [
  { label: "Hit harder", path: RIFLE, before: "base: 12", after: "base: 40" },
  {
    label: "Fire buckshot",
    path: RIFLE,
    before: "Trace(range: 120, hit",
    after: "Trace(range: 120, pellets: 6, spread_deg: 14, hit",
  },
  {
    label: "Widen the gore",
    path: "data/abilities/boar.ron",
    before: "Cone(radius: 2.5, angle_deg: 90)",
    after: "Cone(radius: 6, angle_deg: 200)",
  },
  { label: "Make a typo", path: RIFLE, before: '"hunt:bullet"', after: '"hunt:bulet"' },
];
