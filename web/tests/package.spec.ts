// The package as `npm pack` made it and `npm install` unpacked it, under node.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { compileFunction } from "node:vm";
import { expect, test } from "@playwright/test";
import { type ContentError, check, type Pack, Rules, Session, valueIn, World } from "scathe";
import { readPack } from "scathe/fs";

const yard = (more: Pack["files"] = {}): Pack => ({
  root: "yard",
  files: {
    "pack.ron": '(id: "yard", version: "0.1.0", format: 1)',
    "data/damage_types/cut.ron": '(id: "yard:cut")',
    "data/archetypes/boar.ron": '(id: "yard:boar", stats: {"core:armour": 25})',
    ...more,
  },
});

function boarIn(pack = yard()) {
  const rules = Rules.load([pack]);
  const world = new World(rules, 7);
  return { rules, world, boar: world.spawn({ archetype: "yard:boar" }) };
}

function thrownBy(work: () => unknown): ContentError {
  try {
    work();
  } catch (error) {
    return error as ContentError;
  }
  throw new Error("nothing was thrown");
}

const guide = readFileSync("../docs/javascript.md", "utf8");

test("the guide's first example prints what the guide says", async () => {
  const [, code = "", printed] = /```js\n(.*?)```.*?```text\n(.*?)```/s.exec(guide) ?? [];
  const flags = ["--input-type=module", "--eval", code];
  expect(execFileSync(process.execPath, flags, { encoding: "utf8", env: {} })).toBe(printed);
});

test("the guide's other examples run", () => {
  const examples = Array.from(guide.matchAll(/```[jt]s\n(.*?)```/gs), ([, code = ""]) => code);
  const [, refusal = "", scenarios = "", session = "", ...untested] = examples;
  expect(untested).toEqual([]);
  const run = (code: string, given: object, result = "") => {
    const body = `${code.replace(/^import .*/gm, "")}\nreturn ${result}`;
    return compileFunction(body, Object.keys(given))(...Object.values(given));
  };
  const fromRoot = (root: string) => ({ ...readPack(`../${root}`), root });

  const rules = Rules.load([fromRoot("packs/hunt")]);
  const world = new World(rules, 7);
  const hunter = world.spawn({ archetype: "hunt:ranger" });
  const toasts: string[] = [];
  for (const _ of ["one charge", "the other", "none"]) {
    run(refusal, { world, hunter, toast: (text: string) => toasts.push(text) });
    for (let tick = 0; tick < 10; tick++) world.step();
  }
  expect(toasts).toEqual(["on cooldown"]);

  expect(run(scenarios, { Rules, readPack: fromRoot }, "rules.scenarios")).not.toEqual([]);
  expect(run(session, { Session, rules }, "actors")).toBeInstanceOf(Array);
});

test("a hit answers, changes the actor and gives one event", () => {
  const { world, boar } = boarIn();
  world.takeEvents();
  const hit = { target: boar, damage_type: "yard:cut", amount: 10 };
  expect(world.preview(hit).report.health_lost).toBe(8);
  expect(world.run({ type: "Hit", ...hit })).toMatchObject({ type: "Hit", health_lost: 8 });
  expect(world.actor(boar)?.health).toEqual({ value: 92, max: 100 });
  expect(world.takeEvents()).toMatchObject([{ type: "Hit", tick: 0, target: boar }]);
  expect(world.evaluate("q.stat('it', 'core:health') / 2", { it: boar })).toBe(46);
});

test("a refused command is an answer, and changes nothing", () => {
  const { world, boar } = boarIn();
  const before = world.hash();
  expect(world.run({ type: "Revive", actor: boar, fraction: 1 })).toEqual({
    type: "Refused",
    reason: "NotDead",
    message: "not dead",
  });
  expect(world.hash()).toBe(before);
  expect(world.why(boar).at(-1)?.refusal).toBe("NotDead");
  expect(world.run({ type: "Despawn", actor: boar })).toEqual({ type: "Done" });
  expect(world.actor(boar)).toBeUndefined();
});

