//! Drops: stacks that lie in the world, and who may see and take them.

use scathe_data::Schema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::LootTableId;
use crate::chance::{Site, mix};
use crate::formulas::{Cast, Frame};
use crate::grants::GrantId;
use crate::space::Placement;
use crate::world::{Sim, View, despawn, despawn_at, spawn_placed};
use crate::{
    ActorId, Credit, Duration, EventKind, ItemId, ItemStack, PlayerId, Refusal, Tick, Vec3,
};

/// Who gets what a dead actor drops.
#[derive(Debug, Schema)]
#[schema(context = "constant")]
pub(crate) enum DropMode {
    /// The table is rolled once, for anybody.
    Shared {
        /// For how long only the killing player may take it.
        #[schema(default = r#""10s""#)]
        reserve_ticks: Duration,
        /// How long it lies there.
        #[schema(default = r#""300s""#)]
        expire_ticks: Duration,
    },
    /// It is rolled once for each player with credit, who alone sees and may take their drops.
    PerPlayer {
        /// Who has credit. With an empty ledger, the killer.
        #[schema(default = "MinDamageFraction(0.05)")]
        credit: CreditRule,
        /// How long they lie there.
        #[schema(default = r#""300s""#)]
        expire_ticks: Duration,
        /// Another table that its death rolls once, for anybody.
        shared: Option<SharedLoot>,
    },
}

/// Loot for anybody, beside each player's own.
#[derive(Debug, Schema)]
pub(crate) struct SharedLoot {
    /// The table.
    table: LootTableId,
    /// For how long only the killing player may take it.
    #[schema(default = r#""10s""#)]
    reserve_ticks: Duration,
}

/// Which players have credit for a death. The first two need `track_contributors`.
#[derive(Clone, Copy, Debug, Schema)]
pub(crate) enum CreditRule {
    /// Those who did at least this share of the damage in its ledger.
    MinDamageFraction(#[schema(min = 0, max = 1)] f32),
    /// Those who did any damage, healing or blocking.
    AnyContribution,
    /// The killer.
    KillerOnly,
}

/// What a drop has beside its place and its stack's data.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Dropped {
    item: ItemId,
    count: u32,
    reserved: Option<(PlayerId, Tick)>,
    visible_to: Option<PlayerId>,
}

/// A stack that lies in the world.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ItemDrop<'a> {
    /// The stack.
    pub stack: ItemStack,
    /// The only player who may take it now.
    pub reserved_for: Option<PlayerId>,
    /// The only player who can see it.
    pub visible_to: Option<PlayerId>,
    /// What to draw.
    pub look: DropLook<'a>,
}

