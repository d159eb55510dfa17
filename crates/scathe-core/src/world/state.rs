//! All state, in one list from which copying, clearing and serialising are derived.

use std::collections::VecDeque;

use super::life::Departure;
use crate::abilities::{
    Beats, Binding, Buffered, InputState, Payload, Progress, Projectile, Run, Shown, Spared,
    Struck, Tell,
};
use crate::actions::Delayed;
use crate::actors::{PerActor, Roster};
use crate::chance::Tallies;
use crate::cues::{FarCues, FieldValue};
use crate::damage::{Contribution, HurtWindow};
use crate::effects::{Diminished, Instance, Recovery};
use crate::extensions::Tables;
use crate::factions::Attitude;
use crate::formulas::HeldValue;
use crate::grants::{Follower, Held};
use crate::items::{Coating, Stored, Worn};
use crate::keeping::{Column, Sight, is_finite};
use crate::loot::Dropped;
use crate::procs::{Interval, Luck};
use crate::scores::Score;
use crate::space::Placement;
use crate::stats::{Base, Drifting, Modifier, Sheet};
use crate::tags::HeldTag;
use crate::time::{ClockReading, Wheel};
use crate::zones::{Carried, Zone};
use crate::{ActorId, ArchetypeId, Credit, EffectId, FactionId, PlayerId, Rules, StatDef, Tick};

