//! One actor's record: what a game keeps of a character between worlds.

use scathe_data::{Known, Missing};
use serde::{Deserialize, Serialize};

use super::{Refusal, Sim, View};
use crate::abilities::{self, Binding};
use crate::effects::{self, EffectStatus, Instance};
use crate::grants::{self, GrantId, Held, Origin};
use crate::time::Fine;
use crate::{
    AbilityId, ActorId, ArchetypeId, ItemStack, LoadError, Rules, SAVE_FORMAT, SaveFormat, SlotId,
    StatDef, StatId, TagId, Values, items, stats, tags,
};

const RECORD: SaveFormat = SaveFormat::new("SCACTOR", SAVE_FORMAT);

/// An actor's bases, resources, equipment, hotbar and learned abilities, and its tags and effects that `persist`.
///
/// Keep it with [`ActorRecord::save`], or in a format of the game's inside [`Rules::by_name`], and bring it
/// back with [`Spawn::from_record`](crate::Spawn::from_record). No effect is applied again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActorRecord {
    archetype: ArchetypeId,
    is_corpse: bool,
    #[serde(deserialize_with = "Known::items")]
    bases: Vec<(StatId, f32)>,
    #[serde(deserialize_with = "Known::items")]
    resources: Vec<(StatId, f32)>,
    #[serde(deserialize_with = "Known::items")]
    tags: Vec<TagId>,
    #[serde(deserialize_with = "Known::items")]
    abilities: Vec<(AbilityId, f32)>,
    #[serde(deserialize_with = "Known::items")]
    bindings: Vec<Binding>,
    #[serde(deserialize_with = "Known::items")]
    equipment: Vec<(SlotId, ItemStack)>,
    #[serde(deserialize_with = "Known::items")]
    effects: Vec<KeptEffect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct KeptEffect {
    /// With its times counted from now, and no actor's id in it.
    instance: Instance,
    is_own: bool,
    values: Values,
}

impl ActorRecord {
    /// What kind of actor it is.
    pub fn archetype(&self) -> ArchetypeId {
        self.archetype
    }

    /// It as bytes, which outlast changes to the content.
    ///
    /// # Errors
    /// If it is from other rules.
    pub fn save(&self, rules: &Rules) -> Result<Vec<u8>, Refusal> {
        RECORD.save(rules, self)
    }

    /// The record that bytes hold.
    ///
    /// # Errors
    /// If they are not a whole record, or name something that the rules lack.
    pub fn load(rules: &Rules, bytes: &[u8]) -> Result<Self, LoadError> {
        LoadError::unless_whole(Self::salvage(rules, bytes)?)
    }

    /// The same without whatever the rules lack or no longer allow, and a list of that.
    ///
    /// # Errors
    /// If they are not a whole record, or its archetype is gone.
    pub fn salvage(rules: &Rules, bytes: &[u8]) -> Result<(Self, Vec<Missing>), LoadError> {
        let (mut record, mut missing): (Self, _) = RECORD.salvage(rules, bytes)?;
        if !rules.has(record.archetype) {
            return Err(LoadError::Missing(missing));
        }
        let mut keep = |fits: bool, noun, key: Option<&str>| {
            missing.extend((!fits).then(|| Missing::new(noun, key.unwrap_or_default())));
            fits
        };
        record.bases.retain(|&(it, _)| keep(!rules[it].is_resource(), "plain stat", rules.key(it)));
        record
            .resources
            .retain(|&(it, _)| keep(rules[it].is_resource(), "resource", rules.key(it)));
        record.effects.retain(|KeptEffect { instance: it, .. }| {
            keep(!rules[it.effect].is_instant(), "lasting effect", rules.key(it.effect))
        });
        record.bindings.retain(|it| {
            keep(
                abilities::check_binding(rules, it.input, Some(it.ability)).is_ok(),
                "fitting input",
                rules.key(it.input),
            )
        });
        record.equipment.retain(|(slot, it)| {
            keep(items::check_fit(rules, *slot, it).is_ok(), "fitting item", rules.key(it.item()))
        });
        record.check(rules).map(|()| (record, missing)).map_err(|_| LoadError::Damaged)
    }

    /// Whether it is of a corpse.
    pub(super) fn is_dead(&self, rules: &Rules) -> bool {
        let health = rules[self.archetype].body.health.map(|it| it.0);
        let is_spent = |&(stat, has)| Some(stat) == health && has <= rules[stat].floor();
        self.is_corpse || self.resources.iter().any(is_spent)
    }

    pub(super) fn resources(&self) -> &[(StatId, f32)] {
        &self.resources
    }

