// The weapons that the player can switch between. Each is only items: the pack says what they do.
import type { Key, Stack } from "scathe";

export interface Loadout {
  name: string;
  slots: Record<Key, Stack | undefined>;
  /** What its attack spends. */
  resource: Key;
  /** How far the autopilot stands from its foe, and for how many seconds it holds an attack. */
  range: number;
  hold: number;
}

const hands = (main: Stack, off?: Stack) => ({ "hunt:main_hand": main, "hunt:off_hand": off });

export const LOADOUTS: [Loadout, ...Loadout[]] = [
  {
    name: "Rifle",
    slots: hands({ item: "hunt:rifle", enchantments: { "hunt:flame": 2 } }),
    resource: "hunt:rounds",
    range: 7,
    hold: 1,
  },
  {
    name: "Bow",
    slots: hands({ item: "hunt:bow", enchantments: { "hunt:beastbane": 1 } }),
    resource: "hunt:stamina",
    range: 8,
    hold: 1.2,
  },
  {
    name: "Sword",
    slots: hands(
      { item: "hunt:sword", enchantments: { "hunt:storm": 2 } },
      { item: "hunt:shield" },
    ),
    resource: "hunt:stamina",
    range: 1.5,
    hold: 0.7,
  },
  { name: "Staff", slots: hands({ item: "hunt:staff" }), resource: "hunt:mana", range: 7, hold: 2 },
];