/// What a drop shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum DropLook<'a> {
    /// Its item's model.
    Model(&'a str),
    /// The block that its item is, for want of a model.
    Block(&'a str),
    /// For want of both, the model of the archetype `core:item_drop`, if that has one.
    Default(Option<&'a str>),
}

impl<'a> View<'a> {
    pub(crate) fn dropped(&self, actor: ActorId) -> Option<ItemDrop<'a>> {
        let Dropped { item, count, reserved, visible_to } = self.state.drops.get(actor)?;
        let look = self.rules[item]
            .model()
            .map(DropLook::Model)
            .or(self.rules[item].block().map(DropLook::Block));
        Some(ItemDrop {
            stack: self.stored_stack(actor, GrantId::BIRTH, item, count),
            reserved_for: reserved
                .filter(|(_, until)| *until > self.state.tick)
                .map(|(player, _)| player),
            visible_to,
            look: look.unwrap_or(DropLook::Default(self.archetype(actor)?.model())),
        })
    }

    pub(crate) fn is_drop_hidden_from(&self, actor: ActorId, viewer: Credit) -> bool {
        self.state
            .drops
            .get(actor)
            .and_then(|it| it.visible_to)
            .is_some_and(|player| Credit::Player(player) != viewer)
    }

    /// The stack that `taker` would get. A pet has its owner's rights.
    pub(crate) fn may_take(&self, taker: ActorId, drop: ActorId) -> Result<ItemStack, Refusal> {
        self.require(taker)?;
        self.require(drop)?;
        let (lying, credit) = (self.dropped(drop).ok_or(Refusal::NoTarget)?, self.credit(taker));
        Refusal::Dead.unless(self.is_alive(taker))?;
        Refusal::NoSight.unless(!self.is_drop_hidden_from(drop, credit))?;
        Refusal::Reserved
            .unless(lying.reserved_for.is_none_or(|player| Credit::Player(player) == credit))?;
        Ok(lying.stack)
    }

    fn credited_players(
        &self,
        victim: ActorId,
        rule: CreditRule,
        killer: Option<PlayerId>,
    ) -> SmallVec<[PlayerId; 8]> {
        let ledger = self.state.ledgers.rows(victim);
        let least = match rule {
            _ if ledger.is_empty() => return killer.into_iter().collect(),
            CreditRule::KillerOnly => return killer.into_iter().collect(),
            CreditRule::AnyContribution => None,
            CreditRule::MinDamageFraction(share) => {
                Some((share, ledger.iter().fold(0.0, |sum, it| sum + it.damage)))
            }
        };
        let enough = ledger.iter().filter(|it| {
            least.is_none_or(|(share, all)| it.damage > 0.0 && it.damage / all >= share)
        });
        let mut players: SmallVec<[_; 8]> = enough.filter_map(|it| it.credit.player()).collect();
        players.sort_unstable();
        players
    }
}

/// The terms on which a stack is dropped.
#[derive(Clone, Copy)]
struct Terms {
    reserved: Option<(PlayerId, Tick)>,
    visible_to: Option<PlayerId>,
    expires: Tick,
}

/// Drops a dead actor's loot.
pub(crate) fn drop_for_death(sim: &mut Sim<'_>, victim: ActorId, frame: &Frame<'_>) {
    let Some(death) = sim.archetype(victim).map(|def| &def.death) else { return };
    death.loot.inspect(|&table| hand_out(sim, table, &death.drop_mode, victim, frame));
    if let DropMode::PerPlayer { shared: Some(shared), expire_ticks, .. } = &death.drop_mode {
        let mode = DropMode::Shared {
            reserve_ticks: shared.reserve_ticks.clone(),
            expire_ticks: expire_ticks.clone(),
        };
        hand_out(sim, shared.table, &mode, victim, frame);
    }
}

/// Drops a roll of `table` where `from` is, on the terms that its death would have.
pub(crate) fn drop_table(
    sim: &mut Sim<'_>,
    table: LootTableId,
    from: ActorId,
    by: Option<ActorId>,
) {
    let cast = Cast { credit: by.map(|by| sim.view().credit(by)), ..Cast::done_to(from, by) };
    sim.archetype(from)
        .inspect(|def| hand_out(sim, table, &def.death.drop_mode, from, &Frame::of(cast)));
}

fn hand_out(
    sim: &mut Sim<'_>,
    table: LootTableId,
    mode: &DropMode,
    victim: ActorId,
    frame: &Frame<'_>,
) {
    let (view, now) = (sim.view(), sim.state.tick);
    let seed = view.draw_bits(Some(victim), Site::named(view.rules.key(table).unwrap_or_default()));
    let (place, killer) = (view.position(Some(victim)), frame.cast.credit.and_then(Credit::player));
    let roll = |sim: &mut Sim<'_>, credit: Option<Credit>, seed, terms| {
        let view = sim.view();
        let cast = Cast { credit, killer_player: view.player_behind(credit), ..frame.cast };
        let frame = Frame { cast, ..*frame };
        let stacks = view.roll_table(
            table,
            &frame,
            view.luck(credit.and_then(|credit| view.credited(credit))),
            seed,
        );
        for (stack, ordinal) in stacks.iter().zip(0..) {
            let place = place.unwrap_or_default();
            if lay(sim, stack, place, Some(victim), mix(seed, ordinal), terms).is_err() {
                sim.report_cut();
            }
        }
    };
    let ticks = |length: &Duration| length.fixed().unwrap_or(0);
    match mode {
        DropMode::Shared { reserve_ticks, expire_ticks } => {
            let (reserve_ticks, expire_ticks) = (ticks(reserve_ticks), ticks(expire_ticks).max(1));
            let reserved = killer
                .filter(|_| reserve_ticks > 0)
                .map(|player| (player, now.after(reserve_ticks)));
            roll(
                sim,
                frame.cast.credit,
                seed,
                Terms { reserved, visible_to: None, expires: now.after(expire_ticks) },
            );
        }
        DropMode::PerPlayer { credit, expire_ticks, .. } => {
            for player in view.credited_players(victim, *credit, killer) {
                let expires = now.after(ticks(expire_ticks).max(1));
                let terms =
                    Terms { reserved: Some((player, expires)), visible_to: Some(player), expires };
                roll(sim, Some(Credit::Player(player)), mix(seed, player.0), terms);
            }
        }
    }
}

/// Drops a stack of the game's for anybody, for some ticks or for good.
pub(crate) fn drop_stack(
    sim: &mut Sim<'_>,
    stack: &ItemStack,
    at: Vec3,
    ticks: Option<u32>,
) -> Result<ActorId, Refusal> {
    stack.check(sim.rules)?;
    Refusal::BadNumber.unless(at.is_sane())?;
    let expires = ticks.map_or(Tick::NEVER, |ticks| sim.state.tick.after(ticks));
    let durable = sim.view().draw_bits(None, Site::named("core:item_drop"));
    lay(sim, stack, at, None, durable, Terms { reserved: None, visible_to: None, expires })
}

fn lay(
    sim: &mut Sim<'_>,
    stack: &ItemStack,
    position: Vec3,
    from: Option<ActorId>,
    durable: u64,
    Terms { reserved, visible_to, expires }: Terms,
) -> Result<ActorId, Refusal> {
    let (item, count, placement) =
        (stack.item, stack.count, Placement { position, aim: Vec3::FORWARD, radius: 0.0 });
    let actor = spawn_placed(sim, sim.rules.core().item_drop, None, durable, placement)?;
    sim.state.drops.set(actor, Dropped { item, count, reserved, visible_to });
    sim.state.store_stack(actor, GrantId::BIRTH, stack);
    despawn_at(sim, actor, expires);
    sim.emit(EventKind::Dropped {
        actor,
        from,
        item,
        count,
        reserved_for: reserved.map(|(player, _)| player),
    });
    Ok(actor)
}

pub(crate) fn pick_up(
    sim: &mut Sim<'_>,
    actor: ActorId,
    drop: ActorId,
) -> Result<ItemStack, Refusal> {
    let stack = sim.view().may_take(actor, drop)?;
    sim.emit(EventKind::PickedUp { actor, drop, item: stack.item, count: stack.count });
    despawn(sim, drop);
    Ok(stack)
}

/// Shows a drop to one player only, or with `None` frees it for all.
pub(crate) fn set_visible_to(
    sim: &mut Sim<'_>,
    drop: ActorId,
    player: Option<PlayerId>,
) -> Result<(), Refusal> {
    let dropped = sim.state.drops.get_mut(drop).ok_or(Refusal::NoTarget)?;
    (dropped.visible_to, dropped.reserved) = (player, player.map(|player| (player, Tick::NEVER)));
    Ok(())
}