macro_rules! state {
    (
        shared { $($(#[$shared_doc:meta])* $shared:ident: $shared_type:ty,)* }
        replicated { $($(#[$seen_doc:meta])* $seen:ident: $seen_row:ty => $sight:ident,)* }
        private { $($(#[$doc:meta])* $table:ident: $row:ty,)* }
    ) => {
        /// A save knows each table by its name here, and each row by the order of its fields.
        #[derive(Debug, Default)]
        pub(crate) struct State {
            pub roster: Roster,
            pub sheet: Sheet,
            pub wheel: Wheel,
            $($(#[$shared_doc])* pub $shared: $shared_type,)*
            $($(#[$seen_doc])* pub $seen: PerActor<$seen_row>,)*
            $($(#[$doc])* pub $table: PerActor<$row>,)*
            pub extensions: Tables,
        }

        impl State {
            /// The names of what the whole world shares.
            pub(crate) const SHARED: &[&str] = &[$(stringify!($shared),)* "vacant"];
            /// How many tables a replica can have rows of.
            pub(crate) const REPLICATED: usize = [$(stringify!($seen)),*].len();

            /// Becomes a copy of `other`, in the memory that it already has.
            pub(crate) fn copy_from(&mut self, other: &Self) {
                self.roster.copy_from(&other.roster);
                self.sheet.copy_from(&other.sheet);
                self.wheel.copy_from(&other.wheel);
                $(self.$shared.clone_from(&other.$shared);)*
                $(self.$seen.copy_from(&other.$seen);)*
                $(self.$table.copy_from(&other.$table);)*
                self.extensions.copy_from(&other.extensions);
            }

            /// Frees an actor's slot, and empties each of its lists.
            pub(crate) fn remove(&mut self, actor: ActorId) {
                $(self.$seen.clear(actor);)*
                $(self.$table.clear(actor);)*
                self.extensions.clear(actor);
                self.wheel.unset(actor.index());
                self.roster.remove(actor);
            }

            pub(super) fn is_blank(&self, actor: ActorId) -> bool {
                $(self.$seen.rows(actor).is_empty() &&)* $(self.$table.rows(actor).is_empty() &&)* true
            }

            /// Whether every number in an actor's rows is finite, but for those of extensions.
            pub(crate) fn has_finite_rows(&self, actor: ActorId) -> bool {
                is_finite(self.sheet.row(actor.index()))
                    $(&& is_finite(self.$seen.rows(actor)))* $(&& is_finite(self.$table.rows(actor)))*
            }

            /// The same for every actor, and for what they share.
            pub(crate) fn is_finite(&self) -> bool {
                $(is_finite(&self.$shared) &&)* self.roster.ids().all(|it| self.has_finite_rows(it))
            }

            /// The size of what grows with the number of actors.
            pub(crate) fn bytes(&self) -> usize {
                self.roster.bytes() + self.sheet.bytes() + self.wheel.bytes() + self.extensions.bytes()
                    $(+ self.$seen.bytes())* $(+ self.$table.bytes())*
            }

            pub(crate) fn shared(&self) -> impl Iterator<Item = (&str, &dyn Column)> {
                let columns = [$(&self.$shared as &dyn Column,)* &self.roster.vacant];
                Self::SHARED.iter().copied().zip(columns)
            }

            /// Every table that has a cell for each actor.
            pub(crate) fn columns(&self) -> impl Iterator<Item = (&str, &dyn Column)> {
                let own = [
                    ("stats", &self.sheet as &dyn Column),
                    $((stringify!($seen), &self.$seen),)*
                    $((stringify!($table), &self.$table),)*
                ];
                let last = [("actor", &self.roster as &dyn Column), ("alarm", &self.wheel)];
                own.into_iter().chain(self.extensions.columns()).chain(last)
            }

            pub(crate) fn column_mut(&mut self, name: &str) -> Option<&mut dyn Column> {
                Some(match name {
                    "actor" => &mut self.roster,
                    "vacant" => &mut self.roster.vacant,
                    "stats" => &mut self.sheet,
                    "alarm" => &mut self.wheel,
                    $(stringify!($shared) => &mut self.$shared,)*
                    $(stringify!($seen) => &mut self.$seen,)*
                    $(stringify!($table) => &mut self.$table,)*
                    _ => return self.extensions.column_mut(name),
                })
            }

            pub(crate) fn replicated(&self) -> impl Iterator<Item = (&str, Sight, &dyn Column)> {
                [$((stringify!($seen), Sight::$sight, &self.$seen as &dyn Column),)*].into_iter()
            }

            pub(crate) fn replicated_mut(&mut self) -> impl Iterator<Item = &mut dyn Column> {
                [$(&mut self.$seen as &mut dyn Column,)*].into_iter()
            }
        }
    };
}

state! {
    shared {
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
        tallies: Tallies,
        far_cues: Vec<FarCues>,
        /// The sides of those who have been despawned and may have left something behind, in order.
        departed: Vec<(Credit, FactionId)>,
    }
    replicated {
        /// The player that it is, or belongs to.
        players: PlayerId => Everyone,
        /// What the game has set in place of its archetype's.
        factions: Option<FactionId> => Everyone,
        placements: Placement => Everyone,
        fields: FieldValue => Everyone,
        worn: Worn => Everyone,
        tells: Tell => Everyone,
        projectiles: Projectile => Everyone,
        zones: Zone => Everyone,
        drops: Dropped => Everyone,
        effects: Instance => Owner,
        stack_data: Stored => Owner,
        clocks: ClockReading => Owner,
        tags: HeldTag => Owner,
        held: Held => Owner,
        values: HeldValue => Owner,
        bases: Base => Owner,
        modifiers: Modifier => Owner,
        drifting: Drifting => Owner,
        attitudes: Attitude => Owner,
        recoveries: Recovery => Owner,
        coatings: Coating => Owner,
        runs: Run => Owner,
        progress: Progress => Owner,
        shown: Shown => Owner,
        beats: Beats => Owner,
        buffered: Buffered => Owner,
        bindings: Binding => Owner,
        inputs: InputState => Owner,
        /// When its player's presses have lately started abilities.
        presses: Tick => Owner,
    }
    private {
        departures: Departure,
        /// Until when hits from steady hazards go unannounced.
        quiet: Tick,
        followers: Follower,
        scores: Score,
        /// How often it has died, counted only if the rules have scores.
        deaths: u32,
        diminished: Diminished,
        hurt_windows: HurtWindow,
        ledgers: Contribution,
        /// The actors whose ledgers it is in.
        fights: ActorId,
        struck: Struck,
        spared: Spared,
        payloads: Payload,
        luck: Luck,
        intervals: Interval,
        auras: Carried,
        /// Those inside it who have used up an effect that it keeps on them.
        exhausted: (ActorId, EffectId),
        /// Who has opened it.
        openers: Credit,
    }
}

impl State {
    /// Every table by name, with the cells that it can have for the actors at these indices.
    pub(crate) fn tables<'a, 'i>(
        &'a self,
        actors: &'i [usize],
    ) -> impl Iterator<Item = (&'a str, &'a dyn Column, &'i [usize])> {
        let shared = self.shared().map(|(name, column)| (name, column, &[0][..]));
        shared.chain(self.columns().map(move |(name, column)| (name, column, actors)))
    }

    pub(crate) fn new(rules: &Rules, seed: u64) -> Self {
        let (sheet, extensions) =
            (Sheet::new(rules.all::<StatDef>().len()), Tables::new(&rules.extensions().tables));
        Self { seed, sheet, extensions, ..Self::default() }
    }
}
