//! Components that copy part of an actor's state, for queries and change detection.
//!
//! Add the ones that an entity needs, and the plugin keeps them true. Only it writes them, and only
//! when what they show is different, so `Changed<Health>` means what it says. A timer is a
//! [`Countdown`](crate::Countdown), which does not change as it runs. The mirrors of an entity
//! whose actor is gone are empty, as they were before it had one.
//!
//! [`Projectile`], [`Zone`] and [`Loot`] are added by the plugin, to the entities that it spawns.

mod numbers;
mod placed;
mod states;

pub use numbers::{Health, Stats};
pub use placed::{Loot, Projectile, Zone};
pub(crate) use placed::{add_kind, placed_transform};
pub use states::{Cooldown, Cooldowns, Effect, Effects, Tags, Telegraph, Telegraphs};

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use scathe::data::Record;
use scathe::{ActorRef, Id, Rules, Tick};

use crate::combat::Fight;
use crate::exchange::{Exchange, Stage};
use crate::{ActorMap, CombatSpace};

/// What a mirror is made from.
#[derive(Clone, Copy)]
struct Source<'a> {
    actor: ActorRef<'a>,
    rules: &'a Rules,
    now: Tick,
    space: CombatSpace,
}

impl<'a> Source<'a> {
    fn key<T: Record>(&self, id: Id<T>) -> &'a str {
        self.rules.key(id).unwrap_or_default()
    }
}

trait Mirror: Component<Mutability = Mutable> {
    /// Makes it true, and says whether it was not. One that was allocates nothing.
    fn refresh(&mut self, source: Source<'_>) -> bool;

    /// The same for an entity that has no actor. What only says which kind it was stays as it is.
    fn empty(&mut self) -> bool {
        false
    }
}

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        (refresh::<Health>, refresh::<Stats>, refresh::<Tags>, refresh::<Effects>),
        (refresh::<Cooldowns>, refresh::<Telegraphs>),
        (refresh::<Projectile>, refresh::<Zone>, refresh::<Loot>, placed::write_transforms),
    );
    app.add_systems(Exchange, systems.in_set(Stage::Show));
}

fn refresh<M: Mirror>(
    fight: Res<Fight>,
    map: Res<ActorMap>,
    space: Res<CombatSpace>,
    mut mirrors: Query<(Entity, &mut M)>,
) {
    let (world, is_news) = (&fight.world, fight.is_changed());
    for (entity, mut mirror) in &mut mirrors {
        if !is_news && !mirror.is_changed() {
            continue;
        }
        let shown = mirror.bypass_change_detection();
        let differed = match map.actor(entity).and_then(|actor| world.actor(actor).ok()) {
            Some(actor) => shown.refresh(Source {
                actor,
                rules: world.rules(),
                now: world.tick(),
                space: *space,
            }),
            None => shown.empty(),
        };
        if differed {
            mirror.set_changed();
        }
    }
}

/// Sets `field`, and says whether that changed it.
fn update<T: PartialEq>(field: &mut T, value: T) -> bool {
    std::mem::replace(field, value) != *field
}

/// A list of what is shown of some records, each under its key.
#[derive(Clone, Debug, PartialEq)]
struct Rows<T>(Vec<(String, T)>);

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Rows<T> {
    fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(key, row)| (key.as_str(), row))
    }

    fn get(&self, key: &str) -> Option<&T> {
        self.iter().find(|&(own, _)| own == key).map(|(_, row)| row)
    }

    /// Makes it hold `rows`, and says whether it did not.
    fn update<'a>(&mut self, rows: impl Iterator<Item = (&'a str, T)>) -> bool {
        let (mut count, mut differs) = (0, false);
        for (key, row) in rows {
            match self.0.get_mut(count).filter(|(own, _)| own == key) {
                Some((_, own)) => differs |= update(own, row),
                None => {
                    self.0.truncate(count);
                    self.0.push((key.to_owned(), row));
                    differs = true;
                }
            }
            count += 1;
        }
        differs |= self.0.len() > count;
        self.0.truncate(count);
        differs
    }
}
