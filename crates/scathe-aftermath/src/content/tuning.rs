//! Every number that the aftermath's rules use.

use scathe_core::{EffectId, ItemId, SlotId, TagId};
use scathe_data::{Decoder, Inline, Node, Record, Schema};

use crate::time::Lasting;
use crate::{DialSettings, Intent, Minutes};

/// The dials, and every finer number. There is at most one of these, and each field has a default.
///
/// A time called `.._lasts` is how long a full amount takes to fade. Half of it takes half as long.
#[derive(Clone, Debug, Schema)]
#[schema(name = "Aftermath", check = Self::check)]
pub(crate) struct Tuning {
    /// Where the world's dials start. Left out, lethality is 0 and the others are 1.
    pub dials: DialSettings,
    /// Going down, dying and being tended.
    #[schema(default = "()")]
    pub body: BodyTuning,
    /// What the victim and onlookers take from a harm.
    #[schema(default = "()")]
    pub mind: MindTuning,
    /// Suspicion and gossip.
    #[schema(default = "()")]
    pub blame: BlameTuning,
    /// Crimes and the watch.
    #[schema(default = "()")]
    pub law: LawTuning,
    /// Traps and poison.
    #[schema(default = "()")]
    pub hazards: HazardTuning,
    /// Quarrels and fights by numbers.
    #[schema(default = "()")]
    pub fights: FightTuning,
    /// How the aftermath meets a world.
    #[schema(default = "()")]
    pub bridge: BridgeTuning,
}

impl Record for Tuning {
    const REGISTRY: &'static str = "aftermath";
    const NOUN: &'static str = "set of aftermath settings";
}

impl Tuning {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let first = cx.catalog().keys().declared::<Self>().next().map(|(_, key)| key);
        if let Some(first) = first.filter(|&first| cx.record_key() > first) {
            let help = format!("patch `{first}` in an `.update.ron` file");
            cx.invalid(node, "the aftermath's settings are declared twice", help);
        }
    }
}

/// Going down, dying and being tended.
#[derive(Clone, Debug, Schema)]
#[schema(name = "Body")]
pub(crate) struct BodyTuning {
    /// The hurt at which somebody goes down.
    #[schema(default = "0.8", above = 0)]
    pub down_at: f32,
    /// How long they lie there, unless they are helped up.
    #[schema(default = "(20, 60)")]
    pub down_for: Lasting,
    /// The hurt from which a harm may kill.
    #[schema(default = "1", above = 0)]
    pub kill_at: f32,
    /// The chance that it does, at a lethality of 1.
    #[schema(default = "0.5", min = 0, max = 1)]
    pub death_chance: f32,
    /// Whether a player can die here.
    pub players_die: bool,
    /// How well somebody with no skill tends. Skill makes up the rest.
    #[schema(default = "0.4", above = 0, max = 1)]
    pub tend_base: f32,
    /// The share of a phase's remaining time that perfect care saves.
    #[schema(default = "0.3", min = 0, max = 1)]
    pub tend_hasten: f32,
}

