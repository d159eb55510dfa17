//! How one fight went, tick by tick.

use std::collections::BTreeMap;

use scathe_core::{EffectId, EffectStatus, EventKind};
use serde::{Deserialize, Serialize};

use super::Watcher;
use super::roster::Roster;
use crate::journal::{Entry, What};
use crate::{Options, Run, Scenario};

/// Everybody's health, effects and abilities through one run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timeline {
    pub ticks: u64,
    pub tick_rate: u16,
    pub lanes: Vec<Lane>,
}

/// One member's part in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lane {
    pub name: String,
    /// Each tick at which its health changed, and what to.
    pub health: Vec<(u64, f32)>,
    /// The most that its health could ever hold.
    pub most: f32,
    /// For each effect, the ticks at which it began and ceased to work.
    pub effects: BTreeMap<String, Vec<(u64, u64)>>,
    /// For each ability and proc, the ticks at which it started.
    pub uses: BTreeMap<String, Vec<u64>>,
    pub deaths: Vec<u64>,
}

#[derive(Default)]
struct Recorder {
    roster: Roster,
    timeline: Timeline,
    /// By lane. They get their names at the end, when costs and cooldowns are left out.
    stretches: BTreeMap<(usize, EffectId), Vec<(u64, u64)>>,
}

impl Timeline {
    pub(crate) fn of(scenario: &Scenario, options: Options) -> Self {
        let mut recorder = Recorder::default();
        Run::watch(scenario, options, &mut recorder);
        recorder.timeline
    }
}

impl Recorder {
    fn note_health(&mut self, run: &Run<'_>) {
        for (member, lane) in self.roster.members.iter().zip(&mut self.timeline.lanes) {
            let (now, most) = member.health(run.world()).unwrap_or_default();
            lane.most = scathe_core::math::max(lane.most, most);
            if lane.health.last().is_none_or(|&(_, last)| last != now) {
                lane.health.push((run.world().tick().0, now));
            }
        }
    }
}

impl Watcher for Recorder {
    fn hear(&mut self, run: &Run<'_>, entries: &[Entry]) {
        let (lanes, rules) = (&mut self.timeline.lanes, run.world().rules());
        self.roster.hear(run, entries, |_, _| {});
        let newcomers = self.roster.members[lanes.len()..].iter();
        lanes.extend(newcomers.map(|it| Lane { name: it.name.clone(), ..Lane::default() }));
        for Entry { tick, what, .. } in entries {
            let (actor, key) = match *what {
                What::Event(EventKind::AbilityStarted { actor, ability, .. }) => {
                    (actor, rules.key(ability))
                }
                What::Event(EventKind::ProcFired { actor, proc, .. }) => (actor, rules.key(proc)),
                What::Event(EventKind::Died { actor, .. }) => {
                    self.roster.embodied_by(actor).inspect(|&at| lanes[at].deaths.push(tick.0));
                    continue;
                }
                _ => continue,
            };
            if let Some((at, key)) = self.roster.answering_for(actor).zip(key) {
                lanes[at].uses.entry(key.to_owned()).or_default().push(tick.0);
            }
        }
    }

    fn pass_tick(&mut self, run: &Run<'_>) {
        self.note_health(run);
        let now = run.world().tick().0;
        for (at, member) in self.roster.members.iter().enumerate() {
            let instances = member.living(run.world()).flat_map(|body| body.effects());
            for instance in instances.filter(|it| it.status == EffectStatus::Active) {
                let stretches = self.stretches.entry((at, instance.effect)).or_default();
                match stretches.last_mut() {
                    Some((_, end)) if *end >= now => *end = now + 1,
                    _ => stretches.push((now, now + 1)),
                }
            }
        }
    }

    fn finish(&mut self, run: &Run<'_>) {
        self.note_health(run);
        let rules = run.world().rules();
        (self.timeline.ticks, self.timeline.tick_rate) = (run.world().tick().0, rules.tick_rate());
        for ((at, effect), stretches) in std::mem::take(&mut self.stretches) {
            if let Some(key) = rules.key(effect).filter(|_| !run.wording().is_payment(effect)) {
                self.timeline.lanes[at].effects.insert(key.to_owned(), stretches);
            }
        }
    }
}
