//! Playing for a watcher.

use scathe_core::ActorId;

use super::{Options, Run};
use crate::Scenario;
use crate::scenario::{Flow, Step, StepKind};
use crate::watch::Watcher;

impl<'s> Run<'s> {
    /// Plays a scenario for `watcher` alone. The journal is kept only if the script may read it.
    pub(crate) fn watch(
        scenario: &'s Scenario,
        options: Options,
        watcher: &'s mut (dyn Watcher + 'static),
    ) {
        let mut run = Self::new(scenario, options);
        run.keeps_journal = has_expectations(&scenario.def.script);
        run.watcher = Some(watcher);
        run.play_through().tell(|watcher, run| watcher.finish(run));
    }

    pub(super) fn tell(&mut self, tell: impl FnOnce(&mut dyn Watcher, &Self)) {
        if let Some(watcher) = self.watcher.take() {
            tell(watcher, self);
            self.watcher = Some(watcher);
        }
    }

    /// Shows the watcher the world as a tick begins to pass.
    pub(super) fn show_tick(&mut self) {
        self.tell(|watcher, run| watcher.pass_tick(run));
        if !self.keeps_journal {
            self.journal.clear();
        }
    }

    /// The name in the scenario that now stands for `actor`.
    pub(crate) fn name_of(&self, actor: ActorId) -> Option<&'s str> {
        Some(&self.scenario.names.actors[self.cast.name_of(actor)?.0])
    }

    /// The scenario's own measures, with their values now.
    pub(crate) fn own_measures(&self) -> impl Iterator<Item = (&str, f32)> {
        self.scenario.def.measures.iter().map(|(name, it)| (name.as_str(), self.value(it)))
    }
}

fn has_expectations(steps: &[Step]) -> bool {
    steps.iter().any(|step| match &step.kind {
        StepKind::Flow(Flow::Repeat { steps, .. }) => has_expectations(steps),
        kind => matches!(kind, StepKind::Expectation(_)),
    })
}
