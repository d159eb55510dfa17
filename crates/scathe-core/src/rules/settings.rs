//! The settings of a game: one record, `core:settings`, which packs patch.

use scathe_data::{Decoder, Node, Record, Schema};
use scathe_expr::Limits;

use crate::effects::Cooldown;
use crate::factions::Pvp;
use crate::{Condition, Duration, StatId};

pub(super) const KEY: &str = "core:settings";

/// The settings of a game.
#[derive(Debug, Schema)]
#[schema(context = "constant", check = Self::check)]
pub(crate) struct Settings {
    /// The ticks in a second.
    #[schema(default = "20", min = 1, max = 1000)]
    pub tick_rate: u16,
    /// What a new effect instance does not answer.
    #[schema(default = "Tick")]
    new_effects_ignore: Freshness,
    /// When players are each other's enemies.
    #[schema(default = "Off")]
    pub pvp: Pvp,
    /// It must hold for `source` to aim an ability at `target`, or to single that out in a search.
    #[schema(context = "watched")]
    pub targetable: Option<Condition>,
    /// A cooldown that every ability shares, unless it says not.
    #[schema(context = "effect_apply")]
    pub global_cooldown: Option<Cooldown>,
    /// A press that comes at most this long too early waits.
    #[schema(default = "0")]
    pub input_buffer: Duration,
    /// A player's press is refused while they run this many abilities.
    #[schema(default = "2", min = 1)]
    pub active_abilities: u16,
    /// The most abilities that a player's presses start in a second.
    #[schema(default = "10", min = 1)]
    pub activations_per_second: u16,
    /// The metres that a player gets on top of an ability's range.
    #[schema(default = "0.5", min = 0)]
    pub range_slack: f32,
    /// The most elements that one ability starts in a tick. The rest wait for the next.
    #[schema(default = "16", min = 1)]
    pub starts_per_tick: u16,
    /// The most times in a tick that `Next` leads from one ability to another.
    #[schema(default = "4", max = 32)]
    pub next_hops: u8,
    /// A telegraph that is not a player's hits a player only if they were inside this long before too.
    #[schema(default = "4")]
    telegraph_grace: Duration,
    /// The furthest back that a trace can meet bodies.
    #[schema(default = r#""0.5s""#)]
    max_rewind: Duration,
    /// Whether what a proc does can set off procs that answer hits, heals, effects and abilities.
    pub procs_chain: bool,
    /// The most effect instances without `ui` on one actor. Cooldowns are never refused.
    #[schema(default = "64", min = 1)]
    pub hidden_effects: u16,
    /// The most effect instances of any kind on one actor.
    #[schema(default = "256", min = 1)]
    pub effects_per_actor: u16,
    /// The longest chain of signals, lists of actions and commands that one command or timer can set off.
    #[schema(default = "64", min = 1)]
    pub reaction_depth: u16,
    /// The most reactions that one command or timer can set off.
    #[schema(default = "20000", min = 1)]
    pub reactions: u32,
    /// The most lists of actions that can be at a `Wait` at once.
    #[schema(default = "100000", min = 1)]
    pub waiting_actions: u32,
    /// The most actors.
    #[schema(default = "1000000", min = 1, max = 4194304)]
    pub actors: u32,
    /// The least time between the announced hits of the environment on one actor.
    #[schema(default = r#""0.5s""#)]
    hazard_announcements: Duration,
    /// The furthest that a cue carries, in metres.
    #[schema(default = "256", min = 1)]
    pub max_cue_range: f32,
    /// A cue that carries further than this is a far one.
    #[schema(default = "64", min = 1)]
    pub near_cue_range: f32,
    /// The most far cues of one namespace in a tick. Any more carry only as far as near ones.
    #[schema(default = "8")]
    pub far_cues_per_tick: u16,
    /// The stat that loot reads as luck.
    #[schema(default = r#""core:luck""#)]
    pub loot_luck_stat: StatId,
    /// The most times that one loot pool is rolled.
    #[schema(default = "16", min = 1)]
    pub loot_rolls: u16,
    /// How many of an actor's latest attempts are kept with why each went as it did.
    #[schema(default = "32")]
    pub why_records: u16,
    /// How big content can be.
    #[schema(name = "sizes", default = "()")]
    _sizes: Sizes,
}

impl Record for Settings {
    const REGISTRY: &'static str = "settings";
    const NOUN: &'static str = "settings record";
}

