//! All state, in one list from which copying, clearing and serialising are derived.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::abilities::{
    Beats, Binding, Buffered, InputState, Payload, Progress, Projectile, Run, Shown, Spared,
    Struck, Tell,
};
use crate::actions::Delayed;
use crate::actors::{PerActor, Roster};
use crate::chance::Tally;
use crate::cues::{FarCues, FieldValue};
use crate::damage::{Contribution, HurtWindow};
use crate::effects::{Diminished, Instance, Recovery};
use crate::extensions::Tables;
use crate::factions::Attitude;
use crate::formulas::HeldValue;
use crate::grants::{Follower, Held};
use crate::items::{Coating, Stored, Worn};
use crate::loot::Dropped;
use crate::procs::{Interval, Luck};
use crate::scores::Score;
use crate::space::Placement;
use crate::stats::{Base, Drifting, Modifier, Sheet};
use crate::tags::HeldTag;
use crate::time::{ClockReading, Wheel};
use crate::zones::{Carried, Zone};
use crate::{ActorId, ArchetypeId, Credit, FactionId, PlayerId, Rules, StatDef, Tick};

macro_rules! state {
    (
        plain { $($(#[$plain_doc:meta])* $plain:ident: $plain_type:ty,)* }
        per_actor { $($(#[$doc:meta])* $table:ident: $row:ty,)* }
    ) => {
        #[derive(Debug, Default, Serialize, Deserialize)]
        pub(crate) struct State {
            pub roster: Roster,
            pub sheet: Sheet,
            pub wheel: Wheel,
            $($(#[$plain_doc])* pub $plain: $plain_type,)*
            $($(#[$doc])* pub $table: PerActor<$row>,)*
            /// Only the rules know its types, so it is serialised beside the rest.
            #[serde(skip)]
            pub extensions: Tables,
        }

        impl State {
            /// Becomes a copy of `other`, in the memory that it already has.
            pub(super) fn copy_from(&mut self, other: &Self) {
                self.roster.copy_from(&other.roster);
                self.sheet.copy_from(&other.sheet);
                self.wheel.copy_from(&other.wheel);
                $(self.$plain.clone_from(&other.$plain);)*
                $(self.$table.copy_from(&other.$table);)*
                self.extensions.copy_from(&other.extensions);
            }

            /// Empties each of an actor's lists.
            pub(super) fn clear(&mut self, actor: ActorId) {
                $(self.$table.clear(actor);)*
                self.extensions.clear(actor);
            }

            /// The size of what grows with the number of actors.
            pub(super) fn bytes(&self) -> usize {
                self.roster.bytes() + self.sheet.bytes() + self.wheel.bytes() + self.extensions.bytes()
                    $(+ self.$table.bytes())*
            }
        }
    };
}

state! {
    plain {
        tick: Tick,
        seed: u64,
        /// Whether it only predicts, from views of another world's actors.
        is_replica: bool,
        /// How many commands and timers have run, counted only if triggers go by them.
        commands: u64,
        /// Each player's own actor, in order of player.
        avatars: Vec<(PlayerId, ActorId)>,
        /// How many of each archetype have been given a durable id by default.
        spawned: Vec<(ArchetypeId, u64)>,
        /// The actors that the world places itself and that can be hit.
        placed_targets: Vec<ActorId>,
        /// In order of due tick.
        delayed: VecDeque<Delayed>,
        ownerless_tallies: Vec<Tally>,
        far_cues: Vec<FarCues>,
    }
    per_actor {
        /// The player that it is, or belongs to.
        players: PlayerId,
        /// When it is despawned.
        lifetimes: Tick,
        clocks: ClockReading,
        tallies: Tally,
        placements: Placement,
        tags: HeldTag,
        held: Held,
        values: HeldValue,
        followers: Follower,
        bases: Base,
        modifiers: Modifier,
        drifting: Drifting,
        /// What the game has set in place of its archetype's.
        factions: Option<FactionId>,
        attitudes: Attitude,
        scores: Score,
        fields: FieldValue,
        effects: Instance,
        diminished: Diminished,
        recoveries: Recovery,
        hurt_windows: HurtWindow,
        ledgers: Contribution,
        /// The actors whose ledgers it is in.
        fights: ActorId,
        worn: Worn,
        stack_data: Stored,
        coatings: Coating,
        runs: Run,
        progress: Progress,
        shown: Shown,
        tells: Tell,
        struck: Struck,
        spared: Spared,
        beats: Beats,
        buffered: Buffered,
        bindings: Binding,
        inputs: InputState,
        /// When its player's presses have lately started abilities.
        presses: Tick,
        payloads: Payload,
        projectiles: Projectile,
        luck: Luck,
        intervals: Interval,
        zones: Zone,
        auras: Carried,
        drops: Dropped,
        /// Who has opened it.
        openers: Credit,
    }
}

impl State {
    pub(super) fn new(rules: &Rules, seed: u64) -> Self {
        let (sheet, extensions) =
            (Sheet::new(rules.all::<StatDef>().len()), Tables::new(&rules.extensions().tables));
        Self { seed, sheet, extensions, ..Self::default() }
    }
}
