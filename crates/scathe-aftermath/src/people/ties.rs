//! What one person holds towards another, and towards places.

use scathe_expr::math;
use serde::{Deserialize, Serialize};

use crate::shelf::Labelled;
use crate::state::{Sim, View};
use crate::time::Fading;
use crate::{Dial, EventKind, HarmId, Minute, Minutes, PersonId, PlaceId, Trait};

/// It fills one cache line.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(align(64))]
pub(crate) struct Tie {
    pub other: PersonId,
    /// From -1 to 1. Only content and the game change it.
    pub liking: f32,
    pub lost_regard: Fading,
    pub grudge: Fading,
    /// What is still to be paid back.
    pub urge: Fading,
    pub fear: Fading,
    /// The incident that last deepened it.
    pub over: Option<HarmId>,
}

impl Labelled for Tie {
    type Key = PersonId;

    fn key(&self) -> PersonId {
        self.other
    }

    fn pressing_until(&self) -> Minute {
        self.grudge.until().max(self.urge.until()).max(self.fear.until())
    }
}

impl Tie {
    /// When nothing is left of it.
    pub(crate) fn ends(&self) -> Minute {
        if self.liking == 0.0 { self.fades() } else { Minute::NEVER }
    }

    /// When nothing is left of it but the liking.
    pub(crate) fn fades(&self) -> Minute {
        self.lost_regard.until().max(self.pressing_until())
    }

    #[inline]
    pub(crate) fn is_hostile(&self, now: Minute) -> bool {
        !(self.grudge.is_over(now) && self.urge.is_over(now))
    }

    fn liking(&self, now: Minute) -> f32 {
        math::clamp(self.liking - self.lost_regard.at(now), -1.0, 1.0)
    }
}

/// What one person holds towards another just now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Regard {
    /// The other.
    pub other: PersonId,
    /// From -1 to 1, less the regard that the other has lost by doing harm.
    pub liking: f32,
    /// Ill will, from 0 to 1.
    pub grudge: f32,
    /// The harm that has not been paid back, from 0 to 1.
    pub hurt_by: f32,
    /// Fear, from 0 to 1.
    pub fear: f32,
    /// The incident that last deepened any of these, while that is remembered.
    pub over: Option<HarmId>,
}

impl<'a> View<'a> {
    #[inline]
    fn tie(self, who: PersonId, other: PersonId) -> Option<&'a Tie> {
        self.state[who].ties.find(other)
    }

    #[inline]
    fn level(self, who: PersonId, other: PersonId, part: fn(&Tie) -> Fading) -> f32 {
        self.tie(who, other).map_or(0.0, |tie| part(tie).at(self.now))
    }

    pub(crate) fn liking(self, who: PersonId, other: PersonId) -> f32 {
        self.tie(who, other).map_or(0.0, |tie| tie.liking(self.now))
    }

    pub(crate) fn is_fond(self, who: PersonId, other: PersonId) -> bool {
        self.liking(who, other) >= self.lore.tuning.mind.fond_at
    }

    pub(crate) fn grudge(self, who: PersonId, other: PersonId) -> f32 {
        self.level(who, other, |tie| tie.grudge)
    }

    pub(crate) fn hurt_by(self, who: PersonId, other: PersonId) -> f32 {
        self.level(who, other, |tie| tie.urge)
    }

    pub(crate) fn fear(self, who: PersonId, other: PersonId) -> f32 {
        self.level(who, other, |tie| tie.fear)
    }

    /// How much `who` wants revenge on `other`. Below the threshold, not at all.
    pub(crate) fn vengeance(self, who: PersonId, other: PersonId) -> f32 {
        let zeal = self.dial(who, Dial::Vengeance) * (0.5 + self[who].traits[Trait::Temper]);
        let urge = self.hurt_by(who, other) * zeal;
        if urge >= self.lore.tuning.mind.venge_at { urge } else { 0.0 }
    }

    pub(crate) fn regard(self, who: PersonId, other: PersonId) -> Regard {
        let tie = self.tie(who, other).filter(|tie| tie.fades() > self.now);
        Regard {
            other,
            liking: self.liking(who, other),
            grudge: self.grudge(who, other),
            hurt_by: self.hurt_by(who, other),
            fear: self.fear(who, other),
            over: tie.and_then(|tie| tie.over),
        }
    }

    /// How dangerous `who` takes `place` to be: fully, if they know of a trap or a poison there.
    pub(crate) fn danger(self, who: PersonId, place: PlaceId) -> f32 {
        if self.hazards_at(place).any(|(_, hazard)| hazard.threatens(who)) {
            return 1.0;
        }
        let fear = self[who].feared_places.iter().find(|(feared, _)| *feared == place);
        fear.map_or(0.0, |(_, fear)| fear.at(self.now))
    }

    pub(crate) fn feud(self, a: PersonId, b: PersonId) -> f32 {
        let homes = self[a].home.zip(self[b].home);
        let feud = homes.and_then(|(a, b)| self.feuds.get(&(a.min(b), a.max(b))));
        feud.map_or(0.0, |feud| feud.at(self.now))
    }
}

