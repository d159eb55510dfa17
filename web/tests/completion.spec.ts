// What the editor offers where `|` stands.
import { CompletionContext } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { expect, test } from "@playwright/test";
import { Rules } from "scathe";
import { readPack } from "scathe/fs";
import { complete } from "../src/editor/completion";

const rules = Rules.load([readPack("../packs/hunt")]);
const known = { schema: rules.schema(), keys: rules.keys() };

const ABILITY = "data/abilities/a.ron";

const CASES: [path: string, text: string, offered: string[], withheld: string[]][] = [
  [ABILITY, "Ability(|", ["id", "root", "cooldown"], ["duration"]],
  [ABILITY, '[(id: "a:b", root: Commit), (id: "a:c", |', ["root"], ["id"]],
  [ABILITY, "(root: |", ["Serial", "Trace"], ["root"]],
  [ABILITY, "(root: Serial([Commit, /* ( */ |", ["Wait"], ["Presentation"]],
  [ABILITY, "(root: Serial([Trace(range: 1, |", ["hit", "pellets"], ["range"]],
  [ABILITY, "(root: Trace(hit: (damage: (|", ["base", "damage_type"], ["pellets"]],
  [ABILITY, '(root: Trace(hit: (damage: (damage_type: "|', ["hunt:cut"], ["hunt:boar"]],
  [ABILITY, "(root: Select([(true, |", ["Dash"], []],
  [ABILITY, '(root: EmitCue("|', ["hunt:snort"], ["hunt:cut"]],
  [ABILITY, "(root: Do([Damage(|", ["to", "base"], []],
  [ABILITY, "(root: Wait(secs: \"q.stat('this', '|", ["hunt:might"], []],
  [ABILITY, "(predict: |", ["Local"], ["Serial"]],
  [ABILITY, "( // root: |", [], ["Serial", "root"]],
  ["data/archetypes/a.ron", '(extends: "|', ["hunt:wolf"], ["hunt:cut"]],
  ["data/archetypes/a.ron", '(stats: {"hunt:might": 1, "|', ["core:armour"], ["hunt:wolf"]],
  ["scenarios/a.ron", "Scenario(script: [|", ["Hit", "Wait", "Expect"], ["Serial"]],
];

for (const [path, text, offered, withheld] of CASES) {
  test(`completion in ${text}`, () => {
    const state = EditorState.create({ doc: text.replace("|", "") });
    const result = complete(new CompletionContext(state, text.indexOf("|"), true), path, known);
    const labels = result?.options.map((it) => it.label) ?? [];
    expect(offered.filter((it) => !labels.includes(it))).toEqual([]);
    expect(withheld.filter((it) => labels.includes(it))).toEqual([]);
  });
}
