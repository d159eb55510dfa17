// The player's own display. All of it is read from the client's predicted world.
import type { Rules, Seen, Stat } from "scathe";
import { plain, seconds } from "../words";
import { abilityOn, BUTTONS, type Button, playerIn } from "./hands";
import type { Hunt } from "./hunt";
import { LOADOUTS } from "./loadouts";

/** How long a toast is shown, in seconds. */
const TOAST = 2;

export function Hud({ hunt, takeOver }: { hunt: Hunt; takeOver: () => void }) {
  const ending = hunt.ending.value;
  const again = () => {
    hunt.restart();
    takeOver();
  };
  return (
    <div class="hud">
      <div class="top">
        {hunt.isByHand.value ? (
          <p class="hint">
            <kbd>WASD</kbd> move <kbd>Q</kbd> set a snare <kbd>P</kbd> pause <kbd>Shift</kbd>
            click inspects <kbd>Esc</kbd> autopilot
          </p>
        ) : (
          <p class="hint">
            {hunt.isPaused.value
              ? "Paused. Click anyone, or a number."
              : "The autopilot is playing."}
            <button type="button" class="primary" onClick={takeOver}>
              Take control
            </button>
          </p>
        )}
        {ending && hunt.isByHand.value && (
          <p class="hint ending">
            {ending.isWon ? "The clearing is yours. Walk over the drops." : "You are down."}
            <button type="button" class="primary" onClick={again}>
              Hunt again
            </button>
          </p>
        )}
        <Toast hunt={hunt} />
      </div>
      <div class="bottom">
        <Player hunt={hunt} />
        <div class="loadouts">
          {LOADOUTS.map((loadout, at) => (
            <button
              key={loadout.name}
              type="button"
              aria-pressed={loadout === hunt.loadout.value}
              onClick={() => hunt.equip(loadout)}
            >
              <kbd>{at + 1}</kbd>
              {loadout.name}
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}

function Toast({ hunt }: { hunt: Hunt }) {
  const [toast, view] = [hunt.toast.value, hunt.view.value];
  const age = (view?.time ?? 0) - (toast?.time ?? 0);
  if (toast && age >= 0 && age < TOAST + toast.text.length / 50) {
    return <p class="toast">{toast.text}</p>;
  }
  return view?.frame.joined ? null : <p class="toast">Joining the server…</p>;
}

function Player({ hunt }: { hunt: Hunt }) {
  const frame = hunt.view.value?.frame;
  const player = frame && playerIn(frame);
  if (!frame || !player) return <span />;
  const { resource } = hunt.loadout.value;
  const rules = hunt.pack.rules.value;
  return (
    <>
      <div class="meters">
        <Meter name="health" stat={player.health} />
        <Meter name={plain(resource)} stat={frame.resources[resource]} />
      </div>
      <div class="abilities">
        {(Object.keys(BUTTONS) as Button[]).map((button) => (
          <Slot key={button} button={button} player={player} rules={rules} />
        ))}
      </div>
    </>
  );
}

function Meter({ name, stat }: { name: string; stat: Stat | null | undefined }) {
  if (!stat?.max) return null;
  return (
    <div class={`meter ${name}`} style={{ "--share": stat.value / stat.max }}>
      <span>{name}</span>
      <b>{`${Math.ceil(stat.value)} / ${stat.max}`}</b>
    </div>
  );
}

function Slot({ button, player, rules }: { button: Button; player: Seen; rules: Rules }) {
  const held = abilityOn(button, player);
  if (!held) return null;
  const { ability, charges, max_charges, recharge, blocked } = held;
  const wait = blocked ?? recharge;
  const share = wait ? wait.left / (wait.length || 1) : 0;
  const isRunning = player.running.some((it) => it.ability === ability);
  return (
    <div class={`slot ${isRunning ? "running" : ""}`} style={{ "--share": Math.min(share, 1) }}>
      <kbd>{BUTTONS[button].key}</kbd>
      <span>{rules.nameOf("ability", ability)}</span>
      {blocked ? (
        <b>{seconds(blocked.left, rules.tickRate)}</b>
      ) : (
        max_charges > 1 && <b>×{charges}</b>
      )}
    </div>
  );
}
