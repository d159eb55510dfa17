//! The measures of a fight.

use super::Timeline;
use super::meter::{Meter, Score};
use crate::batch::{About, Family, Kind, Measure, Sample, Scope, Unit};
use crate::{Options, Run, Scenario, Trial};

/// Those that every fight has, and then a scenario's `own`.
pub(crate) fn families<'a>(own: impl IntoIterator<Item = &'a str>) -> Vec<Family> {
    use Unit::{Number, Rate, Seconds, Share};
    let run = |name, label, unit| Family::new(name, label, unit, Scope::Run);
    let actor = |name, label, unit| Family::new(name, label, unit, Scope::Actor);
    let part =
        |name, label, unit, table: &str| Family::new(name, label, unit, Scope::Part(table.into()));
    let built_in = [
        run("seconds", "length", Seconds).charted(),
        run("draw", "nobody wins", Rate),
        run("failed", "an expectation fails", Rate),
        actor("win", "wins", Rate),
        actor("death", "dies", Rate),
        actor("time_to_kill", "time to kill", Seconds).charted(),
        actor("dps", "damage/s", Number).charted(),
        actor("hps", "healing/s", Number),
        actor("dtps", "taken/s", Number),
        actor("health_left", "health left", Share),
        part("damage", "damage", Number, "Damage by source"),
        part("hits", "hits", Number, "Damage by source"),
        part("crits", "critical hits", Number, "Damage by source"),
        part("healing", "healing", Number, "Healing by source"),
        part("overhealing", "overhealing", Number, "Healing by source"),
        part("uses", "uses", Number, "Abilities"),
        part("starved", "starved", Share, "Abilities"),
        part("procs", "fires", Number, "Procs"),
        part("uptime", "uptime", Share, "Effects"),
    ];
    built_in.into_iter().chain(own.into_iter().map(|it| run(it, it, Number).charted())).collect()
}

/// Plays a scenario, and measures it.
pub(crate) fn sample_of(scenario: &Scenario, options: Options) -> Sample {
    let mut meter = Meter::default();
    Run::watch(scenario, options, &mut meter);
    meter.sample
}

/// What a finished run gives.
pub(super) fn sample(Meter { roster, sides, scores, .. }: &Meter, run: &Run<'_>) -> Sample {
    let (mut sample, world) = (Sample::default(), run.world());
    let rate = f64::from(world.rules().tick_rate());
    let stands: Vec<_> =
        roster.members.iter().map(|it| it.living(world).next().is_some()).collect();
    let (seconds, wins) = (world.tick().0 as f64 / rate, sides.wins(&stands));
    sample.add("", "seconds", "", seconds);
    sample.add("", "failed", "", !run.passed());
    if wins.iter().any(Option::is_some) {
        sample.add("", "draw", "", !wins.contains(&Some(true)));
    }
    for (name, value) in run.own_measures() {
        sample.add("", name, "", value);
    }

    for ((member, score), win) in roster.members.iter().zip(scores).zip(wins) {
        let per_second = |total: f64| (seconds > 0.0).then(|| total / seconds);
        let outputs = || score.sources.values();
        let health = member.health(world).filter(|&(_, most)| most > 0.0);
        let own = [
            ("win", win.map(f64::from)),
            ("death", Some(score.first_death.is_some().into())),
            ("time_to_kill", score.first_death.map(|it| f64::from(it.since(member.since)) / rate)),
            ("dps", per_second(outputs().map(|output| output.damage).sum())),
            ("hps", per_second(outputs().map(|output| output.healing).sum())),
            ("dtps", per_second(score.taken)),
            ("health_left", Some(health.map_or(0.0, |(now, most)| (now / most).into()))),
        ];
        for (what, value) in own {
            value.into_iter().for_each(|value| sample.add(&member.name, what, "", value));
        }
        add_parts(score, run, |what, part, value| sample.add(&member.name, what, part, value));
    }
    sample
}

fn add_parts(score: &Score, run: &Run<'_>, mut add: impl FnMut(&str, &str, f64)) {
    let rules = run.world().rules();
    let of_life = |ticks: u64| ticks as f64 / score.lived as f64;
    for (source, output) in &score.sources {
        if output.hits > 0 {
            add("damage", source, output.damage);
            add("hits", source, output.hits.into());
            add("crits", source, output.crits.into());
        }
        if output.healing + output.overhealing > 0.0 {
            add("healing", source, output.healing);
            add("overhealing", source, output.overhealing);
        }
    }
    for (&ability, usage) in &score.abilities {
        let key = rules.key(ability).unwrap_or_default();
        add("uses", key, usage.uses.into());
        add("starved", key, if usage.starved > 0 { of_life(usage.starved) } else { 0.0 });
    }
    for (&proc, &count) in &score.procs {
        add("procs", rules.key(proc).unwrap_or_default(), count.into());
    }
    for (&effect, &ticks) in score.effects.iter().filter(|it| !run.wording().is_payment(*it.0)) {
        add("uptime", rules.key(effect).unwrap_or_default(), of_life(ticks));
    }
}

impl From<Scenario> for Trial {
    fn from(scenario: Scenario) -> Self {
        Self::new(scenario)
    }
}

impl Kind for Scenario {
    fn about(&self) -> About {
        let Self { rules, names, def, span, .. } = self;
        let families = families(def.measures.iter().map(|(name, _)| name.as_str()));
        let first = names.actors.iter().take(1);
        let own = first.flat_map(|actor| ["win", "dps"].map(|what| Measure::new(actor, what, "")));
        let focus = own.chain([Measure::new("", "seconds", "")]).collect();
        let about = About::new(rules, span, def.seed, names.actors.to_vec(), families);
        about.judged_by(def.balance.as_ref(), focus)
    }

    fn sample(&self, seed: u64) -> Sample {
        sample_of(self, Options::new().seed(seed))
    }

    fn timeline(&self, seed: u64) -> Option<Timeline> {
        Some(Timeline::of(self, Options::new().seed(seed)))
    }
}