test("a malformed call throws, names its fault, and leaves the world usable", () => {
  const { world, boar } = boarIn();
  const before = world.hash();
  const hit = { type: "Hit", target: boar, damage_type: "yard:cut", amount: 1 } as const;
  // @ts-expect-error: the field is misspelt.
  expect(() => world.run({ ...hit, critcal: true })).toThrow(/unknown field.*critcal/);
  // @ts-expect-error: the core's own commands are as strict.
  expect(() => world.run({ type: "Kill", actor: boar, bye: boar })).toThrow(/unknown field.*bye/);
  // @ts-expect-error: there is no such command.
  expect(() => world.run({ type: "Smite" })).toThrow(/Smite/);
  // @ts-expect-error: a command is an object.
  expect(() => world.run(undefined)).toThrow(TypeError);
  expect(() => world.run({ ...hit, damage_type: "yard:cot" })).toThrow(/no damage type.*yard:cot/);
  expect(() => world.run({ ...hit, level: Number.NaN })).toThrow(/`level` is NaN/);
  expect(() => world.spawn({ archetype: "yard:boar" }, { at: [0, -1, 0] })).toThrow(/outside/);
  expect(world.hash()).toBe(before);
  expect(world.run(hit).type).toBe("Hit");
});

test("a spawn takes a level and stats", () => {
  const { world } = boarIn();
  const stats = { "core:armour": 40, "core:health": 30 };
  const boar = world.spawn({ archetype: "yard:boar", level: 3, stats });
  const values = ["core:level", ...Object.keys(stats)].map((key) => world.stat(boar, key));
  expect(values).toEqual([3, 40, 30]);
});

test("a party takes any player that a spawn does", () => {
  const { world } = boarIn();
  expect(() => world.setParty(2n ** 60n, 2 ** 40)).not.toThrow();
  expect(() => world.setParty(1, null)).not.toThrow();
  expect(() => world.setParty(-1, 1)).toThrow(TypeError);
});

test("a fact that is not finite throws, and is not taken for none", () => {
  const { world, boar } = boarIn(yard({ "data/facts/wet.ron": '(id: "yard:wet")' }));
  world.setFact(boar, "yard:wet", 1);
  expect(() => world.setFact(boar, "yard:wet", Number.NaN)).toThrow(/finite/);
});

test("every fault is thrown at once, with its place in the file's string", () => {
  const text = '// 🐗 é\n(id: "yard:wolf", faction: "yard:wlid", stast: {})';
  const pack = yard({ "data/archetypes/wolf.ron": text });
  const { diagnostics } = thrownBy(() => Rules.load([pack]));
  expect(diagnostics.map((it) => [it.file, it.line, text.slice(it.from, it.to)])).toEqual([
    ["yard/data/archetypes/wolf.ron", 2, '"yard:wlid"'],
    ["yard/data/archetypes/wolf.ron", 2, "stast"],
  ]);
  expect(check([pack])).toEqual(diagnostics);
});

test("nesting of any depth loads or is refused, and never overflows the stack", () => {
  const nest = (open: string, inner: string, close: string, depth: number) =>
    open.repeat(depth) + inner + close.repeat(depth);
  const loaded = [10, 20, 30, 45, 60, 90, 120, 250, 10_000].map((depth) => {
    const root = nest("Serial([", "Wait(1)", "])", depth);
    const base = nest("-(", "1", ")", depth);
    const faults = check([
      yard({
        "data/abilities/deep.ron": `(id: "yard:deep", root: ${root})`,
        "data/effects/deep.ron": `(id: "yard:deep", heal: (amount: "${base}"))`,
      }),
    ]);
    return faults.length === 0;
  });
  expect([loaded[0], loaded.at(-1)]).toEqual([true, false]);
});

test("files may be bytes in UTF-16", () => {
  const bytes = Buffer.from('\ufeff(id: "yard:cut")', "utf16le");
  expect(Rules.load([yard({ "data/damage_types/cut.ron": bytes })]).hash).toBe(boarIn().rules.hash);
});

test("a seed keeps all of its 64 bits", () => {
  const { rules } = boarIn();
  const hashes = [2n ** 63n, 2n ** 63n + 1n, 7n, 7].map((seed) => new World(rules, seed).hash());
  expect(new Set(hashes).size).toBe(3);
});

