//! Carrying out the steps that are commands, and taking their outcomes into the journal.

use scathe_core::*;

use super::resolving::with;
use super::{Run, Stop};
use crate::journal::{Refused, What};
use crate::scenario::{Actor, CommandDef, PressDef};

impl<'s> Run<'s> {
    /// Carries out a command, and gives every reason for which it or a press in it was refused.
    pub(super) fn command(&mut self, def: &'s CommandDef) -> Result<Vec<Refusal>, Stop> {
        let start = self.journal.len();
        let answer = match def {
            CommandDef::Spawn(actor) => self.spawn(actor)?.map(|()| Vec::new()),
            CommandDef::Transfer { actor } => self.transfer(*actor)?.map(|()| Vec::new()),
            &CommandDef::Watch { actor, stat } => {
                self.watch_stat(self.named(actor)?, stat).map(|()| Vec::new())
            }
            &CommandDef::Unwatch { actor, stat } => {
                self.unwatch_stat(self.named(actor)?, stat);
                Ok(Vec::new())
            }
            CommandDef::PreviewStats { actor, command } => {
                self.preview_stats(self.named(*actor)?, self.resolve(command)?).map(|()| Vec::new())
            }
            CommandDef::Preview(hit) => self.preview(&self.hit(hit)?),
            CommandDef::Press(press) => self.press(press)?,
            CommandDef::Lift { actor, input } => self.lift(*actor, &input.0)?,
            CommandDef::Tap(press) => {
                let pressed = self.press(press)?;
                self.lift(press.actor, &press.input.0)?.and(pressed)
            }
            _ => {
                let command = self.resolve(def)?;
                let outcome = self.world.run(command.clone(), &self.arena);
                self.settle();
                outcome.map(|outcome| self.take_outcome(def, &command, outcome))
            }
        };
        Ok(answer.unwrap_or_else(|reason| {
            self.note_refusal(reason, start);
            vec![reason]
        }))
    }

    /// Marks the world's own record of a refusal as the step's, or makes one if it kept none.
    fn note_refusal(&mut self, reason: Refusal, start: usize) {
        let step = Some(self.step.clone());
        match self.journal[start..].last_mut().map(|entry| &mut entry.what) {
            Some(What::Refused(refused)) if refused.reason == reason => refused.step = step,
            _ => {
                let (actor, attempt, numbers) = (None, Attempt::Other, None);
                let refused = Refused { actor, attempt, reason, numbers, step };
                self.note(Cause::Command, What::Refused(refused));
            }
        }
    }

    fn take_outcome(&mut self, def: &CommandDef, sent: &Command, outcome: Outcome) -> Vec<Refusal> {
        use Command::*;
        match (outcome, sent, def) {
            (Outcome::Hit(HitReport { verdict: Verdict::Refused(reason), .. }), ..) => {
                return vec![reason];
            }
            (
                Outcome::Grant(grant),
                &(AddModifier { actor, .. } | GrantAbility { actor, .. }),
                CommandDef::AddModifier { label: Some(label), .. }
                | CommandDef::GrantAbility { label: Some(label), .. },
            ) => self.grants[label.0] = Some((actor, grant)),
            (Outcome::Activated(how), _, &CommandDef::Activate { by, ability, .. }) => {
                self.cast.actor(by).inspect(|&actor| self.note_activated(actor, ability, how));
            }
            (
                Outcome::Items(stacks),
                &(Equip { actor, .. }
                | Unequip { actor, .. }
                | PickUp { actor, .. }
                | Open { actor, .. }),
                _,
            ) => {
                self.received.extend(stacks.last().map(|stack| (actor, stack.clone())));
                for stack in stacks {
                    self.note(Cause::Command, What::Received(actor, stack));
                }
            }
            (
                _,
                &(SetPlayer { actor, .. }
                | SetFaction { actor, .. }
                | SetOwner { actor, .. }
                | GrantTag { actor, .. }),
                _,
            ) => {
                if let SetPlayer { player: Some(player), .. } = *sent {
                    self.cast.add_player(player);
                }
                self.tell(|watcher, run| watcher.reconsider(run, actor));
            }
            _ => {}
        }
        Vec::new()
    }

    fn note_activated(&mut self, actor: ActorId, ability: AbilityId, how: Activated) {
        if how != Activated::Started {
            self.note(Cause::Command, What::Deferred(actor, ability, how));
        }
    }

    fn preview(&mut self, hit: &Hit) -> Result<Vec<Refusal>, Refusal> {
        let report = self.world.preview(hit, &self.arena)?.report;
        let refusal = if let Verdict::Refused(it) = report.verdict { vec![it] } else { Vec::new() };
        self.note(Cause::Command, What::Previewed(report));
        Ok(refusal)
    }

    fn press(&mut self, def: &PressDef) -> Result<Result<Vec<Refusal>, Refusal>, Stop> {
        let actor = self.named(def.actor)?;
        let (target, point) = (self.optional(def.target)?, self.optional_point(def.point)?);
        let mut held = self.hands.entry(actor).or_default().held.clone();
        held.retain(|input| !def.input.0.contains(input));
        held.extend(&def.input.0);
        Ok(self.send_frame(actor, held, |frame| {
            let aimed = def.input.0.iter().filter(|_| target.is_some() || point.is_some());
            let frame = aimed.fold(frame, |frame, &input| frame.aiming(input, target, point));
            with(frame, def.rewind, |frame, ticks| frame.rewound(ticks.0))
        }))
    }

    fn lift(
        &mut self,
        actor: Actor,
        inputs: &[InputId],
    ) -> Result<Result<Vec<Refusal>, Refusal>, Stop> {
        let actor = self.named(actor)?;
        let mut held = self.hands.entry(actor).or_default().held.clone();
        held.retain(|input| !inputs.contains(input));
        Ok(self.send_frame(actor, held, |frame| frame))
    }

    fn send_frame(
        &mut self,
        actor: ActorId,
        held: Vec<InputId>,
        aim: impl FnOnce(InputFrame) -> InputFrame,
    ) -> Result<Vec<Refusal>, Refusal> {
        let (hand, now) = (self.hands.entry(actor).or_default(), self.world.tick());
        // A frame must be later than the last, and a script may send several in one tick.
        let tick = hand.last_frame.map_or(now, |last| now.max(last.after(1)));
        let frame = held.iter().copied().fold(InputFrame::new(actor, tick), InputFrame::holding);
        let presses = self.world.input(aim(frame), &self.arena);
        if presses.is_ok() {
            (hand.last_frame, hand.held) = (Some(tick), held);
        }
        self.settle();
        let mut refusals = Vec::new();
        for press in presses? {
            match press.result {
                Ok(how) => self.note_activated(actor, press.ability, how),
                Err(reason) => refusals.push(reason),
            }
        }
        Ok(refusals)
    }
}
