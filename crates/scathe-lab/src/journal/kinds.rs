//! The kinds of happening, and the fields that a pattern may ask of each.

use scathe_core::*;
use scathe_data::{Decoder, Node, Record, Shape};

use Holds::{Actor, Amounts, Flag, Key, Keys, Number, Player, Players, Pools, Text, Word};

/// Reads a key of one registry, and gives it as it is after redirects.
pub(crate) type Registry = fn(&Node, &mut Decoder<'_>) -> Option<String>;

/// What a field holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Holds {
    Actor,
    Number,
    Player,
    Players,
    Flag,
    Text,
    Key(Registry),
    Keys(Registry),
    Word(fn() -> Vec<&'static str>),
    Amounts(Registry),
    /// Amounts by the name of a value.
    Values,
    /// Amounts by the key of a resource or of a ward's effect.
    Pools,
    /// The key of whatever can lead to an event.
    Cause,
}

type Field = (&'static str, Holds);

/// A kind of thing that a pattern can match.
#[derive(Debug)]
pub(crate) struct Kind {
    pub name: &'static str,
    own: &'static [Field],
    shared: &'static [Field],
}

impl Kind {
    pub(crate) fn fields(&self) -> impl Iterator<Item = Field> + use<> {
        self.own.iter().chain(self.shared).copied()
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.fields().filter(|(_, holds)| matches!(holds, Number)).map(|(name, _)| name)
    }
}

fn key<T: Record>(node: &Node, cx: &mut Decoder<'_>) -> Option<String> {
    Id::<T>::decode(node, cx).map(|id| cx.key(id).to_owned())
}

fn variants<T: Schema>() -> Vec<&'static str> {
    match T::shape() {
        Shape::Choice(choice) => choice.names().collect(),
        _ => Vec::new(),
    }
}

const fn event(name: &'static str, own: &'static [Field]) -> Kind {
    Kind { name, own, shared: &[("tick", Number), ("cause", Holds::Cause)] }
}

const fn request(name: &'static str, own: &'static [Field]) -> Kind {
    const AFFINITY: Field = ("affinity", Word(|| vec!["Inline", "Local", "Global"]));
    Kind { name, own, shared: &[("tick", Number), ("cause", Holds::Cause), AFFINITY] }
}

const fn answer(name: &'static str, own: &'static [Field]) -> Kind {
    Kind { name, own, shared: &[("tick", Number)] }
}

const ACTOR: Field = ("actor", Actor);
const BY: Field = ("by", Actor);
const TO: Field = ("to", Actor);
const ABILITY: Field = ("ability", Key(key::<AbilityDef>));
const EFFECT: Field = ("effect", Key(key::<EffectDef>));
const PROC: Field = ("proc", Key(key::<ProcDef>));
const ITEM: Field = ("item", Key(key::<ItemDef>));
const SLOT: Field = ("slot", Key(key::<SlotDef>));
const DAMAGE_TYPE: Field = ("damage_type", Key(key::<DamageTypeDef>));
const AMOUNT: Field = ("amount", Number);
const COUNT: Field = ("count", Number);
const STACKS: Field = ("stacks", Number);
const TICKS: Field = ("ticks", Number);
const VALUES: Field = ("values", Holds::Values);
const LEVEL: Field = ("level", Number);
const ENCHANTMENTS: Field = ("enchantments", Amounts(key::<EnchantmentDef>));
const ENCHANTMENT_COUNT: Field = ("enchantment_count", Number);
const STATUS: Field = ("status", Word(variants::<EffectStatus>));

const STAT_CHANGE: &[Field] =
    &[ACTOR, ("stat", Key(key::<StatDef>)), ("before", Number), ("after", Number)];

const HIT_FIELDS: &[Field] = &[
    TO,
    BY,
    DAMAGE_TYPE,
    AMOUNT,
    ("health_lost", Number),
    ("overkill", Number),
    ("absorbed", Number),
    ("pools", Pools),
    ("elements", Amounts(key::<ElementDef>)),
    ("critical", Flag),
    ("killed", Flag),
    ("revived", Flag),
    ("cancelled", Flag),
    ("announced", Flag),
    ("region", Key(key::<TagDef>)),
    ("means", Key(key::<MeansDef>)),
    ("marks", Keys(key::<TagDef>)),
    ("refused", Word(variants::<Refusal>)),
];

pub(crate) const HIT: Kind = event("Hit", HIT_FIELDS);

pub(crate) const EFFECT_APPLIED: Kind = event(
    "EffectApplied",
    &[ACTOR, BY, EFFECT, ("how", Word(variants::<AppliedAs>)), STACKS, ("left", Number)],
);

/// An effect's instance as it stands now.
pub(crate) const INSTANCE: Kind = Kind {
    name: "ExpectEffect",
    own: &[
        BY,
        STATUS,
        LEVEL,
        STACKS,
        ("charges", Number),
        ("ward", Number),
        ("left", Number),
        ("length", Number),
        ("timer_shown_to", Players),
    ],
    shared: &[],
};

/// A row of a ledger as it stands now.
pub(crate) const LEDGER_ROW: Kind = Kind {
    name: "ExpectLedger",
    own: &[
        ("credit", Actor),
        ("player", Player),
        ("damage", Number),
        ("healing", Number),
        ("blocked", Number),
    ],
    shared: &[],
};

/// An actor's ability as it stands now.
pub(crate) const ABILITY_STATE: Kind = Kind {
    name: "ExpectAbility",
    own: &[
        ("refused", Word(variants::<Refusal>)),
        LEVEL,
        ("charges", Number),
        ("max_charges", Number),
        ("recharge_left", Number),
        ("recharge_length", Number),
        ("blocked_left", Number),
        ("blocked_length", Number),
        ("running", Flag),
        ("phase", Word(variants::<MovePhase>)),
        ("timer_left", Number),
        ("timer_length", Number),
        ("progress", Number),
    ],
    shared: &[],
};

pub(crate) const TOOLTIP: Kind = Kind {
    name: "ExpectTooltip",
    own: &[("name", Text), ("description", Text), VALUES],
    shared: &[],
};

pub(crate) const KINDS: &[Kind] = &[
    HIT,
    event(
        "Healed",
        &[
            TO,
            BY,
            ("resource", Key(key::<StatDef>)),
            AMOUNT,
            ("overheal", Number),
            ("cancelled", Flag),
        ],
    ),
    event("Spawned", &[ACTOR, ("archetype", Key(key::<ArchetypeDef>)), ("owner", Actor)]),
    event("Despawned", &[ACTOR]),
    event("Died", &[ACTOR, BY, ("credit", Actor), ("player", Player)]),
    event("Revived", &[ACTOR]),
    event(
        "ResourceChanged",
        &[ACTOR, ("stat", Key(key::<StatDef>)), ("change", Number), ("value", Number)],
    ),
    event("StatChanged", STAT_CHANGE),
    event("ClockAdvanced", &[ACTOR, ("clock", Key(key::<ClockDef>)), ("now", Number)]),
    EFFECT_APPLIED,
    event("EffectChanged", &[ACTOR, EFFECT, STATUS]),
    event("EffectShed", &[ACTOR, EFFECT, STACKS]),
    event("EffectEnded", &[ACTOR, EFFECT, ("why", Word(variants::<EffectEnd>))]),
    event("AbilityStarted", &[ACTOR, ABILITY, ("target", Actor)]),
    event("AbilityEnded", &[ACTOR, ABILITY, ("why", Word(variants::<AbilityEnd>))]),
    event("MoveTurned", &[ACTOR, ABILITY, ("phase", Word(variants::<MovePhase>))]),
    event("Telegraphed", &[ACTOR, ABILITY, TICKS]),
    event("Traced", &[ACTOR, ("length", Number)]),
    event("ProcFired", &[ACTOR, PROC]),
    event(
        "ZoneTurned",
        &[ACTOR, ("zone", Key(key::<ZoneDef>)), ("phase", Word(variants::<ZonePhase>))],
    ),
    event("Equipped", &[ACTOR, SLOT, ITEM]),
    event("Unequipped", &[ACTOR, SLOT, ITEM]),
    event(
        "ItemResourceChanged",
        &[
            ACTOR,
            SLOT,
            ("resource", Key(key::<ItemResourceDef>)),
            ("change", Number),
            ("value", Number),
        ],
    ),
    event("ItemBroke", &[ACTOR, SLOT, ITEM]),
    event("ItemUsed", &[ACTOR, ITEM]),
    event(
        "Dropped",
        &[
            ACTOR,
            ("from", Actor),
            ITEM,
            COUNT,
            LEVEL,
            ENCHANTMENTS,
            ENCHANTMENT_COUNT,
            ("reserved_for", Player),
        ],
    ),
    event("PickedUp", &[ACTOR, ("drop", Actor), ITEM, COUNT]),
    event("Opened", &[ACTOR, BY]),
    event(
        "Cue",
        &[
            ("cue", Key(key::<CueDef>)),
            BY,
            ("on", Actor),
            ("phase", Word(variants::<CuePhase>)),
            ("range", Number),
            VALUES,
            ("reaches", Players),
        ],
    ),
    event("FieldChanged", &[ACTOR, ("field", Key(key::<FieldDef>)), ("value", Number)]),
    event("Noise", &[BY, ("loudness", Number)]),
    event("Raised", &[ACTOR, ("event", Key(key::<GameEventDef>)), BY, VALUES]),
    event("Cut", &[]),
    request("Knockback", &[ACTOR, BY, ("speed", Number), ("blast", Flag)]),
    request("HitStop", &[ACTOR, TICKS]),
    request("Dash", &[ACTOR, ("speed", Number), ("lift", Number), TICKS]),
    request("StopDash", &[ACTOR]),
    request("Play", &[ACTOR, ("play", Text), ("section", Text), ("rate", Number)]),
    request("StopPlay", &[ACTOR, ("play", Text)]),
    request("Face", &[ACTOR]),
    request("Place", &[ACTOR]),
    request("OfferToLiquid", &[ACTOR, BY, DAMAGE_TYPE, AMOUNT]),
    request(
        "Payload",
        &[("payload", Actor), ("archetype", Key(key::<ArchetypeDef>)), BY, ("target", Actor)],
    ),
    request("Custom", &[("request", Key(key::<RequestDef>)), BY, TO, VALUES]),
    answer("Refused", &[ACTOR, ("reason", Word(variants::<Refusal>)), ABILITY, PROC, EFFECT]),
    answer("Buffered", &[ACTOR, ABILITY]),
    answer("Folded", &[ACTOR, ABILITY]),
    answer("Continued", &[ACTOR, ABILITY]),
    answer("Stopped", &[ACTOR, ABILITY]),
    answer("Received", &[ACTOR, ITEM, COUNT, LEVEL, ENCHANTMENTS, ENCHANTMENT_COUNT]),
    answer("StatPreviewed", STAT_CHANGE),
    answer("Previewed", HIT_FIELDS),
    answer("Dodged", &[ACTOR]),
];