test("a save or a clone goes on as the world does, and a cut save is refused", () => {
  const { rules, world, boar } = boarIn();
  world.addWall([-5, 0, 3], [5, 3, 4]);
  world.walk(boar, [0, 0, 4]);
  const save = world.save();
  for (const each of [World.load(rules, save), world.clone(), world]) {
    for (let tick = 0; tick < rules.tickRate; tick++) each.step();
    expect(each.actor(boar)?.pose?.position[2]).toBeCloseTo(2.7);
  }
  for (const length of [0, 3, 40, save.length - 1]) {
    expect(() => World.load(rules, save.slice(0, length))).toThrow(/save/);
  }
});

test("values are read by name, and a stack from the world can be handed back", () => {
  const rules = Rules.load([readPack("../packs/hunt")]);
  const world = new World(rules, 1);
  const [actor, slot] = [world.spawn({ archetype: "hunt:hunter" }), "hunt:main_hand"];
  world.run({ type: "Equip", actor, slot, stack: { item: "hunt:staff", values: { power: 55 } } });
  const taken = world.run({ type: "Unequip", actor, slot });
  expect(world.stat(actor, "hunt:spell_power")).toBe(0);
  for (const stack of taken.type === "Items" ? taken.value : []) {
    world.run({ type: "Equip", actor, slot, stack });
  }
  expect(world.breakdown(actor, "hunt:spell_power").modifiers).toMatchObject([{ value: 55 }]);

  const cued = boarIn(yard({ "data/cues/a.ron": '(id: "yard:roar", values: {"size": 1})' })).world;
  cued.run({ type: "Cue", cue: "yard:roar", point: [0, 0, 0], values: { size: 3 } });
  const cues = cued.takeEvents().filter((event) => event.type === "Cue");
  expect(cues.map((event) => valueIn(event.cue.values, "size"))).toEqual([3]);
});

test("a scenario reports its log, and a failed expectation on its line", () => {
  const script = (lost: number) =>
    `Scenario(actors: [(name: "boar", archetype: "yard:boar")],\n script: [Hit("boar", ("yard:cut", 10)), ExpectHit(health_lost: ${lost})])`;
  const rules = Rules.load([yard({ "scenarios/a.ron": script(8), "scenarios/b.ron": script(9) })]);
  const [right, wrong] = rules.scenarios.map((file) => rules.runScenario(file));
  expect(right?.passed).toBe(true);
  expect(right?.log.map((line) => line.text)).toContain("boar takes 8 cut (92/100)");
  expect(wrong).toMatchObject({ passed: false, diagnostics: [{ code: "expectation", line: 2 }] });
});

test("a reload keeps the actors, takes the new numbers and names what it dropped", () => {
  const tough = '(id: "yard:tough", duration: Infinite)';
  const { world, boar } = boarIn(yard({ "data/effects/tough.ron": tough }));
  world.run({ type: "Apply", target: boar, effect: "yard:tough" });
  const armoured = '(id: "yard:boar", stats: {"core:armour": 100})';
  const dropped = world.reload(Rules.load([yard({ "data/archetypes/boar.ron": armoured })]));
  expect(dropped).toEqual([{ noun: "effect", key: "yard:tough" }]);
  expect(world.stat(boar, "core:armour")).toBe(100);
});

test("a session's client moves before its server does, and both end in one place", () => {
  const stage = 'Scenario(actors: [(name: "a", archetype: "yard:boar", player: 1)], script: [])';
  const session = new Session(
    Rules.load([yard({ "scenarios/a.ron": stage })]),
    "yard/scenarios/a.ron",
    1,
  );
  const placesAfter = (seconds: number) => {
    const [own] = session.advance(seconds).actors;
    return [own?.pose?.position[2] ?? Number.NaN, own?.on_server?.[2] ?? Number.NaN] as const;
  };
  session.setLink({ latency: 200 });
  expect(placesAfter(5)).toEqual([0, 0]);
  session.steer([0, 0, 1], [0, 0, 1]);
  const [shown, onServer] = placesAfter(0.18);
  expect([shown > 0.2, onServer]).toEqual([true, 0]);
  session.steer([0, 0, 0], [0, 0, 1]);
  const [settled, confirmed] = placesAfter(3);
  expect(confirmed).toBeGreaterThan(0.5);
  expect(settled).toBeCloseTo(confirmed, 2);
  expect(() => session.advance(Number.NaN)).toThrow(TypeError);
  expect(() => session.setLink({ latency: -1 })).toThrow(TypeError);
});
