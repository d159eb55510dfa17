//! What must be true of any world between two commands. Rules are numbered as in `docs/architecture.md`.

use std::collections::BTreeMap;

use scathe_core::*;

use crate::generated::content::PLAIN_STATS;
use crate::generated::{Fight, Turn};

pub(super) fn hold(fight: &Fight) {
    for actor in fight.world.actors() {
        nothing_is_overdue(actor);
        stats_are_in_range_and_refolded(fight.world.rules(), actor);
        grants_have_owners(fight, actor);
    }
}

/// Rules 3, 7 and 8: a stat is finite, and is what its explanation works out afresh.
fn stats_are_in_range_and_refolded(rules: &Rules, actor: ActorRef<'_>) {
    for (stat, key) in rules.declared::<StatDef>() {
        let (value, most) = (actor.stat(stat).unwrap(), actor.maximum(stat).ok());
        let range = most.map_or(f32::MIN..=f32::MAX, |most| 0.0..=most);
        assert!(range.contains(&value), "{actor:?} has {value} of {key}, outside {range:?}");
        assert_eq!(actor.breakdown(stat).unwrap().value, most.unwrap_or(value), "{actor:?} {key}");
    }
}

/// Rule 5.
fn grants_have_owners(fight: &Fight, actor: ActorRef<'_>) {
    if actor.effects().count() + actor.running().count() + actor.equipment().count() == 0 {
        // Every generated tag persists, so the record has all that the game gave.
        let record = serde_json::to_value(actor.record()).unwrap();
        let given = record["tags"].as_array().unwrap().len() + usize::from(!actor.is_alive());
        assert_eq!(actor.tags().count(), given, "{actor:?} has a stray tag");
    }
    for key in PLAIN_STATS {
        let breakdown = actor.breakdown(fight.id(key)).unwrap();
        for line in breakdown.modifiers.iter().chain(&breakdown.conditional) {
            assert!(is_still_given(&fight.world, actor, line), "{actor:?} keeps {line:?}");
        }
    }
}

fn is_still_given(world: &World, actor: ActorRef<'_>, line: &BreakdownLine) -> bool {
    match line.origin {
        Origin::Archetype(archetype) => actor.archetype() == archetype,
        Origin::Effect(effect) => {
            actor.effects().any(|it| (it.effect, it.status) == (effect, EffectStatus::Active))
        }
        Origin::Item(item, slot) => actor.equipment().any(|worn| worn == (slot, item)),
        Origin::Enchantment(enchantment, slot) => (actor.equipped(slot).unwrap())
            .is_some_and(|stack| stack.enchantments().any(|(own, _)| own == enchantment)),
        Origin::SetBonus(..) => actor.equipment().count() == 2,
        Origin::Passive(ability) => actor.abilities().any(|granted| granted == ability),
        Origin::Pet(_) => (world.actor(line.source.unwrap()))
            .is_ok_and(|pet| pet.is_alive() && pet.owner() == Some(actor.id())),
        // The storm never takes back its own.
        origin => origin == Origin::Game,
    }
}

/// Rule 6: no budget has cut a death or an expiry.
fn nothing_is_overdue(actor: ActorRef<'_>) {
    if let Some(health) = actor.health_stat().map(|it| actor.stat(it).unwrap()) {
        assert_eq!(actor.is_alive(), health > 0.0, "{actor:?} has {health} health");
    }
    assert!(actor.is_alive() || actor.running().count() == 0, "{actor:?} acts while dead");
    let overdue = actor.effects().find(|effect| effect.left == Some(0));
    assert!(overdue.is_none(), "{actor:?} keeps {overdue:?}");
}

/// Rule 7.
pub(super) fn has_sound_numbers(event: &Event) {
    let text = format!("{event:?}");
    assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
    if let EventKind::Hit(hit) = &event.kind {
        let absorbed = hit.absorbed().iter().map(|it| it.amount);
        let mut amounts = absorbed.chain([hit.amount, hit.health_lost, hit.overkill]);
        assert!(amounts.all(|amount| amount >= 0.0), "{hit:?}");
    }
}

