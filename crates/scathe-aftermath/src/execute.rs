//! Carrying out commands, and the order of things as time passes.

use crate::people::Standing;
use crate::state::Sim;
use crate::time::{DAY, Due};
use crate::{
    Command, Ending, Outcome, PersonId, PlaceId, Refusal, choosing, courses, deed, fights, forget,
    harm, hazards, people, places, prefetch,
};

pub(crate) fn execute(sim: &mut Sim<'_>, command: Command) -> Result<Outcome, Refusal> {
    sim.view().validate(&command)?;
    match command {
        Command::Advance(minutes) => advance(sim, minutes),
        Command::Found(village) => {
            sim.lore.rules.get(village).ok_or(Refusal::ForeignId)?.found(sim)?
        }
        Command::AddPlace(new) => return Ok(Outcome::Place(places::add(sim, new))),
        Command::AddPerson(new) => return Ok(Outcome::Person(people::add(sim, new))),
        Command::SetKeeper { place, keeper } => sim[place].keeper = keeper,
        Command::SetDial { of: Some(who), dial, value } => sim[who].dials[dial] = value,
        Command::SetDial { of: None, dial, value } => sim.dials[dial] = value,
        Command::SetTrait { who, which, level } => sim[who].traits[which] = level,
        Command::SetLiking { who, other, liking } => people::tie(sim, who, other).liking = liking,
        Command::AddGrudge { who, against, amount } => {
            people::add_grudge(sim, who, against, amount)
        }
        Command::SetGoods { who, item, count } => sim[who].goods.set(item, count.into()),
        Command::Move { who, to } => relocate(sim, who, to),
        Command::Harm(act) => return Ok(Outcome::Harm(harm::land(sim, act))),
        Command::Do(doing) => {
            deed::admit(sim.view(), &doing.deed, doing.parts())?;
            sim.presence[doing.who].is_asleep = false;
            return Ok(deed::perform(sim, &doing.deed, doing.parts()));
        }
        Command::Spring { trap, victim } => {
            return hazards::spring(sim, trap, victim, |act| act)
                .map(Outcome::Harm)
                .ok_or(Refusal::Unknown);
        }
        Command::Cure { who, course } => courses::cure(sim, who, course),
        Command::Kill { who } => harm::die(sim, who, None),
        Command::Embody { who, actor } => sim.stage.embody(who, actor),
        Command::SetNear(places) => sim.stage.near = places.into_iter().collect(),
    }
    Ok(Outcome::Done)
}

fn relocate(sim: &mut Sim<'_>, who: PersonId, to: Option<PlaceId>) {
    if let Standing::Fighting(fight) = sim.presence[who].standing
        && sim.presence[who].place != to
    {
        fights::end(sim, fight, Ending::WalkedOff(who));
    }
    choosing::settle(sim, who, to);
    places::visit(sim, who, to);
}

fn advance(sim: &mut Sim<'_>, minutes: u32) {
    let until = sim.now.after(minutes);
    while let Some((minute, entries)) = sim.agenda.take_next(until) {
        sim.now = minute;
        for (at, &due) in entries.iter().enumerate() {
            prefetch::ahead_of(sim, &entries, at);
            match due {
                Due::Choice(who) => choosing::choose(sim, who),
                Due::Phase(who) => courses::turn_phases(sim, who),
                Due::Rising(who) => harm::rise_if_due(sim, who),
                Due::Turn(fight) => fights::turn(sim, fight),
                Due::Lapse(hazard) => hazards::lapse(sim, hazard),
                Due::Midnight => midnight(sim),
            }
        }
    }
    sim.now = until;
}

fn midnight(sim: &mut Sim<'_>) {
    let tomorrow = sim.now.after(DAY);
    sim.agenda.add(tomorrow, Due::Midnight);
    places::restock(sim);
    if sim.now.day().is_multiple_of(7) {
        forget::what_has_faded(sim);
    }
}
