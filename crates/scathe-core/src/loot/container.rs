//! Containers: loot whose contents do not depend on when it is opened.

use scathe_data::{Decoder, Node, Schema};

use super::{LootTableDef, LootTableId};
use crate::chance::mix;
use crate::formulas::{Cast, Frame};
use crate::world::Sim;
use crate::{ActorId, Credit, EventKind, ItemStack, Refusal};

/// A container remembers this many openers, and is empty for any more.
const MOST_OPENERS: usize = 1024;

/// The loot that an actor holds.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct ContainerDef {
    /// A generic table. Its `this` and its luck are the opener's.
    table: LootTableId,
    /// Who gets a roll.
    #[schema(default = "Once")]
    mode: ContainerMode,
}

/// Who gets a roll from a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
enum ContainerMode {
    /// The first to open it.
    Once,
    /// Each player, once.
    PerPlayer,
}

impl ContainerDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        LootTableDef::check_generic(self.table, node.at("table"), "use a `LootGeneric` table", cx);
    }
}

pub(crate) fn open(
    sim: &mut Sim<'_>,
    container: ActorId,
    opener: ActorId,
) -> Result<Vec<ItemStack>, Refusal> {
    let view = sim.view();
    view.require(opener)?;
    let row = view.state.roster.get(container).ok_or(Refusal::UnknownActor)?;
    let def = view.rules[row.archetype].container.as_ref().ok_or(Refusal::NoTarget)?;
    Refusal::Dead.unless(view.is_alive(opener))?;
    let (credit, openers) = (view.credit(opener), view.state.openers.rows(container));
    let seed = view.timeless_seed(row.durable);
    let seed = match (def.mode, credit) {
        (ContainerMode::Once, _) => openers.is_empty().then_some(seed).ok_or(Refusal::Opened)?,
        (ContainerMode::PerPlayer, Credit::Actor(_)) => return Err(Refusal::Reserved),
        (ContainerMode::PerPlayer, Credit::Player(player)) => {
            Refusal::Opened.unless(!openers.contains(&credit))?;
            Refusal::TooMany.unless(openers.len() < MOST_OPENERS)?;
            mix(seed, player.0)
        }
    };
    let stacks = view.roll_table(
        def.table,
        &Frame::of(Cast::alone(opener)),
        view.luck(view.credited(credit)),
        seed,
    );
    sim.state.openers.push(container, credit);
    sim.emit(EventKind::Opened { actor: container, by: opener });
    Ok(stacks.into_vec())
}
