//! Who is who while a formula or an action runs.

use std::collections::BTreeMap;

use scathe_data::{Code, Decoder, Node, Schema, Shape, hint};
use serde::{Deserialize, Serialize};

use super::contexts::CONTEXTS;
use super::{ValueKey, Values};
use crate::damage::HitFacts;
use crate::grants::GrantId;
use crate::tags::TagSet;
use crate::world::View;
use crate::{ActorId, ActorRef, Credit, MeansId, Rules, SlotId, TagId, Tick, Vec3};

/// An actor, named by the part it plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The caster in an ability, the holder in an effect or a proc, and the victim in a hook.
    This,
    /// Who does it: the caster, the attacker, or whoever applied the effect.
    Source,
    /// Whom it is done to.
    Target,
    /// The owner of [`Subject::This`].
    Owner,
    /// Whose hook, proc or modifier it is.
    Holder,
    /// Whichever of the source and the target is not the holder.
    Other,
    /// The projectile or zone that carried it, or else the source.
    Direct,
    /// The player's actor that is credited with a kill, if a player is.
    KillerPlayer,
    /// The nth of the actors that a scenario or a tool has named.
    #[doc(hidden)]
    Named(u16),
}

/// Each subject as a record and as shorthand writes it.
const WRITTEN: [(&str, &str, Subject); 12] = [
    ("This", "this", Subject::This),
    ("Source", "source", Subject::Source),
    ("Target", "target", Subject::Target),
    ("Owner", "owner", Subject::Owner),
    ("Holder", "holder", Subject::Holder),
    ("Other", "other", Subject::Other),
    ("Direct", "direct", Subject::Direct),
    ("Caster", "caster", Subject::Source),
    ("Attacker", "attacker", Subject::Source),
    ("Victim", "victim", Subject::Target),
    ("Killer", "killer", Subject::Source),
    ("KillerPlayer", "killer_player", Subject::KillerPlayer),
];

/// Names that stand for actors in the formulas being decoded. They hide the usual subjects.
#[derive(Default)]
pub(crate) struct SubjectNames(Option<BTreeMap<String, u16>>);

impl SubjectNames {
    /// Each stands for the actor at its place in the list, and one that is there twice for the first.
    pub(crate) fn of(names: &[impl AsRef<str>]) -> Self {
        let places = names.iter().zip(0..=u16::MAX).rev();
        Self(Some(places.map(|(name, at)| (name.as_ref().to_owned(), at)).collect()))
    }
}

/// Whether the subjects being decoded are a built-in query's, which the formula checks itself.
#[derive(Default)]
pub(crate) struct InFormula(bool);

impl InFormula {
    pub(crate) fn during<T>(
        is_in: bool,
        cx: &mut Decoder<'_>,
        read: impl FnOnce(&mut Decoder<'_>) -> T,
    ) -> T {
        let outer = std::mem::replace(cx.shared(), Self(is_in));
        let value = read(cx);
        *cx.shared() = outer;
        value
    }
}

impl Subject {
    /// What a context must provide for it to be known.
    pub(crate) fn need(self) -> Option<&'static str> {
        WRITTEN.iter().find(|(.., subject)| *subject == self).map(|(_, name, _)| *name)
    }
}

impl Schema for Subject {
    fn shape() -> Shape {
        Shape::Form { name: "a subject", written: "`This`, `Source`, `Target` or `Owner`" }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let bare = node.name().map(|name| &*name.text).filter(|name| node.is_bare(name));
        let Some(name) = node.as_str().or(bare) else { return cx.wrong_type(node, &Self::shape()) };
        let found = match &cx.shared::<SubjectNames>().0 {
            Some(names) => names
                .get(name)
                .map(|&at| Self::Named(at))
                .ok_or_else(|| hint(name, names.keys().map(String::as_str))),
            None => WRITTEN
                .iter()
                .find(|(a, b, _)| [*a, *b].contains(&name))
                .map(|written| written.2)
                .ok_or_else(|| {
                    hint(name, WRITTEN.iter().map(|&(a, b, _)| if bare.is_some() { a } else { b }))
                }),
        };
        let subject = match found {
            Ok(subject) => subject,
            Err(help) => {
                return cx.fail(
                    Code::UnknownName,
                    node,
                    format!("nobody is called `{name}`"),
                    help,
                );
            }
        };
        let context = CONTEXTS.iter().find(|context| context.name == cx.context());
        if let Some((context, need)) = context.zip(subject.need())
            && !context.provides.contains(&need)
            && !cx.shared::<InFormula>().0
        {
            let known: Vec<_> =
                WRITTEN.iter().map(|it| it.1).filter(|it| context.provides.contains(it)).collect();
            let help = if known.is_empty() {
                "nobody can be named here".to_owned()
            } else {
                format!("there is {}", known.join(", "))
            };
            return cx.fail(
                Code::OutOfContext,
                node,
                format!("there is no `{name}` {}", context.place),
                help,
            );
        }
        Some(subject)
    }
}