/// What a new effect instance does not answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
enum Freshness {
    /// Anything in the tick that it was applied in.
    Tick,
    /// Only what the command or timer that applied it sets off. This suits games that do not tick.
    Command,
}

/// How big content can be.
#[derive(Clone, Copy, Debug, Default, Schema)]
pub(crate) struct Sizes {
    /// The most values and operations in a formula.
    #[schema(default = "512", min = 1, max = 1024)]
    formula_nodes: u16,
    /// The longest chain of named formulas that use each other.
    #[schema(default = "16", min = 1)]
    formula_depth: u16,
    /// The most nodes in an ability.
    #[schema(default = "1024", min = 1)]
    pub ability_nodes: u16,
    /// How deep they nest at most.
    #[schema(default = "16", min = 1)]
    pub ability_depth: u16,
    /// The most children of a `Parallel`.
    #[schema(default = "16", min = 1, max = 32)]
    pub parallel_children: u16,
    /// The longest chain of loot tables that roll each other.
    #[schema(default = "8", min = 1, max = 64)]
    pub loot_depth: u16,
}

/// The tick rate, as other records need it while they are decoded.
#[derive(Clone, Copy, Default)]
pub(crate) struct TickRate(u16);

impl TickRate {
    pub(crate) fn of(cx: &mut Decoder<'_>) -> u16 {
        cx.shared::<Self>().0
    }
}

/// The settings that decoding itself depends on.
#[derive(Schema)]
struct Ahead {
    /// See [`Settings`].
    #[schema(default = "20", min = 1)]
    tick_rate: u16,
    /// See [`Settings`].
    #[schema(default = "()")]
    sizes: Sizes,
}

impl Settings {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if cx.record_key() != KEY {
            let help = format!("patch `{KEY}` in a file whose name ends in `.update.ron`");
            cx.invalid(node, "there is only one settings record", help);
        }
        for (field, ticks) in
            [("max_rewind", self.max_rewind()), ("telegraph_grace", self.telegraph_grace())]
        {
            if ticks > 10 * u32::from(self.tick_rate) {
                cx.invalid(
                    node.at(field),
                    "a host cannot keep this much history",
                    "make it at most \"10s\"",
                );
            }
        }
        self.global_cooldown.inspect(|cooldown| cooldown.check(1, node.at("global_cooldown"), cx));
    }

    /// Shares what other records need. A fault is left for the settings' own turn to report.
    pub(super) fn read_ahead(cx: &mut Decoder<'_>) {
        let catalog = cx.catalog();
        let written = catalog.keys().id::<Self>(KEY).and_then(|id| catalog.node(id));
        let read = |names: &[&str]| {
            let fields = written.and_then(|node| match &node.value {
                scathe_data::Value::Record(_, fields) => Some(fields),
                _ => None,
            });
            let fields =
                fields.into_iter().flatten().filter(|field| names.contains(&&*field.name.text));
            let record = scathe_data::Value::Record(None, fields.cloned().collect());
            Ahead::decode(
                &Node::new(&scathe_data::Span::of_file(KEY), record),
                &mut Decoder::new(catalog),
            )
        };
        let Some(Ahead { tick_rate, sizes }) = read(&["tick_rate", "sizes"]).or_else(|| read(&[]))
        else {
            return;
        };
        *cx.shared() = TickRate(tick_rate);
        *cx.shared() = sizes;
        *cx.shared() = Limits::new(sizes.formula_nodes.into(), sizes.formula_depth.into());
    }

    pub(crate) fn sizes(cx: &mut Decoder<'_>) -> Sizes {
        *cx.shared()
    }

    #[inline]
    pub(crate) fn triggers_by_command(&self) -> bool {
        self.new_effects_ignore == Freshness::Command
    }

    /// An actor with fewer effects than this has room for any.
    #[inline]
    pub(crate) fn fewest_effects(&self) -> usize {
        self.hidden_effects.min(self.effects_per_actor).into()
    }

    pub(crate) fn telegraph_grace(&self) -> u32 {
        self.telegraph_grace.fixed().unwrap_or(0)
    }

    pub(crate) fn max_rewind(&self) -> u32 {
        self.max_rewind.fixed().unwrap_or(0)
    }

    pub(crate) fn hazard_announcements(&self) -> u32 {
        self.hazard_announcements.fixed().unwrap_or(0)
    }
}
