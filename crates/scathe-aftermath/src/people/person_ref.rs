//! Reading one person.

use scathe_core::{ActorId, ItemId, TagId};

use super::{Person, Standing};
use crate::state::View;
use crate::{
    Affliction, Answer, Belief, Dial, Feeling, FightId, Memory, PersonId, PlaceId, PursuitId,
    Refusal, Regard, Trait,
};

/// A person as they are just now. Reading changes nothing.
#[derive(Clone, Copy)]
pub struct PersonRef<'a> {
    pub(crate) view: View<'a>,
    pub(crate) id: PersonId,
}

impl<'a> PersonRef<'a> {
    fn row(&self) -> &'a Person {
        &self.view.state[self.id]
    }

    /// Their id.
    pub fn id(&self) -> PersonId {
        self.id
    }

    /// What they are called.
    pub fn name(&self) -> &'a str {
        &self.row().name
    }

    /// Where they live.
    pub fn home(&self) -> Option<PlaceId> {
        self.row().home
    }

    /// Where they are. The dead are nowhere.
    pub fn place(&self) -> Option<PlaceId> {
        self.view.presence[self.id].place
    }

    /// The actor that is their body in a world.
    pub fn actor(&self) -> Option<ActorId> {
        self.view.stage.actor_of(self.id)
    }

    /// What the built-in chooser has them doing.
    pub fn pursuit(&self) -> Option<PursuitId> {
        self.row().pursuit
    }

    /// Whether they are alive.
    pub fn is_alive(&self) -> bool {
        self.view.is_alive(self.id)
    }

    /// Whether they lie helpless.
    pub fn is_down(&self) -> bool {
        self.view.is_down(self.id)
    }

    /// Whether a pursuit has put them to sleep, and nothing has woken them.
    pub fn is_asleep(&self) -> bool {
        self.view.presence[self.id].is_asleep
    }

    /// Whether they want to get away.
    pub fn is_fleeing(&self) -> bool {
        self.view.is_fleeing(self.id)
    }

    /// The fight by numbers that they are in.
    pub fn fight(&self) -> Option<FightId> {
        let standing = self.view.presence[self.id].standing;
        if let Standing::Fighting(fight) = standing { Some(fight) } else { None }
    }

    /// One of their traits.
    pub fn level_of(&self, which: Trait) -> f32 {
        self.row().traits[which]
    }

    /// The world's dial times their own.
    pub fn dial(&self, dial: Dial) -> f32 {
        self.view.dial(self.id, dial)
    }

    /// What they carry, in order of key.
    pub fn goods(&self) -> impl Iterator<Item = (ItemId, u32)> + use<'a> {
        self.row().goods.iter()
    }

    /// The best thing that they have to fight with.
    pub fn weapon(&self) -> Option<ItemId> {
        self.view.weapon(self.id).map(|(item, _)| item)
    }

    /// The severities of their afflictions added up, each by how much its phase hurts.
    pub fn hurt(&self) -> f32 {
        self.view.hurt(self.id)
    }

    /// The courses that they are running, oldest first, quiet ones included.
    pub fn afflictions(&self) -> impl Iterator<Item = Affliction<'a>> + use<'a> {
        let view = self.view;
        self.row().ailments.iter().map(move |ailment| ailment.describe(view))
    }

    /// What their afflictions multiply whatever has `tag` by, such as a pursuit or a game's need.
    pub fn factor(&self, tag: TagId) -> f32 {
        self.view.factor(self.id, &[tag])
    }

    /// How strongly they feel something.
    pub fn feeling(&self, feeling: Feeling) -> f32 {
        self.view.feeling(self.id, feeling)
    }

    /// What they hold towards each person who is anything to them.
    pub fn regards(&self) -> impl Iterator<Item = Regard> + use<'a> {
        let Self { view, id } = *self;
        let ties = self.row().ties.iter().filter(move |tie| tie.ends() > view.now);
        ties.map(move |tie| view.regard(id, tie.other))
    }

    /// What they hold towards `other`.
    pub fn regard(&self, other: PersonId) -> Regard {
        self.view.regard(self.id, other)
    }

    /// Whom they blame for what, oldest first, each with its evidence.
    pub fn beliefs(&self) -> impl Iterator<Item = Belief<'a>> + use<'a> {
        let view = self.view;
        self.row().beliefs.iter().filter_map(move |belief| belief.describe(view))
    }

    /// The harms that they remember, oldest first.
    pub fn memories(&self) -> impl Iterator<Item = Memory> + use<'a> {
        let now = self.view.now;
        self.row().memories.iter().filter_map(move |memory| memory.describe(now))
    }

    /// How dangerous they take a place to be, from 0 to 1.
    ///
    /// # Errors
    /// If the place is unknown.
    pub fn danger(&self, place: PlaceId) -> Result<f32, Refusal> {
        self.view.require_place(place).map(|()| self.view.danger(self.id, place))
    }

    /// How much the watch wants them, from 0 to 1.
    pub fn heat(&self) -> f32 {
        self.row().heat.at(self.view.now)
    }

    /// How bad their name is, from 0 to 1.
    pub fn infamy(&self) -> f32 {
        self.row().infamy.at(self.view.now)
    }

    /// The answer that they would give to `other` in a fight, if asked this moment.
    ///
    /// # Errors
    /// If `other` is unknown.
    pub fn answer(&self, other: PersonId) -> Result<Answer, Refusal> {
        self.view.require_person(other).map(|()| self.view.answer(self.id, other))
    }
}