    pub(super) fn check(&self, rules: &Rules) -> Result<(), Refusal> {
        self.bases.iter().try_for_each(|&(stat, _)| rules.check_plain_stat(stat))?;
        self.resources.iter().try_for_each(|&(stat, _)| rules.check_resource(stat))?;
        rules.check_all(self.tags.iter().copied())?;
        self.bindings
            .iter()
            .try_for_each(|it| abilities::check_binding(rules, it.input, Some(it.ability)))?;
        rules.check_all(self.abilities.iter().map(|learned| learned.0))?;
        self.equipment
            .iter()
            .try_for_each(|(slot, stack)| items::check_fit(rules, *slot, stack))?;
        Refusal::TooMany.unless(self.effects.len() <= u16::MAX.into())?;
        for KeptEffect { instance, values, .. } in &self.effects {
            Refusal::WrongKind.unless(!rules.check(instance.effect)?.is_instant())?;
            Refusal::BadNumber.unless(instance.is_sound())?;
            values.check()?;
        }
        let numbers = self.bases.iter().chain(&self.resources).map(|entry| entry.1);
        numbers
            .chain(self.abilities.iter().map(|learned| learned.1))
            .try_for_each(Refusal::unless_finite)
    }
}

impl View<'_> {
    pub(super) fn record(&self, actor: ActorId, archetype: ArchetypeId) -> ActorRecord {
        let (rules, state) = (self.rules, self.state);
        let resources = rules.all::<StatDef>().iter().filter(|(_, def)| def.resource.is_some());
        let tags = state
            .tags
            .rows(actor)
            .iter()
            .filter(|held| held.grant == GrantId::GAME && rules[held.tag].persist);
        let learned = |held: &Held| {
            if let Origin::Learned(ability) = held.origin {
                Some((ability, held.level))
            } else {
                None
            }
        };
        let effects = state
            .effects
            .rows(actor)
            .iter()
            .filter(|it| (rules[it.effect].persist || it.is_cooldown) && it.claim.is_none());
        // Without what is being thrown, and in the order of putting on, which decides among overrides.
        let worn = state.worn.rows(actor).iter().filter(|worn| worn.left() > 0);
        let mut worn: Vec<_> = worn.map(|worn| worn.after_throws()).collect();
        worn.sort_by_key(|worn| worn.grant);
        ActorRecord {
            archetype,
            is_corpse: !self.is_alive(actor),
            bases: state.bases.rows(actor).iter().map(|base| (base.stat, base.value)).collect(),
            resources: resources.map(|(stat, _)| (stat, self.stat(actor, stat))).collect(),
            tags: tags.map(|held| held.tag).collect(),
            abilities: state.held.rows(actor).iter().filter_map(learned).collect(),
            bindings: state.bindings.rows(actor).to_vec(),
            equipment: worn.into_iter().map(|it| (it.slot, self.worn_stack(actor, it))).collect(),
            effects: effects.map(|instance| self.kept(actor, instance)).collect(),
        }
    }

    fn kept(&self, actor: ActorId, instance: &Instance) -> KeptEffect {
        let now = Fine::from(self.now_on(actor, self.rules[instance.effect].clock));
        let bites = if instance.is_active() { instance.bites.minus(now) } else { instance.bites };
        let (ends, credit) =
            (instance.ends.minus(now), instance.credit.filter(|credit| credit.player().is_some()));
        KeptEffect {
            instance: Instance {
                ends,
                bites,
                credit,
                source: None,
                since: 0,
                grant: GrantId::GAME,
                ..*instance
            },
            is_own: instance.source == Some(actor),
            values: self.held_values(actor, instance.grant).collect(),
        }
    }
}

/// Gives a new actor all that its record holds but its resources.
pub(super) fn restore(sim: &mut Sim<'_>, actor: ActorId, record: &ActorRecord) {
    record.bases.iter().for_each(|&(stat, value)| stats::set_base(sim, actor, stat, Some(value)));
    record.tags.iter().for_each(|&tag| tags::grant(sim, actor, tag, GrantId::GAME));
    for &(ability, level) in &record.abilities {
        let grant = grants::issue(sim, actor);
        grants::give(sim, actor, Held::new(grant, Origin::Learned(ability), Some(actor), level));
    }
    record.bindings.iter().for_each(|&binding| sim.state.bindings.push(actor, binding));
    record.equipment.iter().for_each(|(slot, stack)| items::put_on(sim, actor, *slot, stack));
    for KeptEffect { instance, is_own, values } in &record.effects {
        let now = Fine::from(sim.view().now_on(actor, sim.rules[instance.effect].clock));
        let (grant, source, ends) =
            (grants::issue(sim, actor), is_own.then_some(actor), now.plus(instance.ends));
        sim.state.hold_values(actor, grant, values);
        let (status, since, claim) =
            (EffectStatus::Dormant, sim.view().stamp().wrapping_sub(1), None);
        let instance =
            &effects::with_period(sim.view(), actor, Instance { grant, source, ..*instance });
        effects::install(
            sim,
            actor,
            Instance {
                grant,
                source,
                ends,
                clock: sim.rules[instance.effect].clock,
                status,
                since,
                claim,
                ..*instance
            },
        );
    }
}
