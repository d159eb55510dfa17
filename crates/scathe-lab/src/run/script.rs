//! The order of a script, and the passing of time.

use scathe_data::Code;

use super::{MAX_HAPPENINGS, Run, Stop};
use crate::scenario::{Claim, Flow, Step, StepKind};

impl<'s> Run<'s> {
    /// Runs steps. It fails only with [`Stop::End`].
    pub(super) fn perform(&mut self, steps: &'s [Step]) -> Result<(), Stop> {
        for step in steps {
            self.step = &step.span;
            let outcome = match &step.kind {
                StepKind::Command(command) => self.command(command).map(drop),
                StepKind::Staging(staging) => self.stage(staging),
                StepKind::Flow(flow) => self.flow(flow),
                StepKind::Expectation(expectation) => self.expect(expectation),
            };
            match outcome {
                Ok(()) => self.check_room()?,
                Err(Stop::End) => return Err(Stop::End),
                Err(Stop::Fault(fault)) => {
                    if self.failed_steps.insert(fault.span().bytes().start) {
                        self.faults.push(fault);
                    }
                    self.check_room()?;
                }
            }
        }
        Ok(())
    }

    fn flow(&mut self, flow: &'s Flow) -> Result<(), Stop> {
        match flow {
            Flow::Wait { ticks } => (0..ticks.0).try_for_each(|_| self.tick()),
            Flow::WaitUntil { condition, timeout } => self.wait_until(condition, timeout.0),
            Flow::Repeat { count, steps } => (0..*count).try_for_each(|_| self.perform(steps)),
            Flow::SaveAndLoad => self.save_and_load(),
            Flow::Reload(reload) => self.reload(reload),
            Flow::Mark => {
                self.mark();
                Ok(())
            }
            Flow::Name(name) => self.name_newest(name),
        }
    }

    fn wait_until(&mut self, condition: &Claim, timeout: u32) -> Result<(), Stop> {
        for _ in 0..timeout {
            if self.value(&condition.formula) != 0.0 {
                return Ok(());
            }
            self.tick()?;
        }
        self.expect_true(condition, "the time has run out and ")
    }

    fn tick(&mut self) -> Result<(), Stop> {
        if self.until.is_some_and(|until| self.world.tick() >= until) {
            return Err(Stop::End);
        }
        if let Some(mut hashes) = self.hashes.take() {
            hashes.push(self.hash());
            self.hashes = Some(hashes);
        }
        self.show_tick();
        self.steer_fighters()?;
        self.step_stage()?;
        self.check_room()
    }

    fn check_room(&mut self) -> Result<(), Stop> {
        if self.journal.len().max(self.attempts.len()) <= MAX_HAPPENINGS {
            return Ok(());
        }
        let message = format!("more than {MAX_HAPPENINGS} things have happened");
        self.faults.push(self.fault(Code::Limit, message).help("make the scenario shorter"));
        Err(Stop::End)
    }
}