/// What the victim and onlookers take from a harm.
#[derive(Clone, Debug, Schema)]
#[schema(name = "Mind")]
pub(crate) struct MindTuning {
    /// The share of a harm that is held against its doer, by their intent.
    #[schema(default = "()")]
    pub intents: Intents,
    /// The grudge, fear and so on that each point of severity leaves.
    #[schema(default = "1.5", min = 0, max = 100)]
    pub depth: f32,
    /// The severity that leaves its victim in shock.
    #[schema(default = "0.5", min = 0)]
    pub shock_at: f32,
    /// The liking from which somebody takes another's harm to heart, warns them and mourns them.
    #[schema(default = "0.3", above = 0, max = 1)]
    pub fond_at: f32,
    /// The urge for revenge below which it counts for nothing.
    #[schema(default = "0.25", min = 0)]
    pub venge_at: f32,
    /// How much of that urge each point of severity dealt back puts to rest.
    #[schema(default = "1.5", min = 0, max = 100)]
    pub sate: f32,
    /// The grudge over meant harm that sets two households feuding. Left out, none does.
    #[schema(above = 0, max = 1)]
    pub feud_at: Option<f32>,
    /// Fury, fright and shock.
    #[schema(default = "\"12h\"")]
    pub feeling_lasts: Minutes,
    /// Grief.
    #[schema(default = "\"60d\"")]
    pub grief_lasts: Minutes,
    /// A grudge, a feud and lost regard. Forgiveness shortens a grudge.
    #[schema(default = "\"90d\"")]
    pub grudge_lasts: Minutes,
    /// The urge for revenge. Forgiveness shortens it.
    #[schema(default = "\"45d\"")]
    pub revenge_lasts: Minutes,
    /// Fear of a person or a place. Nerve shortens it.
    #[schema(default = "\"20d\"")]
    pub fear_lasts: Minutes,
    /// A memory and a belief.
    #[schema(default = "\"180d\"")]
    pub memory_lasts: Minutes,
    /// The most memories, beliefs and passing ties that one person keeps, of each. The faintest go.
    #[schema(default = "16", min = 1)]
    pub capacity: u8,
}

/// The share of a harm that is held against its doer.
#[derive(Clone, Debug, Schema)]
pub(crate) struct Intents {
    /// When it was meant.
    #[schema(default = "1", min = 0, max = 1)]
    meant: f32,
    /// When it was careless.
    #[schema(default = "0.4", min = 0, max = 1)]
    careless: f32,
    /// When it was an accident.
    #[schema(default = "0.1", min = 0, max = 1)]
    accident: f32,
    /// When it was done in defence.
    #[schema(default = "0", min = 0, max = 1)]
    defence: f32,
}

impl Intents {
    pub(crate) fn share(&self, intent: Intent) -> f32 {
        match intent {
            Intent::Meant => self.meant,
            Intent::Careless => self.careless,
            Intent::Accident => self.accident,
            Intent::Defence => self.defence,
        }
    }
}

/// Suspicion and gossip. The weights say how much each piece of evidence counts, of 1.
#[derive(Clone, Debug, Schema)]
#[schema(name = "Blame")]
pub(crate) struct BlameTuning {
    /// The chance that the victim of an unseen harm settles on a suspect. An onlooker's is half.
    #[schema(default = "0.8", min = 0, max = 1)]
    pub suspect: f32,
    /// The weight of having been told who set the trap or dosed the food.
    #[schema(default = "0.8", min = 0, max = 1)]
    pub told: f32,
    /// The weight of having served the food.
    #[schema(default = "0.35", min = 0, max = 1)]
    pub served: f32,
    /// The weight of a full grudge against the victim.
    #[schema(default = "0.6", min = 0, max = 1)]
    pub grudge: f32,
    /// The weight of having been about when it was done.
    #[schema(default = "0.25", min = 0, max = 1)]
    pub about_when_done: f32,
    /// The weight of having been about when it struck.
    #[schema(default = "0.08", min = 0, max = 1)]
    pub about_when_struck: f32,
    /// How long after leaving a place somebody still counts as about.
    #[schema(default = "\"2h\"")]
    pub about_for: Minutes,
    /// How much of a belief's strength survives each telling.
    #[schema(default = "0.7", min = 0, max = 1)]
    pub credence: f32,
    /// The strength below which a story is not believed.
    #[schema(default = "0.15", above = 0, max = 1)]
    pub doubt: f32,
    /// How long a harm is talked about.
    #[schema(default = "\"7d\"")]
    pub news_for: Minutes,
}

