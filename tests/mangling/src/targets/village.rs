//! Saves of an aftermath.

use std::hint::black_box;
use std::sync::LazyLock;

use fastrand::Rng;
use scathe_aftermath::*;
use scathe_core::data::Record;
use scathe_core::{Id, Rules, Vec3, World};

use super::saves::edited;
use crate::edits::Recipe;
use crate::seeds::Seed;

/// The example village, at several points of a violent week.
static SAVES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let mut town = Town::founded(&Seed::called("village").rules).unwrap();
    let later = |_| {
        town.play_on(40);
        town.it.save()
    };
    (0..8).map(later).collect()
});

struct Town {
    it: Aftermath,
    world: World,
    chance: Rng,
}

/// Loads an edited save of an aftermath, then reads it, plays it and saves it again.
pub fn aftermath(input: &[u8]) -> bool {
    let Recipe { seed, chance, edits } = Recipe::read(input);
    let rules = &Seed::called("village").rules;
    let save = edited(&SAVES[seed % SAVES.len()], &edits, rules);
    let Ok((it, _)) = Aftermath::salvage(rules, &save) else { return false };
    let loads_again = Town { it, world: World::new(rules, 7), chance }.exercise();
    assert!(loads_again || !edits.is_empty(), "a save that nobody edited is refused");
    true
}

/// Plays the rules' village, if they have one.
pub(super) fn live_in(rules: &Rules) {
    assert!(
        Town::founded(rules).is_none_or(Town::exercise),
        "a save that nobody edited is refused"
    );
}

impl Town {
    fn founded(rules: &Rules) -> Option<Self> {
        let (it, world) = (Aftermath::new(rules, 7), World::new(rules, 7));
        let mut town = Self { it, world, chance: Rng::with_seed(1) };
        town.it.run(Command::Found(rules.declared().next()?.0)).ok()?;
        town.it.run(Command::SetDial { of: None, dial: Dial::Violence, value: 10.0 }).ok()?;
        Some(town)
    }

    fn exercise(mut self) -> bool {
        self.read_all();
        self.play_on(20);
        let _ = self.it.advance(25 * 60);
        self.read_all();
        Aftermath::load(self.it.rules(), &self.it.save()).is_ok()
    }

    fn play_on(&mut self, turns: usize) {
        for _ in 0..turns {
            if let Some(command) = self.next_command() {
                let _ = self.it.run(command);
            }
            let mut events = Vec::new();
            self.world.step(&());
            self.world.take_events(&mut events);
            self.it.sync(&mut self.world, &events, &(), |_, _| Some(Vec3::ZERO)).unwrap();
            self.it.take_events(&mut Vec::new());
        }
    }

    fn read_all(&self) {
        for person in self.it.people() {
            black_box((person.hurt(), person.heat(), person.infamy(), person.weapon()));
            black_box((person.afflictions().last(), person.regards().last(), person.fight()));
            black_box((person.beliefs().last(), person.memories().last(), person.is_down()));
            black_box(self.it.people().next().map(|other| person.answer(other.id())));
        }
        black_box((self.it.now().to_string(), self.it.hash()));
    }

    fn any<T: Record>(&mut self) -> Option<Id<T>> {
        self.chance.choice(self.it.rules().declared().map(|(id, _)| id).collect::<Vec<_>>())
    }

    fn next_command(&mut self) -> Option<Command> {
        let people: Vec<_> = self.it.people().map(|it| it.id()).collect();
        let places: Vec<_> = self.it.places().take(3).map(|it| it.id()).collect();
        let (who, other) = (*self.chance.choice(&people)?, *self.chance.choice(&people)?);
        let (place, share) = (self.chance.choice(places), self.chance.f32());
        Some(match self.chance.u8(..24) {
            0..3 => Command::Advance(self.chance.u32(..300)),
            3..7 => Command::Move { who, to: place },
            7 | 8 => Act::new(who, share).by(other).of_kind(self.any()?).into(),
            9 | 10 => Command::SetGoods { who, item: self.any()?, count: 3 },
            11 => Command::AddGrudge { who, against: other, amount: share },
            12 => Command::Spring { trap: self.it.hazards().last()?.0, victim: who },
            13 if share < 0.3 => Command::Kill { who },
            13 => Command::Cure { who, course: None },
            14 => Command::SetNear(place.into_iter().collect()),
            15 => {
                let archetype = self.any()?;
                Command::Embody { who, actor: self.world.spawn(archetype, &()).ok() }
            }
            _ => Doing::new(who, self.deed()?).to(Some(other)).into(),
        })
    }

    fn deed(&mut self) -> Option<Deed> {
        let (item, with) = (self.any()?, self.any()?);
        let deeds = [
            Deed::poison(with, None, 2),
            Deed::afflict(self.any()?, 0.5),
            Deed::buy(item, 2),
            Deed::Set(self.any()?),
            Deed::Eat(item),
            Deed::Fight,
            Deed::Quarrel,
            Deed::Talk,
            Deed::Tend,
            Deed::Disarm,
            Deed::Report,
        ];
        self.chance.choice(deeds)
    }
}
