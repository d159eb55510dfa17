//! The check that a village comes out the same after a rewind and after a save.

use scathe_aftermath::{Aftermath, Command, Event, Refusal};

/// Copies of an aftermath from before a command, each with how it was made.
pub(super) struct Twins([(&'static str, Aftermath); 2]);

impl Twins {
    /// Fails with why its save cannot be loaded.
    pub(super) fn of(aftermath: &Aftermath) -> Result<Self, String> {
        let loaded =
            Aftermath::load(aftermath.rules(), &aftermath.save()).map_err(|it| it.to_string())?;
        Ok(Self([("after a rewind", aftermath.clone()), ("after a save and a load", loaded)]))
    }

    /// Gives each the command, and fails with the first way in which it differs from the original.
    pub(super) fn follow(
        self,
        command: &Command,
        (original, outcome, events): (&Aftermath, Result<(), Refusal>, &[Event]),
    ) -> Result<(), String> {
        let (hash, mut own_events) = (original.hash(), Vec::new());
        for (when, mut twin) in self.0 {
            let own_outcome = twin.run(command.clone()).map(drop);
            twin.take_events(&mut own_events);
            let checks = [
                (own_outcome == outcome, "the answer is"),
                (own_events == events, "the events are"),
                (twin.hash() == hash, "the hash is"),
            ];
            if let Some((_, what)) = checks.iter().find(|(agrees, _)| !agrees) {
                return Err(format!("{when}, {what} not the same"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use scathe_core::{Extensions, Rules};

    use super::*;

    #[test]
    fn the_check_fails_if_the_original_goes_another_way() {
        let rules =
            Rules::from_packs_with([], &scathe_aftermath::extend(Extensions::new())).unwrap();
        let after = |minutes, outcome| {
            let mut original = Aftermath::new(&rules, 0);
            let twins = Twins::of(&original).unwrap();
            original.advance(minutes).unwrap();
            twins.follow(&Command::Advance(5), (&original, outcome, &[])).err()
        };
        assert_eq!(after(5, Ok(())), None);
        assert_eq!(after(6, Ok(())).unwrap(), "after a rewind, the hash is not the same");
        assert_eq!(
            after(5, Err(Refusal::Unknown)).unwrap(),
            "after a rewind, the answer is not the same"
        );
    }
}