/// Rule 8, in a world that is traced.
pub(super) fn previews_come_true(fight: &mut Fight, hit: Hit, preview: Result<HitTrace, Refusal>) {
    assert_eq!(fight.output(), (vec![], vec![]));
    fight.world.take_traces();
    assert_eq!(fight.world.hit(hit, &fight.host), preview.clone().map(|trace| trace.report));
    assert_eq!(fight.world.take_traces().into_iter().next(), preview.ok());
}

/// Rule 3, on armour, which many generated modifiers change and none reads.
pub(super) fn modifiers_come_off_exactly(fight: &mut Fight) {
    let (actor, armour) = (fight.actor(), fight.id("core:armour"));
    let Fight { world, host, rng } = fight;
    let bits = |world: &World| world.actor(actor).and_then(|it| it.stat(armour)).map(f32::to_bits);
    let ops = [ModOp::Flat, ModOp::Flat, ModOp::Increased, ModOp::More, ModOp::More];
    let (mut modifiers, mut modified) = (ops.map(|op| (op, rng.f32())), None);
    let Ok(bare) = bits(world) else { return };
    let explained = |world: &World| world.actor(actor).and_then(|it| it.breakdown(armour));
    let before = explained(world);
    for _ in 0..2 {
        rng.shuffle(&mut modifiers);
        let grants = modifiers
            .map(|(op, value)| world.add_modifier(actor, armour, op, value, host).unwrap());
        assert_eq!(
            bits(world),
            *modified.get_or_insert(bits(world)),
            "the order of modifiers counts"
        );
        grants.into_iter().for_each(|grant| world.revoke(actor, grant, host).unwrap());
        assert_eq!(bits(world), Ok(bare), "{actor} had {before:?} and has {:?}", explained(world));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Count {
    effects: isize,
    runs: isize,
    is_dead: bool,
}

/// Rule 6: what each actor has, as events tell it. Whatever starts ends once, and each life has one death.
pub(super) struct Census {
    counts: BTreeMap<ActorId, Count>,
    newcomers: Vec<ActorId>,
}

impl Census {
    pub(super) fn of(world: &World) -> Self {
        let count = |it: ActorRef<'_>| Count {
            effects: it.effects().count() as isize,
            runs: it.running().count() as isize,
            is_dead: !it.is_alive(),
        };
        Self {
            counts: world.actors().map(|it| (it.id(), count(it))).collect(),
            newcomers: Vec::new(),
        }
    }

    fn at(&mut self, actor: ActorId) -> &mut Count {
        self.counts.entry(actor).or_default()
    }

    pub(super) fn hear(&mut self, event: &Event) {
        let mut turn = |actor, is_dead| {
            let was_dead = std::mem::replace(&mut self.at(actor).is_dead, is_dead);
            assert_ne!(was_dead, is_dead, "{event:?} comes twice");
        };
        match event.kind {
            EventKind::Died { actor, .. } => turn(actor, true),
            EventKind::Revived { actor, .. } => turn(actor, false),
            EventKind::Despawned { actor, .. } => self.at(actor).is_dead = false,
            EventKind::EffectApplied { actor, applied, .. } => {
                self.at(actor).effects +=
                    isize::from(matches!(applied.how, AppliedAs::New | AppliedAs::Waiting));
            }
            EventKind::EffectEnded { actor, .. } => self.at(actor).effects -= 1,
            EventKind::AbilityStarted { actor, .. } => self.at(actor).runs += 1,
            EventKind::AbilityEnded { actor, .. } => self.at(actor).runs -= 1,
            EventKind::Spawned { actor, .. } => self.newcomers.push(actor),
            _ => {}
        }
    }

    pub(super) fn check(self, world: &World, turn: &Turn) {
        // One that the game spawns from a record has its effects with no event.
        let is_new = |actor| {
            matches!(turn, Some(Command::Spawn(_))) && self.newcomers.first() == Some(&actor)
        };
        let mut now = Self::of(world);
        for (&actor, told) in self.counts.iter().filter(|(actor, _)| !is_new(**actor)) {
            assert_eq!(told, now.at(actor), "events and state disagree on {actor} after {turn:?}");
        }
    }
}
