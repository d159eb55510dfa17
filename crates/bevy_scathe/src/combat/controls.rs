//! A player's buttons, gathered over frames and sent once a tick.

use bevy_ecs::prelude::*;
use scathe::{ActorId, InputFrame, Press};

use crate::events::{PressRefused, telling};
use crate::{Aim, Combat, CombatError, CombatReads, HostParam};

/// What a player holds, by the keys in `data/inputs/`. Set it in any frame.
///
/// A press is never lost, even if it is let go before the next tick.
#[derive(Component, Clone, Debug, Default)]
pub struct Controls {
    buttons: Vec<Button>,
}

#[derive(Clone, Debug, Default)]
struct Button {
    input: String,
    is_held: bool,
    /// A press that the rules have not heard of, and what it aims at.
    press: Option<Aim>,
    /// Whether the rules take it to be held.
    was_sent: bool,
}

impl Controls {
    /// Says whether an input is held. It may be said in every frame: only a change is a press.
    pub fn set(&mut self, input: &str, is_held: bool) {
        self.set_aimed(input, is_held, Aim::Ahead);
    }

    /// The same, for an input that is declared with a `command`. The aim counts as it is pressed.
    pub fn set_aimed(&mut self, input: &str, is_held: bool, aim: impl Into<Aim>) {
        let button = self.button(input);
        if is_held && !button.is_held {
            button.press = Some(aim.into());
        }
        button.is_held = is_held;
    }

    /// Presses an input and lets it go.
    pub fn tap(&mut self, input: &str, aim: impl Into<Aim>) {
        let button = self.button(input);
        (button.press, button.is_held) = (Some(aim.into()), false);
    }

    fn button(&mut self, input: &str) -> &mut Button {
        let at = self.buttons.iter().position(|it| it.input == input).unwrap_or_else(|| {
            self.buttons.push(Button { input: input.to_owned(), ..Button::default() });
            self.buttons.len() - 1
        });
        &mut self.buttons[at]
    }
}

impl Button {
    /// Moves on by a tick, and gives the aim of any new press. One that comes while the rules take the
    /// button to be held waits a tick, since they must see it let go first.
    fn advance(&mut self, must_wait: bool) -> Aim {
        let press = self.press.take_if(|_| !self.was_sent && !must_wait);
        self.was_sent = press.is_some() || (self.was_sent && self.is_held && self.press.is_none());
        press.unwrap_or_default()
    }
}

pub(crate) fn send_controls<H: HostParam>(
    mut combat: Combat<H>,
    mut players: Query<(Entity, &mut Controls)>,
    mut controlled: Local<Vec<ActorId>>,
    mut commands: Commands,
) {
    // The order of a query is not the same in every run.
    let actor_of = |entity| combat.map().actor(entity);
    let mut players: Vec<_> =
        players.iter_mut().filter_map(|(it, own)| Some((actor_of(it)?, it, own))).collect();
    players.sort_unstable_by_key(|&(actor, ..)| actor);

    let tick = combat.world().tick();
    let before = std::mem::replace(&mut *controlled, players.iter().map(|it| it.0).collect());
    for actor in before.into_iter().filter(|actor| controlled.binary_search(actor).is_err()) {
        // With its controls gone it holds nothing. A refusal means that it is gone too.
        let _ = combat.run(InputFrame::new(actor, tick));
    }

    for (actor, entity, mut controls) in players {
        let mut refuse = |input: &str, ability, error| {
            commands.queue(telling(PressRefused {
                entity,
                input: input.to_owned(),
                ability,
                error,
            }));
        };
        let buttons = &mut controls.bypass_change_detection().buttons;
        let presses = send(&mut combat, actor, buttons, |button, error| {
            log::error!("{entity} cannot press `{}`: {error}", button.input);
            button.was_sent = false;
            refuse(&button.input, None, error);
        });
        let rules = combat.rules();
        for Press { ability, input, result, .. } in presses {
            if let Some((refusal, input)) = result.err().zip(rules.key(input)) {
                refuse(input, rules.key(ability).map(str::to_owned), refusal.into());
            }
        }
    }
}

/// Sends one frame. A wrong aim has the rules refuse a whole frame, so each carries at most one,
/// which is then known to be at fault. Any other aimed press waits a tick.
fn send<H: HostParam>(
    combat: &mut Combat<H>,
    actor: ActorId,
    buttons: &mut [Button],
    mut fault: impl FnMut(&mut Button, CombatError),
) -> Vec<Press> {
    let (mut frame, mut aimed) = (InputFrame::new(actor, combat.world().tick()), None);
    for button in buttons {
        let must_wait = aimed.is_some() && button.press.is_some_and(|aim| aim != Aim::Ahead);
        let aim = button.advance(must_wait);
        if button.was_sent {
            match combat.id(&button.input) {
                Ok(input) if aim == Aim::Ahead => frame = frame.holding(input),
                Ok(input) => aimed = Some((button, input, aim)),
                Err(error) => fault(button, error),
            }
        }
    }
    if let Some((button, input, aim)) = aimed {
        let (target, point) = match aim {
            // A target that has gone since the press is no target, which the ability then says.
            Aim::Entity(target) => (combat.map().actor(target), None),
            Aim::Point(point) => (None, Some(combat.space().to_rules(point))),
            Aim::Ahead => (None, None),
        };
        let frame = frame.clone().aiming(input, target, point);
        match combat.with_host(|world, host| world.input(frame, host)) {
            Ok(presses) => return presses,
            Err(refusal) => fault(button, refusal.into()),
        }
    }
    let presses = combat.with_host(|world, host| world.input(frame, host));
    presses
        .inspect_err(|it| log::error!("the controls of {actor} were refused: {it}"))
        .unwrap_or_default()
}
