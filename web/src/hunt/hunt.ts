// The game: a session, the loop that runs it, and its past.
import { batch, effect, signal } from "@preact/signals";
import {
  type ActorId,
  type Command,
  type Frame,
  type Key,
  type PressFate,
  Rules,
  Session,
  type Told,
  type Tried,
  type Wall,
} from "scathe";
import { STAGE } from "../packs/shipped";
import type { Workspace } from "../packs/workspace";
import { messageOf, plain } from "../words";
import { autopilot } from "./autopilot";
import { flourishesOf } from "./flourishes";
import { distance, isFoe, placeOf } from "./geometry";
import { Hands, playerIn } from "./hands";
import { History, type Moment, type View } from "./history";
import { LOADOUTS, type Loadout } from "./loadouts";

/** The most seconds that pass in a frame. A slow machine plays slowly, and skips nothing. */
const LONGEST_FRAME = 0.1;

/** The seconds between the end of a fight and the autopilot's next. */
const INTERVAL = 4;

const KEPT_LINES = 400;
const PICK_UP_REACH = 1;

export type Selection = { actor: ActorId } | { hit: Told };

export class Hunt {
  readonly hands = new Hands();
  readonly history = new History();
  /** What is drawn, which changes in every frame. */
  readonly view = signal<View>();
  /** What is inspected, which changes in every tick. */
  readonly moment = signal<Moment>();
  readonly lines = signal<Told[]>([]);
  readonly attempts = signal<Tried[]>([]);
  readonly selection = signal<Selection>();
  readonly isPaused = signal(false);
  readonly isByHand = signal(false);
  readonly loadout = signal(LOADOUTS[0]);
  readonly ping = signal(60);
  readonly loss = signal(0);
  /** How the fight ended, and when. */
  readonly ending = signal<{ isWon: boolean; time: number }>();
  /** The latest thing to tell the player, and when it was said. */
  readonly toast = signal<{ text: string; time: number }>();
  /** What became of the latest press, and how long the server took to say. */
  readonly press = signal<{ ability: Key; fate: PressFate; milliseconds?: number }>();
  readonly walls = signal<Wall[]>([]);

  #session!: Session;
  #rules!: Rules;
  #seed = 0;
  #time = 0;
  /** Whether the last frame is from before the client joined again, and so may name what is gone. */
  #isJoining = true;
  readonly #predictedAt = new Map<number, number>();

