import type { Suggestion } from "../editor/editor";

const STEW = "scenarios/stew.ron";

export const VILLAGE_SUGGESTIONS: Suggestion[] = [
  { label: "Let Agnes see it", path: STEW, before: "seen_by: []", after: 'seen_by: ["Agnes"]' },
  {
    label: "Make Tam look guiltier",
    path: STEW,
    before: 'AddGrudge("Tam", "Bram", 0.4)',
    after: 'AddGrudge("Tam", "Bram", 1)',
  },
  {
    label: "Slow the poison",
    path: "data/courses/ills.ron",
    before: "lasts: (40, 90)",
    after: "lasts: (160, 175)",
  },
];