/// The actors and numbers of one occasion.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Cast {
    pub this: Option<ActorId>,
    pub source: Option<ActorId>,
    pub target: Option<ActorId>,
    pub holder: Option<ActorId>,
    pub direct: Option<ActorId>,
    /// Who does what the actions here cause.
    pub agent: Option<ActorId>,
    /// Who answers for it, where that must outlast the agent.
    pub credit: Option<Credit>,
    /// The player's actor that is credited with the death that this is about.
    pub killer_player: Option<ActorId>,
    /// What the agent does it with, and the slot of that item.
    pub means: Option<MeansId>,
    pub slot: Option<SlotId>,
    pub level: f32,
    pub stacks: f32,
    /// The size of what happened: damage, healing, or a change in a resource.
    pub amount: f32,
    pub point: Option<Vec3>,
}

impl Cast {
    pub(crate) const NOBODY: Self = Self {
        this: None,
        source: None,
        target: None,
        holder: None,
        direct: None,
        agent: None,
        credit: None,
        killer_player: None,
        means: None,
        slot: None,
        level: 1.0,
        stacks: 1.0,
        amount: 0.0,
        point: None,
    };

    /// Whose side it is on once its agent is gone.
    #[inline]
    pub(crate) fn on_behalf_of(&self) -> Option<Credit> {
        self.credit.or(self.agent.map(Credit::Actor))
    }

    /// One actor in every part.
    #[inline]
    pub(crate) fn alone(actor: ActorId) -> Self {
        Self::done_to(actor, Some(actor))
    }

    /// Something that `source` does to `target`, which holds it.
    #[inline]
    pub(crate) fn done_to(target: ActorId, source: Option<ActorId>) -> Self {
        let target = Some(target);
        Self { this: target, target, holder: target, source, agent: source, ..Self::NOBODY }
    }
}

/// Everything that formulas can read about one occasion, apart from the world.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub cast: Cast,
    pub values: &'a [(ValueKey, f32)],
    /// The grant whose values are read too.
    pub held: Option<(ActorId, GrantId)>,
    pub tags: &'a [TagId],
    pub hit: Option<HitFacts<'a>>,
    /// The outcome bits of the running ability.
    pub outcome: u8,
    pub named: &'a [ActorId],
    /// The other party, if an action that is aimed elsewhere has taken its place as the target.
    pub displaced: Option<ActorId>,
    /// What draws derive from, in place of an actor and the tick.
    pub seed: Option<u64>,
}

impl<'a> Frame<'a> {
    #[inline]
    pub(crate) fn of(cast: Cast) -> Self {
        Self {
            cast,
            values: &[],
            held: None,
            tags: &[],
            hit: None,
            outcome: 0,
            named: &[],
            displaced: None,
            seed: None,
        }
    }

    #[inline]
    pub(crate) fn with(self, values: &'a Values) -> Self {
        Self { values: values.entries(), ..self }
    }

    #[inline]
    pub(crate) fn holding(self, actor: ActorId, grant: GrantId) -> Self {
        Self { held: Some((actor, grant)), ..self }
    }

    #[inline]
    pub(crate) fn aimed_at(self, target: Option<ActorId>) -> Self {
        let displaced = self.cast.target.filter(|&it| Some(it) != self.cast.holder);
        Self { cast: Cast { target, ..self.cast }, displaced, ..self }
    }
}

/// A [`Frame`] that owns its data, for what runs later.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub cast: Cast,
    pub values: Values,
    pub tags: TagSet,
    pub outcome: u8,
}

impl Moment {
    pub(crate) fn of(cast: Cast) -> Self {
        Self { cast, values: Values::new(), tags: TagSet::new(), outcome: 0 }
    }