  constructor(readonly pack: Workspace) {
    this.restart();
    effect(() => this.#reload(pack.rules.value));
    effect(() => this.#setLink(this.ping.value, this.loss.value));
  }

  get tickRate(): number {
    return this.#rules.tickRate;
  }

  /** Starts another fight, with another seed. */
  restart(): void {
    const [old, seed] = [this.#session, ++this.#seed];
    this.#rules = this.pack.rules.peek();
    let fault: string | undefined;
    try {
      this.#session = new Session(this.#rules, STAGE, seed);
    } catch (error) {
      fault = `The stage cannot be set, so this is the pack as it came: ${messageOf(error)}`;
      this.#rules = Rules.load([{ files: this.pack.shipped }]);
      this.#session = new Session(this.#rules, STAGE, seed);
    }
    old?.free();
    this.#time = 0;
    this.walls.value = this.#session.walls();
    this.#rejoin();
    this.#setLink(this.ping.peek(), this.loss.peek());
    batch(() => {
      this.history.truncate(0);
      this.view.value = this.moment.value = this.ending.value = this.toast.value = undefined;
      this.lines.value = [];
      this.attempts.value = [];
      this.isPaused.value = false;
      this.equip(this.loadout.peek());
      if (fault) this.#say(fault.split("\n")[0] ?? fault);
    });
  }

  /** Lets the time of one of the browser's frames pass. */
  advance(seconds: number): void {
    if (this.isPaused.value) return;
    const ending = this.ending.value;
    if (ending && !this.isByHand.value && this.#time > ending.time + INTERVAL) this.restart();
    try {
      this.#play(Math.min(seconds, LONGEST_FRAME));
    } catch (error) {
      this.isPaused.value = true;
      this.#say(`The fight cannot go on: ${messageOf(error)}`);
    }
  }

  /** Where the moment that is shown stands in the history. */
  get place(): number {
    return this.history.moments.indexOf(this.moment.value as Moment);
  }

  /** Pauses, and shows a moment of the past. */
  scrub(place: number): void {
    const moment = this.history.moments[Math.max(place, 0)];
    batch(() => {
      this.isPaused.value = true;
      if (!moment) return;
      this.moment.value = moment;
      this.view.value = moment.view;
    });
  }

  /** Pauses, and goes one tick back or on. Past the newest tick, it plays another. */
  step(by: 1 | -1): void {
    const place = this.place + by;
    this.scrub(place);
    if (place >= this.history.moments.length) this.#play(1 / this.tickRate);
  }

  /** Plays on from the moment that is shown, which rolls the server back if that is past. */
  resume(): void {
    const moment = this.moment.value;
    batch(() => {
      this.isPaused.value = false;
      if (!moment || moment === this.history.moments.at(-1)) return;
      const { frame, time } = moment.view;
      this.#session.restore(moment.world);
      this.#rejoin();
      this.history.truncate(this.place + 1);
      this.#time = time;
      this.lines.value = this.lines.value.filter((line) => line.tick <= frame.tick);
      this.attempts.value = this.attempts.value.filter((it) => it.tick <= frame.tick);
      this.ending.value = this.toast.value = undefined;
      this.equip(this.loadout.value);
    });
  }

  equip(loadout: Loadout): void {
    this.loadout.value = loadout;
    const actor = this.#session.player;
    if (!actor) return;
    for (const [slot, stack] of Object.entries(loadout.slots)) {
      this.#run(stack ? { type: "Equip", actor, slot, stack } : { type: "Unequip", actor, slot });
    }
  }

  /** Sets a snare at the player's feet. */
  setSnare(): void {
    const player = this.view.value && playerIn(this.view.value.frame);
    if (!player || this.isPaused.value) return;
    const on = { Set: placeOf(player) };
    this.#run({ type: "UseItem", actor: player.id, item: "hunt:snare_kit", on });
  }

  #play(seconds: number): void {
    const [session, last] = [this.#session, this.view.value];
    this.#time += seconds;
    if (last && !this.#isJoining) {
      if (!this.isByHand.value) autopilot(this.hands, last.frame, this.loadout.value, this.#time);
      this.hands.play(session, last.frame);
    }
    const heard = session.advance(seconds);
    this.#isJoining = heard.player === null;
    // A client that is joining again knows nothing, so the picture holds until it is back.
    const frame =
      heard.player || !last ? heard : { ...last.frame, tick: heard.tick, joined: false };
    const [time, tick] = [this.#time, frame.client_tick];
    const flourishes = [
      ...(last?.flourishes.filter((it) => time < it.born + it.life) ?? []),
      ...flourishesOf(session.takeEvents(), session.takeRequests(), frame.actors, time),
    ];
    const clock = Math.min(Math.max((last?.clock ?? 0) + seconds * this.tickRate, tick), tick + 1);
    const view = { frame, flourishes, time, clock };

    batch(() => {
      this.view.value = view;
      this.#notePresses();
      if (frame.tick === last?.frame.tick) return;
      this.#noteReport();
      const moment = { view, world: session.server() };
      this.history.add(moment);
      this.moment.value = moment;
      if (heard.player) this.#referee(frame);
    });
  }

  /** The few rules that belong to this game and not to the pack: picking up, and the end. */
  #referee(frame: Frame): void {
    const player = playerIn(frame);
    if (!player) return;
    for (const it of frame.actors) {
      if (!it.drop || distance(placeOf(it), placeOf(player)) > PICK_UP_REACH) continue;
      const outcome = this.#session.run({ type: "PickUp", actor: player.id, drop: it.id });
      const { item, count } = it.drop.stack;
      if (outcome.type === "Items") this.#say(`+${count} ${this.#rules.nameOf("item", item)}`);
    }
    const foes = frame.actors.filter((it) => it.relation === "Hostile");
    const isWon = foes.length > 0 && !foes.some(isFoe);
    if (!this.ending.value && (isWon || !player.is_alive)) {
      this.ending.value = { isWon: player.is_alive, time: this.#time };
    }
  }

  #noteReport(): void {
    const { lines, attempts } = this.#session.takeReport();
    const notable = lines.filter((line) => !line.is_routine);
    if (notable.length > 0) this.lines.value = [...this.lines.value, ...notable].slice(-KEPT_LINES);
    if (attempts.length === 0) return;
    this.attempts.value = [...this.attempts.value, ...attempts].slice(-KEPT_LINES);
    for (const { actor, attempt, refusal } of this.isByHand.value ? attempts : []) {
      const ability = typeof attempt === "object" && "Ability" in attempt && attempt.Ability;
      if (actor === this.#session.player && ability && refusal) {
        this.#say(`${this.#rules.nameOf("ability", ability) ?? plain(ability)}: ${refusal}`);
      }
    }
  }

  #notePresses(): void {
    for (const { key, ability, fate } of this.#session.takePresses()) {
      const since = this.#predictedAt.get(key.input_tick);
      if (fate === "Predicted") this.#predictedAt.set(key.input_tick, this.#time);
      else this.#predictedAt.delete(key.input_tick);
      this.press.value = {
        ability,
        fate,
        milliseconds: since === undefined ? undefined : Math.round(1000 * (this.#time - since)),
      };
    }
  }

  #reload(rules: Rules): void {
    if (rules === this.#rules) return;
    const isChange = rules.hash !== this.#rules.hash;
    this.#rules = rules;
    if (!isChange) return;
    try {
      const [dropped] = this.#session.reload(rules);
      if (!this.#session.player) throw new Error("the player's archetype is gone");
      this.#rejoin();
      this.#say(
        dropped
          ? `New rules are live, without the ${dropped.noun} ${dropped.key}`
          : "New rules are live",
      );
    } catch (error) {
      this.restart();
      this.#say(`The fight had to start again: ${messageOf(error)}`);
    }
  }

  #rejoin(): void {
    this.#isJoining = true;
    this.#predictedAt.clear();
    this.hands.forget();
  }

  #setLink(ping: number, loss: number): void {
    this.#session.setLink({ latency: ping / 2, jitter: ping / 20, loss: loss / 100 });
  }

  /** Runs a command on the server. The pack may have been edited so that it no longer fits. */
  #run(command: Command): void {
    try {
      const outcome = this.#session.run(command);
      if (outcome.type === "Refused") this.#say(`${command.type}: ${outcome.message}`);
    } catch (error) {
      this.#say(messageOf(error));
    }
  }

  #say(text: string): void {
    this.toast.value = { text, time: this.#time };
  }
}
