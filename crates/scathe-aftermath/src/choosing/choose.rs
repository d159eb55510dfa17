//! One choice: where to be, and then what to do.

use smallvec::SmallVec;

use super::pursuit::{Aim, Go};
use super::routine::Stop;
use super::{PursuitDef, PursuitId, choose_at};
use crate::chance::{Dice, Site};
use crate::deed::{self, Parts};
use crate::formulas::Scope;
use crate::people::Standing;
use crate::state::{Sim, View};
use crate::{Dial, EventKind, PersonId, PlaceId, people, places};

type Targets = SmallVec<[PersonId; 4]>;

#[derive(Clone, Copy)]
struct Plan {
    pursuit: PursuitId,
    target: Option<PersonId>,
    place: Option<PlaceId>,
}

pub(crate) fn choose(sim: &mut Sim<'_>, who: PersonId) {
    let Some(routine) = sim[who].day.routine.filter(|_| is_free(sim, who)) else { return };
    // A move, or being helped up, makes somebody choose while they are still fighting a player.
    if let Some((_, until)) = sim.view().opponent(who).and_then(|_| sim[who].engaged) {
        return choose_at(sim, who, until);
    }
    let mut dice = sim.dice(who, Site::Choice);
    let (stop, mut ends) = sim.lore.routines[routine].stop(sim.now, sim[who].durable);
    if sim.view().is_fleeing(who) {
        ends = ends.min(sim[who].flees_until);
        sim[who].day.base = (sim[who].home.or(sim.presence[who].place), ends);
    } else if sim[who].day.base.1 <= sim.now {
        sim[who].day.base = (destination(sim.view(), who, stop, &mut dice), ends);
    }
    (sim[who].pursuit, sim.presence[who].is_asleep) = (None, false);
    if sim.presence[who].is_of_note {
        people::review_note(sim, who);
    }
    places::visit(sim, who, sim[who].day.base.0);
    if !is_free(sim, who) {
        return;
    }

    let plan = pick(sim.view(), who, &mut dice);
    let lasts = plan.and_then(|plan| sim.lore.pursuits[plan.pursuit].lasts);
    let next = lasts.map_or(ends, |lasts| sim.now.after(lasts.draw(&mut dice)).min(ends));
    choose_at(sim, who, next);
    plan.into_iter().for_each(|plan| pursue(sim, who, plan));
}

/// Whether `who` is due to choose, and nothing has happened to stop them.
fn is_free(sim: &Sim<'_>, who: PersonId) -> bool {
    sim[who].day.next == sim.now && sim.presence[who].standing == Standing::Up
}

/// How much a place weighs for `who`, from 1 down as they think it dangerous.
fn appeal(view: View<'_>, who: PersonId, place: PlaceId) -> f32 {
    1.0 / (1.0 + 2.0 * view.danger(who, place) * view.dial(who, Dial::Caution))
}

/// One of the haunts that suit `stop`. What danger takes from their weight goes to staying home.
fn destination(view: View<'_>, who: PersonId, stop: &Stop, dice: &mut Dice) -> Option<PlaceId> {
    let (person, mut options) = (&view[who], SmallVec::<[_; 4]>::new());
    let fallback = person.home.or(view.presence[who].place);
    let Some(wanted) = &stop.at else { return fallback };
    for &place in person.haunts.iter().filter(|&&place| view.place_fits(place, wanted)) {
        let appeal = appeal(view, who, place);
        options.extend([(Some(place), appeal), (fallback, 1.0 - appeal)]);
    }
    dice.pick(&options).copied().unwrap_or(fallback)
}

/// Draws among every pursuit and target that is open, and doing nothing.
fn pick(view: View<'_>, who: PersonId, dice: &mut Dice) -> Option<Plan> {
    let scope = Scope::of(view, who, dice.with(1));
    let mut options = SmallVec::<[_; 16]>::from_elem((None, 1.0), 1);
    let mut found: [Option<Targets>; 3] = Default::default();
    for (id, pursuit) in view.lore.pursuits.iter() {
        let is_misplaced =
            pursuit.go == Go::Nowhere && !suits(view, pursuit, view.presence[who].place);
        let needed = |item| pursuit.spends.iter().filter(|&&other| other == item).count() as u32;
        let lacks = |&item| view[who].goods.available(item, who) < needed(item);
        if is_misplaced || pursuit.spends.iter().any(lacks) {
            continue;
        }
        let targets = pursuit
            .aim
            .map(|aim| &*found[aim as usize].get_or_insert_with(|| targets(view, who, aim, dice)));
        if targets.is_some_and(|it| it.is_empty()) || !pursuit.when.iter().all(|it| scope.holds(it))
        {
            continue;
        }
        let mut offer = |target| options.extend(weigh(scope.aimed_at(target), id, pursuit));
        match targets {
            Some(targets) => targets.iter().copied().map(Some).for_each(offer),
            None => offer(None),
        }
    }
    dice.pick(&options).copied().flatten()
}

