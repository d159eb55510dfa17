//! Elements that wait for the player or the game: a press, a release or an event.

use scathe_data::Schema;

use super::flow::{Pass, Progress, Status};
use super::node::{NodeKind, Step};
use super::{AbilityEnd, OutcomeBit, Run};
use crate::actions::Intent;
use crate::grants::GrantId;
use crate::world::{Sim, View};
use crate::{AbilityId, ActorId, Duration, GameEventId, Tick, Values};

/// How long a node waits.
#[derive(Debug, Default, Schema)]
pub(super) struct Patience {
    /// It gives up after this long. Left out, never.
    pub timeout: Option<Duration>,
    /// What giving up does.
    #[schema(default)]
    on_timeout: OnTimeout,
}

/// What a wait does when its time runs out. Each sets `TIMED_OUT`.
#[derive(Clone, Copy, Debug, Default, Schema)]
enum OnTimeout {
    /// It fails. This is the default.
    #[default]
    Fail,
    /// It succeeds.
    GoOn,
    /// The whole ability is complete.
    End,
}

impl<'a> View<'a> {
    /// Each node of `actor`'s that is running, with its run and its row.
    pub(super) fn running_nodes(
        &self,
        actor: ActorId,
    ) -> impl Iterator<Item = (&'a Run, &'a Progress, &'a Step)> + use<'a> {
        let Self { rules, state, .. } = *self;
        state.progress.rows(actor).iter().filter_map(move |row| {
            let run = state.runs.find(actor, |run| run.grant == row.grant)?;
            Some((run, row, rules[run.ability].root.at(row.node)?))
        })
    }

    /// Whether a running ability waits for a press of `ability`, or may come to.
    pub(super) fn expects_press(&self, actor: ActorId, ability: AbilityId) -> bool {
        self.state.runs.rows(actor).iter().any(|run| {
            self.lies_ahead(actor, run, &|kind: &NodeKind| match kind {
                NodeKind::WaitPress { of, .. } => of.unwrap_or(run.granted_as) == ability,
                _ => false,
            })
        })
    }

    /// The run and the node that wait for a press of `ability`.
    pub(super) fn awaiting_press(
        &self,
        actor: ActorId,
        ability: AbilityId,
    ) -> Option<(GrantId, u16)> {
        let waits = |(run, row, step): &(&Run, &Progress, &Step)| match step.kind {
            NodeKind::WaitPress { of, .. } => {
                row.mark == 0 && of.unwrap_or(run.granted_as) == ability
            }
            _ => false,
        };
        self.running_nodes(actor).find(waits).map(|(_, row, _)| (row.grant, row.node))
    }
}

/// Tells a node that what it waits for has come.
pub(super) fn satisfy(sim: &mut Sim<'_>, actor: ActorId, (grant, node): (GrantId, u16)) {
    if let Some(row) =
        sim.state.progress.find_mut(actor, |row| (row.grant, row.node) == (grant, node))
    {
        row.mark = 1;
        sim.work.then(Intent::Resume(actor, grant));
    }
}

/// Lets the abilities of `actor` that wait for `event` go on.
pub(crate) fn hear_event(sim: &mut Sim<'_>, actor: ActorId, event: GameEventId, values: &Values) {
    let waits = |(_, row, step): &(&Run, &Progress, &Step)| {
        row.mark == 0 && matches!(step.kind, NodeKind::WaitEvent { event: own, .. } if own == event)
    };
    while let Some((run, row, _)) = { sim.view().running_nodes(actor).find(waits) } {
        let place = (run.grant, row.node);
        for held in sim.state.values.rows_mut(actor).iter_mut().filter(|it| it.grant == place.0) {
            held.value = values.at(held.key).unwrap_or(held.value);
        }
        satisfy(sim, actor, place);
    }
}

impl Pass<'_, '_> {
    pub(super) fn begin_wait(&mut self, patience: &Patience, row: &mut Progress) {
        self.run.outcome &= !OutcomeBit::TimedOut.mask();
        row.until =
            patience.timeout.as_ref().map_or(Tick::NEVER, |it| self.now.after(self.ticks(it)));
    }

    /// Succeeds if what it waits for `has_come`, and otherwise looks again by `next_look`.
    pub(super) fn be_patient(
        &mut self,
        has_come: bool,
        patience: &Patience,
        row: &Progress,
        next_look: Tick,
    ) -> Status {
        let status = self.wait_for(has_come, row.until, next_look);
        if status != Status::Failed {
            return status;
        }
        self.run.outcome |= OutcomeBit::TimedOut.mask();
        match patience.on_timeout {
            OnTimeout::Fail => Status::Failed,
            OnTimeout::GoOn => Status::Succeeded,
            OnTimeout::End => {
                self.run.result = Some(AbilityEnd::Completed);
                Status::Running
            }
        }
    }
}