/// Crimes and the watch.
#[derive(Clone, Debug, Schema)]
#[schema(name = "Law")]
pub(crate) struct LawTuning {
    /// How long harms between the same two are one incident, and an attacker may be struck in defence.
    #[schema(default = "15")]
    pub incident_for: Minutes,
    /// The strength that a belief needs to be taken to the watch.
    #[schema(default = "0.5", min = 0, max = 1)]
    pub report_at: f32,
    /// The chance that somebody with such a belief takes it there at once.
    #[schema(default = "0.25", min = 0, max = 1)]
    pub report: f32,
    /// The share of a crime's weight that each believer adds to infamy.
    #[schema(default = "0.1", min = 0, max = 1)]
    pub infamy: f32,
    /// Heat.
    #[schema(default = "\"10d\"")]
    pub heat_lasts: Minutes,
    /// Infamy.
    #[schema(default = "\"180d\"")]
    pub infamy_lasts: Minutes,
}

/// Traps and poison.
#[derive(Clone, Debug, Schema)]
#[schema(name = "Hazards")]
pub(crate) struct HazardTuning {
    /// The chance that each person who is there sees a trap set or food dosed.
    #[schema(default = "1", min = 0, max = 1)]
    pub notice: f32,
    /// What the chance of being caught is multiplied by, for a trap that is not hidden.
    #[schema(default = "0.25", min = 0, max = 1)]
    pub in_plain_sight: f32,
    /// How long a poison keeps in food.
    #[schema(default = "\"3d\"")]
    pub taint_keeps: Minutes,
}

/// Quarrels and fights by numbers.
#[derive(Clone, Debug, Schema)]
#[schema(name = "Fights")]
pub(crate) struct FightTuning {
    /// The grudge that a quarrel leaves on each side.
    #[schema(default = "0.1", min = 0, max = 1)]
    pub quarrel: f32,
    /// The chance that a quarrel comes to blows, for an even temper at even odds.
    #[schema(default = "0.09", min = 0, max = 1)]
    pub escalate: f32,
    /// The severity of a fist. A weapon adds its own.
    #[schema(default = "0.1", above = 0, max = 1)]
    pub fist: f32,
    /// The kinds of harm that a fist does.
    #[schema(default = "[\"core:damage.impact\"]")]
    pub fist_kinds: Vec<TagId>,
    /// How far a blow strays from its severity, as a share of it.
    #[schema(default = "0.4", min = 0, max = 1)]
    pub spread: f32,
    /// The time between blows.
    #[schema(default = "1")]
    pub turn: Minutes,
    /// The most blows, after which whoever is more hurt walks off.
    #[schema(default = "30", min = 1)]
    pub most_turns: u16,
    /// The hurt at which somebody of middling nerve yields.
    #[schema(default = "0.6", above = 0)]
    pub yield_at: f32,
    /// The chance of walking off after a blow, for somebody about to yield.
    #[schema(default = "0.2", min = 0, max = 1)]
    pub walk_off: f32,
    /// The chance after each blow that an onlooker of middling nerve steps in. The watch's is five times it.
    #[schema(default = "0.04", min = 0, max = 1)]
    pub step_in: f32,
    /// How long somebody who flees keeps away.
    #[schema(default = "\"2h\"")]
    pub flee_for: Minutes,
}

/// How the aftermath meets a world.
#[derive(Clone, Debug, Schema)]
#[schema(name = "Bridge", check = Self::check)]
pub(crate) struct BridgeTuning {
    /// The loss of health that is a severity of 1. Left out, the victim's maximum.
    #[schema(above = 0)]
    pub whole: Option<f32>,
    /// How far off a hit can be seen, in metres.
    #[schema(default = "20", min = 0)]
    pub sight: f32,
    /// The slot in which a character who fights back takes up their weapon.
    pub hand: Option<SlotId>,
    /// What they put there if they have none.
    pub fists: Option<ItemId>,
    /// Held on the actor of somebody who is down.
    pub down: Option<Inline<scathe_core::EffectDef>>,
}

impl BridgeTuning {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if self.fists.is_some() && self.hand.is_none() {
            cx.invalid(node.at("fists"), "there is no slot to put these in", "add `hand`");
        }
    }

    pub(crate) fn down_effect(&self) -> Option<EffectId> {
        self.down.map(|effect| effect.0)
    }
}