fn targets(view: View<'_>, who: PersonId, aim: Aim, dice: &mut Dice) -> Targets {
    match aim {
        Aim::Companion => {
            let crowd = view.crowd(who);
            let (before, after) = crowd.split_at(dice.below(crowd.len()));
            let from_a_lot = after.iter().chain(before).copied();
            from_a_lot.filter(|&it| it != who && view.is_aware(it)).take(1).collect()
        }
        Aim::Foe => {
            let hostile = view[who].ties.pressing(view.now).filter(|tie| tie.is_hostile(view.now));
            hostile.map(|tie| tie.other).filter(|&other| view.is_alive(other)).collect()
        }
        Aim::Patient => {
            view.company_of_note(who).filter(|&it| view.need_of_care(it) > 0.0).collect()
        }
    }
}

#[inline]
fn suits(view: View<'_>, pursuit: &PursuitDef, place: Option<PlaceId>) -> bool {
    pursuit.at.as_ref().is_none_or(|at| place.is_some_and(|place| view.place_fits(place, at)))
}

/// A pursuit at the target of `scope`, and its weight, if it is open.
fn weigh(scope: Scope<'_>, id: PursuitId, pursuit: &PursuitDef) -> Option<(Option<Plan>, f32)> {
    let (view, who, target) = (scope.view, scope.this?, scope.target);
    let mut weight = scope.value(&pursuit.weight);
    if weight <= 0.0 {
        return None;
    }
    weight *= view.factor(who, &pursuit.tags);
    weight *= if pursuit.is_violent { view.dial(who, Dial::Violence) } else { 1.0 };
    let place = if pursuit.go == Go::Nowhere {
        can_do(view, who, target, pursuit).then_some(view.presence[who].place)?
    } else {
        let place = journey(view, who, target, pursuit)?;
        weight *= appeal(view, who, place);
        Some(place)
    };
    Some((Some(Plan { pursuit: id, target, place }), weight))
}

fn journey(
    view: View<'_>,
    who: PersonId,
    target: Option<PersonId>,
    pursuit: &PursuitDef,
) -> Option<PlaceId> {
    let (haunts, last) = match pursuit.go {
        _ if view.is_fleeing(who) => return None,
        Go::Nowhere | Go::Home => (&[][..], view[who].home),
        Go::Haunt => (&view[who].haunts[..], None),
        Go::Target => (&[][..], view.presence[target?].place),
        Go::TargetsHaunt => (&view[target?].haunts[..], view[target?].home),
    };
    haunts.iter().copied().chain(last).find(|&place| suits(view, pursuit, Some(place)))
}

fn can_do(view: View<'_>, who: PersonId, target: Option<PersonId>, pursuit: &PursuitDef) -> bool {
    let parts = Parts { who, target, seen_by: None };
    pursuit.deeds.iter().all(|deed| deed::admit(view, deed, parts).is_ok())
}

/// Goes, and does it if it can still be done on arrival.
fn pursue(sim: &mut Sim<'_>, who: PersonId, Plan { pursuit: id, target, place }: Plan) {
    let pursuit = &sim.lore.pursuits[id];
    if place != sim.presence[who].place {
        places::visit(sim, who, place);
    }
    if pursuit.go != Go::Nowhere {
        let is_put_off = sim.presence[who].standing != Standing::Up || sim.view().is_fleeing(who);
        if is_put_off || !can_do(sim.view(), who, target, pursuit) {
            return;
        }
    }
    (sim[who].pursuit, sim.presence[who].is_asleep) = (Some(id), pursuit.asleep);
    if pursuit.says.is_some() {
        sim.emit(who, EventKind::Pursued { who, pursuit: id, target });
    }
    for &item in &pursuit.spends {
        let mut dice = sim.dice(who, Site::Serving);
        sim[who].goods.take(item, who, &mut dice);
    }
    let parts = Parts { who, target, seen_by: None };
    for (n, deed) in pursuit.deeds.iter().enumerate() {
        // An earlier deed may have put a later one out of reach.
        if n == 0 || deed::admit(sim.view(), deed, parts).is_ok() {
            deed::perform(sim, deed, parts);
        }
    }
}