    pub(crate) fn frame(&self) -> Frame<'_> {
        Frame { tags: &self.tags, outcome: self.outcome, ..Frame::of(self.cast).with(&self.values) }
    }
}

/// The world and the occasion, as a formula or an extension reads them.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub(crate) view: View<'a>,
    pub(crate) frame: &'a Frame<'a>,
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn scope(self, frame: &'a Frame<'a>) -> Scope<'a> {
        Scope { view: self, frame }
    }
}

impl<'a> Scope<'a> {
    /// The actor that plays a part, unless none does or it is gone.
    pub fn subject(&self, subject: Subject) -> Option<ActorRef<'a>> {
        self.actor(self.who(subject)?)
    }

    /// Any actor, unless it is gone.
    pub fn actor(&self, actor: ActorId) -> Option<ActorRef<'a>> {
        ActorRef::new(self.view, actor)
    }

    /// Who should be named as the doer of what is sent from here.
    pub fn agent(&self) -> Option<ActorId> {
        self.view.present(self.frame.cast.agent)
    }

    /// The rules in force.
    pub fn rules(&self) -> &'a Rules {
        self.view.rules
    }

    /// The game's side of the fight.
    pub fn host(&self) -> &'a dyn crate::Host {
        self.view.host
    }

    /// The current tick.
    pub fn tick(&self) -> Tick {
        self.view.state.tick
    }

    /// What formulas read as `v.level`.
    pub fn level(&self) -> f32 {
        self.frame.cast.level
    }

    /// What formulas read as `v.stacks`.
    pub fn stacks(&self) -> f32 {
        self.frame.cast.stacks
    }

    /// What formulas read as `v.amount`.
    pub fn amount(&self) -> f32 {
        self.frame.cast.amount
    }

    /// Where it happens, if that is known.
    pub fn point(&self) -> Option<Vec3> {
        self.frame.cast.point
    }

    /// The tags of the hit or the event.
    pub fn tags(&self) -> &'a [TagId] {
        self.frame.tags
    }

    /// The effect instance, item or running ability that this belongs to.
    pub fn grant(&self) -> Option<GrantId> {
        self.frame.held.map(|(_, grant)| grant)
    }

    /// What formulas read as `v.name`, for a declared value.
    pub fn value(&self, name: &str) -> Option<f32> {
        self.value_at(ValueKey::of(name))
    }

    #[inline]
    pub(crate) fn who(&self, subject: Subject) -> Option<ActorId> {
        let cast = &self.frame.cast;
        self.view.present(match subject {
            Subject::This => cast.this,
            Subject::Source => cast.source,
            Subject::Target => cast.target,
            Subject::Holder => cast.holder,
            Subject::Direct => cast.direct.or(cast.source),
            Subject::Other if cast.holder == cast.target => self.frame.displaced.or(cast.source),
            Subject::Other => cast.target,
            Subject::Owner => self.view.owner(cast.this?),
            Subject::KillerPlayer => cast.killer_player.or_else(|| {
                self.view.player_behind(Some(self.view.credit(self.view.present(cast.source)?)))
            }),
            Subject::Named(index) => self.frame.named.get(usize::from(index)).copied(),
        })
    }

    /// Who answers for what is done here, even if they are gone.
    pub(crate) fn credit(&self) -> Option<Credit> {
        let cast = &self.frame.cast;
        cast.credit.or_else(|| self.agent().map(|it| self.view.credit(it)).or(cast.on_behalf_of()))
    }

    pub(crate) fn value_at(&self, key: ValueKey) -> Option<f32> {
        self.entries().find(|(own, _)| *own == key).map(|(_, value)| value)
    }

    fn entries(&self) -> impl Iterator<Item = (ValueKey, f32)> {
        let held = self.frame.held.into_iter();
        let held = held.flat_map(|(actor, grant)| self.view.held_values(actor, grant));
        self.frame.values.iter().copied().chain(held)
    }

    /// A copy that outlasts the grant and the hit.
    pub(crate) fn moment(&self) -> Moment {
        let Frame { cast, tags, outcome, .. } = *self.frame;
        let cast = Cast { credit: self.credit(), ..cast };
        let portions = self.frame.hit.map_or(&[][..], |hit| hit.portions).iter();
        let tags = tags.iter().chain(portions.flat_map(|it| &self.view.rules[it.element].tags));
        Moment { cast, values: self.entries().collect(), tags: tags.copied().collect(), outcome }
    }
}
