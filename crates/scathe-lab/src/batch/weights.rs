//! What each of an actor's stats is worth.

use scathe_core::{ActorRef, StatDef, StatId, Tick};
use scathe_data::hint;

use super::{Design, MAX_VARIANTS, Measure, Study, StudyError, Trial};
use crate::{Options, Scenario};

/// Unless a step is given, a stat is raised by its value divided by this.
const USUAL_DIVISOR: f32 = 10.0;

impl Study {
    /// A scenario as it is, and once for each of `stats` with a flat bonus on one of its opening
    /// actors, which is by default the first.
    ///
    /// Each stat is a key and a step, which is by default a tenth of what the actor has at tick 0.
    /// With no stats, it weighs all those that are not 0 then.
    ///
    /// # Errors
    /// If the actor or a stat is unknown, a stat is a resource, or a step comes to 0.
    pub fn weights(
        scenario: Scenario,
        actor: Option<&str>,
        stats: &[(&str, Option<f32>)],
    ) -> Result<Self, StudyError> {
        let name = |def: &crate::scenario::ActorDef| scenario.names.actors[def.name.0].as_str();
        let opening = || scenario.def.actors.iter().map(name);
        let actor = &actor.or(opening().next()).unwrap_or_default().to_owned();
        let at = opening().position(|own| own == actor).ok_or_else(|| {
            let help = hint(actor, opening());
            StudyError::new(format!("none of the scenario's `actors` is called `{actor}`; {help}"))
        })?;
        let start = scenario.run_with(Options::new().until(Tick(0)));
        let body = start.actor(actor).and_then(|id| start.world().actor(id).ok());
        let body = body.ok_or_else(|| StudyError::new(format!("`{actor}` is gone by tick 1")))?;
        let bonuses = bonuses(&scenario, body, stats)?;
        drop(start);

        let raise = |&(stat, step): &(StatId, f32)| {
            let mut raised = Scenario::read(&scenario.rules, scenario.span.source())
                .expect("the same text was read under the same rules");
            raised.def.actors[at].bonus = Some((stat, step));
            (scenario.rules.key(stat).unwrap_or_default().to_owned(), Trial::from(raised))
        };
        let mut variants: Vec<_> = bonuses.iter().map(raise).collect();
        variants.insert(0, ("baseline".to_owned(), scenario.into()));
        let steps = bonuses.iter().map(|&(_, step)| step).collect();
        let mut study = Self::new(Design::Weights { actor: actor.to_owned(), steps }, variants);
        study.plan.focus = ["win", "dps"].map(|what| Measure::new(actor, what, "")).into();
        // They are its usual ones, so `is_within` does not wait for one that the actor never has.
        study.plan.variants[0].about.focus = study.plan.focus.clone();
        Ok(study)
    }
}

/// The stats to raise, and by how much.
fn bonuses(
    Scenario { rules, .. }: &Scenario,
    actor: ActorRef<'_>,
    asked: &[(&str, Option<f32>)],
) -> Result<Vec<(StatId, f32)>, StudyError> {
    let usual = |stat| actor.stat(stat).unwrap_or_default().abs() / USUAL_DIVISOR;
    let chosen = |&(key, step): &(&str, Option<f32>)| {
        let stat: StatId = rules.id(key).map_err(|error| StudyError::new(error.to_string()))?;
        let fault = match step.unwrap_or(usual(stat)) {
            _ if rules[stat].is_resource() => "is a resource; weigh the stat that is its maximum",
            step if step.is_normal() => return Ok((stat, step)),
            _ if step.is_some() => "needs a step that is finite and not 0",
            _ => "is 0 for this actor, so it needs a step",
        };
        Err(StudyError::new(format!("`{key}` {fault}")))
    };
    let bonuses: Vec<_> = if asked.is_empty() {
        let plain = rules.declared::<StatDef>().filter(|&(stat, _)| !rules[stat].is_resource());
        plain.map(|(stat, _)| (stat, usual(stat))).filter(|(_, step)| step.is_normal()).collect()
    } else {
        asked.iter().map(chosen).collect::<Result<_, _>>()?
    };
    if bonuses.len() >= MAX_VARIANTS {
        return Err(StudyError::new(format!("name fewer than {MAX_VARIANTS} stats to weigh")));
    }
    Ok(bonuses)
}