/// The tie from `who` to `other`, which is made if there is none. It may crowd out the faintest.
pub(crate) fn tie<'s>(sim: &'s mut Sim<'_>, who: PersonId, other: PersonId) -> &'s mut Tie {
    let at = position(sim, who, other);
    &mut sim[who].ties[at]
}

fn position(sim: &mut Sim<'_>, who: PersonId, other: PersonId) -> usize {
    if let Some(at) = sim[who].ties.position(other) {
        return at;
    }
    let passing = || sim[who].ties.iter().filter(|tie| tie.liking == 0.0);
    if passing().count() >= usize::from(sim.lore.tuning.mind.capacity) {
        let faintest = passing().min_by_key(|tie| tie.ends()).map(|tie| tie.other);
        forget_ties(sim, who, |tie| Some(tie.other) == faintest);
    }
    sim[other].known_to.push(who);
    let [lost_regard, grudge, urge, fear] = [Fading::default(); 4];
    let new = Tie { other, liking: 0.0, lost_regard, grudge, urge, fear, over: None };
    sim[who].ties.push(new)
}

pub(crate) fn forget_ties(sim: &mut Sim<'_>, who: PersonId, goes: impl Fn(&Tie) -> bool) {
    let gone: Vec<_> = sim[who].ties.edit(|ties| ties.extract_if(.., |it| goes(it)).collect());
    for tie in gone {
        sim[tie.other].known_to.retain(|&knower| knower != who);
    }
}

/// `span` for somebody middling, half as long again at a trait of 0, and half of it at 1.
fn shortened(sim: &Sim<'_>, who: PersonId, by: Trait, span: Minutes) -> Minutes {
    Minutes((span.0 as f32 * (1.5 - sim[who].traits[by])) as u32)
}

pub(crate) fn add_grudge(sim: &mut Sim<'_>, who: PersonId, against: PersonId, amount: f32) {
    let span = shortened(sim, who, Trait::Forgiveness, sim.lore.tuning.mind.grudge_lasts);
    if deepen(sim, (who, against), |tie| &mut tie.grudge, amount, span) {
        sim.emit(who, EventKind::Resented { who, against });
    }
}

pub(crate) fn add_urge(sim: &mut Sim<'_>, who: PersonId, against: PersonId, amount: f32) {
    let span = shortened(sim, who, Trait::Forgiveness, sim.lore.tuning.mind.revenge_lasts);
    deepen(sim, (who, against), |tie| &mut tie.urge, amount, span);
}

pub(crate) fn add_fear(sim: &mut Sim<'_>, who: PersonId, of: PersonId, amount: f32) {
    let span = shortened(sim, who, Trait::Nerve, sim.lore.tuning.mind.fear_lasts);
    if deepen(sim, (who, of), |tie| &mut tie.fear, amount, span) {
        sim.emit(who, EventKind::Feared { who, of });
    }
    if let Some(until) = sim.view().tie(who, of).map(|tie| tie.fear.until()) {
        sim[of].feared_until = sim[of].feared_until.max(until);
    }
}

/// Adds to one part of a tie, and says whether there was none of it before.
fn deepen(
    sim: &mut Sim<'_>,
    (who, other): (PersonId, PersonId),
    part: fn(&mut Tie) -> &mut Fading,
    amount: f32,
    span: Minutes,
) -> bool {
    let has_effect = amount > 0.0 || sim.view().tie(who, other).is_some();
    if who == other || !sim.has_mind(who) || !has_effect {
        return false;
    }
    let (now, at) = (sim.now, position(sim, who, other));
    let level = part(&mut sim[who].ties[at]);
    let was_over = level.is_over(now);
    level.add(amount, span, now);
    let is_new = was_over && !level.is_over(now);
    sim[who].ties.relabel(at);
    is_new
}

pub(crate) fn fear_place(sim: &mut Sim<'_>, who: PersonId, place: PlaceId, amount: f32) {
    let (mind, now) = (&sim.lore.tuning.mind, sim.now);
    let span = shortened(sim, who, Trait::Nerve, mind.fear_lasts);
    let feared = &mut sim[who].feared_places;
    match feared.iter_mut().find(|(known, _)| *known == place) {
        Some((_, fear)) => fear.add(amount, span, now),
        None => feared.push((place, Fading::new(amount, span, now))),
    }
}
