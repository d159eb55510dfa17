//! People: who they are, where they are, and what they hold towards each other.

mod nature;
mod person_ref;
mod presence;
mod ties;

use scathe_core::{ItemId, TagId};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

pub use nature::{Dial, DialSettings, Feeling, Trait};
pub(crate) use nature::{Dials, MAX_DIAL, Traits};
pub use person_ref::PersonRef;
pub(crate) use presence::{Presence, Presences, Standing, review_note};
pub use ties::Regard;
pub(crate) use ties::{Tie, add_fear, add_grudge, add_urge, fear_place, forget_ties, tie};

use crate::blame::{Conviction, Trace};
use crate::courses::Ailment;
use crate::goods::Goods;
use crate::shelf::Shelf;
use crate::state::{Sim, View};
use crate::time::Fading;
use crate::{
    EventKind, HarmId, HazardId, Minute, PersonId, PlaceId, PursuitId, RoutineId, choosing, places,
};

/// Somebody to add.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NewPerson {
    pub(crate) name: String,
    pub(crate) home: Option<PlaceId>,
    pub(crate) haunts: Vec<PlaceId>,
    pub(crate) routine: Option<RoutineId>,
    pub(crate) traits: Vec<(Trait, f32)>,
    pub(crate) dials: Vec<(Dial, f32)>,
    pub(crate) tags: Vec<TagId>,
    pub(crate) goods: Vec<(ItemId, u16)>,
    pub(crate) is_watch: bool,
    pub(crate) is_player: bool,
}

impl NewPerson {
    /// Somebody middling, who is nowhere and whom the game chooses for.
    ///
    /// Their chance derives from `name`, which nobody else may have.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Gives them a home, where they start. Those with one home are a household.
    #[must_use]
    pub fn living_at(self, home: PlaceId) -> Self {
        Self { home: Some(home), ..self }
    }

    /// Lets the built-in chooser move them between their home and `haunts`, and choose for them.
    #[must_use]
    pub fn following(self, routine: RoutineId, haunts: impl IntoIterator<Item = PlaceId>) -> Self {
        Self { routine: Some(routine), haunts: haunts.into_iter().collect(), ..self }
    }

    /// Sets a trait.
    #[must_use]
    pub fn with_trait(mut self, which: Trait, level: f32) -> Self {
        self.traits.push((which, level));
        self
    }

    /// Sets one of their own dials.
    #[must_use]
    pub fn with_dial(mut self, dial: Dial, value: f32) -> Self {
        self.dials.push((dial, value));
        self
    }

    /// Gives them a tag.
    #[must_use]
    pub fn tagged(mut self, tag: TagId) -> Self {
        self.tags.push(tag);
        self
    }

    /// Gives them goods.
    #[must_use]
    pub fn carrying(mut self, item: ItemId, count: u16) -> Self {
        self.goods.push((item, count));
        self
    }

    /// Makes them one of the watch.
    #[must_use]
    pub fn of_the_watch(self) -> Self {
        Self { is_watch: true, ..self }
    }

    /// Makes them a player, who is wounded and blamed like anybody, and has no mind here.
    #[must_use]
    pub fn as_player(self) -> Self {
        Self { is_player: true, ..self }
    }
}

/// Its fields lie in order of how often they are read, so that a choice fetches few cache lines.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(crate) struct Person {
    // What every choice reads.
    /// The player whom they are fighting in frames, and until when.
    pub engaged: Option<(PersonId, Minute)>,
    pub flees_until: Minute,
    /// What their dice derive from.
    pub durable: u64,
    /// The last minute in which they threw dice, and how often.
    pub thrown: (Minute, u32),
    pub ailments: Vec<Ailment>,
    pub pursuit: Option<PursuitId>,
    pub day: choosing::Day,
    pub traits: Traits,
    pub home: Option<PlaceId>,
    pub goods: Goods,
    /// When the last fear of them ends. It spares most arrivals a search.
    pub feared_until: Minute,
    pub ties: Shelf<Tie, 10>,

    // What going somewhere reads.
    pub dials: Dials,
    pub haunts: SmallVec<[PlaceId; 6]>,
    pub feared_places: SmallVec<[(PlaceId, Fading); 1]>,

    // What talk and grudges read.
    pub beliefs: Shelf<Conviction, 16>,
    /// The live hazards of others that they know of.
    pub secrets: Vec<HazardId>,
    pub tags: SmallVec<[TagId; 2]>,
    pub is_watch: bool,
    pub heat: Fading,
    /// Who has a tie to them.
    pub known_to: Vec<PersonId>,

    // The rest.
    pub name: String,
    pub memories: Vec<Trace>,
    /// By [`Feeling`], less pain, which is their hurt.
    pub feelings: [Fading; 4],
    /// Until when a blow at them is defence.
    pub aggressor_until: Minute,
    /// Their incidents that more harm may still add to.
    pub suffering: Vec<HarmId>,
    pub infamy: Fading,
}

impl Person {
    /// How many of its first bytes hold what choices read.
    pub(crate) const OFTEN_READ: usize = std::mem::offset_of!(Self, name);
}

impl View<'_> {
    pub(crate) fn feeling(self, who: PersonId, feeling: Feeling) -> f32 {
        match self[who].feelings.get(feeling as usize) {
            Some(felt) => felt.at(self.now),
            None => scathe_expr::math::min(self.hurt(who), 1.0),
        }
    }
}

/// Whether formulas and a chronicle can tell who or where `text` is.
pub(crate) fn is_a_name(text: &str) -> bool {
    !["", "this", "target", "here", "home"].contains(&text) && !text.contains(char::is_control)
}

pub(crate) fn add(sim: &mut Sim<'_>, new: NewPerson) -> PersonId {
    let id = PersonId(sim.people.len() as u32);
    sim.person_names.insert(new.name.clone(), id);
    sim.people.push(Person {
        durable: xxh3_64(new.name.as_bytes()),
        name: new.name,
        traits: Traits::default().with(new.traits),
        dials: Dials::default().with(new.dials),
        tags: new.tags.into(),
        is_watch: new.is_watch,
        home: new.home,
        goods: Goods::of(&new.goods),
        day: choosing::Day::new(new.routine.filter(|_| !new.is_player)),
        haunts: new.haunts.into(),
        ..Person::default()
    });
    sim.presence.add(Presence { is_player: new.is_player, ..Presence::default() });
    if let Some(home) = new.home {
        sim[home].residents.push(id);
    }
    places::put(sim, id, new.home);
    choosing::think_again(sim, id);
    id
}

pub(crate) fn feel(sim: &mut Sim<'_>, who: PersonId, feeling: Feeling, amount: f32) {
    let (mind, now) = (&sim.lore.tuning.mind, sim.now);
    let span = if feeling == Feeling::Grief { mind.grief_lasts } else { mind.feeling_lasts };
    let Some(felt) = sim[who].feelings.get_mut(feeling as usize) else { return };
    let is_new = felt.is_over(now);
    felt.add(amount, span, now);
    if is_new && !felt.is_over(now) {
        sim.emit(who, EventKind::Felt { who, feeling });
    }
}
