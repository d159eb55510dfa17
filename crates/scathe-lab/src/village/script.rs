//! Village scenarios as they are written.

use scathe_aftermath::{
    CourseId, Deed, Dial, DialSettings, Formula, Minutes, Refusal, TimeOfDay, Trait,
};
use scathe_core::ItemId;
use scathe_data::{Code, Decoder, Map, Node, Schema, Shape, Span, Text, Value};

use super::measures::families;
use super::names::{Cast, Kind, Person, Place, Village};
use crate::hints::Hints;
use crate::scenario::{BalanceDef, check_own_measures};

/// The most game years that a scenario may wait for, with every timeout counted in full.
const MAX_YEARS: u64 = 20;

/// A village, and a script.
#[derive(Debug, Schema)]
#[schema(name = "VillageScenario", context = "named", around = Self::around, check = Self::check)]
pub(super) struct ScenarioDef {
    /// Its people and places.
    pub village: Village,
    /// Where all chance comes from.
    #[schema(default = "0")]
    pub seed: u64,
    /// The time on the first day at which the village is founded.
    #[schema(default = "\"00:00\"")]
    pub start: TimeOfDay,
    /// The world's dials, in place of the pack's.
    pub dials: DialSettings,
    /// Run in order.
    #[schema(required)]
    pub script: Vec<Step>,
    /// Numbers of its own to measure at the end of each run.
    pub measures: Map<String, Claim>,
    /// Thresholds on many runs together.
    pub balance: Option<BalanceDef>,
    /// Its people's names, in order of name.
    #[schema(skip)]
    pub people: Vec<String>,
}

impl ScenarioDef {
    fn around(
        node: &Node,
        cx: &mut Decoder<'_>,
        decode: fn(&Node, &mut Decoder<'_>) -> Option<Self>,
    ) -> Option<Self> {
        *cx.shared() = Hints::default();
        *cx.shared() = node.field("village").map(|it| Cast::of(it, cx)).unwrap_or_default();
        decode(node, cx)
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let waits = self.script.iter().map(|step| match step.kind {
            StepKind::Wait(time) | StepKind::WaitUntil { within: time, .. } => u64::from(time.0),
            _ => 0,
        });
        if waits.sum::<u64>() > MAX_YEARS * 365 * 24 * 60 {
            let message = format!("this script can wait for more than {MAX_YEARS} years");
            cx.fail::<()>(Code::Limit, node.at("script"), message, "shorten its waits");
        }
        check_own_measures(&self.measures, node.at("measures"), &families([]), cx);
        self.people = cx.shared::<Cast>().people();
        if let Some(balance) = &mut self.balance {
            let families = families(self.measures.iter().map(|(name, _)| name.as_str()));
            balance.link(node.at("balance"), &self.people, &families, cx);
        }
    }
}

#[derive(Debug)]
pub(super) struct Step {
    pub kind: StepKind,
    pub span: Span,
}

impl Schema for Step {
    fn shape() -> Shape {
        StepKind::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        Some(Self { kind: StepKind::decode(node, cx)?, span: node.span.clone() })
    }
}

/// One step of a script. A command that is refused goes in the chronicle, and is no failure.
#[derive(Debug, Schema)]
#[schema(name = "Step")]
pub(super) enum StepKind {
    /// Lets time pass.
    Wait(Minutes),
    /// Lets time pass until something holds, and fails if it does not in time.
    WaitUntil {
        /// Asked each minute.
        condition: Claim,
        /// The longest wait.
        within: Minutes,
    },
    /// Puts a sentence in the chronicle.
    Say(String),
    /// Fails unless this holds.
    Expect(Claim),
    /// Fails unless a command is refused.
    ExpectRefused {
        /// The command.
        command: Box<Step>,
        /// Why. Left out, any reason will do.
        why: Option<Refusal>,
    },
    /// Passes the aftermath through the save format.
    SaveAndLoad,
    /// Has people start something at a place, where they stay until their routine moves on.
    Move {
        /// Who, in order.
        #[schema(required)]
        who: Vec<Person>,
        /// Where. Left out, away from every place.
        to: Option<Place>,
    },
    /// Has somebody do a deed.
    Do {
        /// Who.
        who: Person,
        /// What.
        deed: Deed,
        /// Its target.
        to: Option<Person>,
        /// Who sees a harm done, a trap set or food dosed. Left out, it goes by who is there.
        seen_by: Option<Vec<Person>>,
    },
    /// Sets a dial.
    SetDial {
        /// Which.
        dial: Dial,
        /// To what.
        #[schema(min = 0, max = 100)]
        value: f32,
        /// Whose. Left out, the world's.
        of: Option<Person>,
    },
    /// Sets a trait.
    SetTrait {
        /// Whose.
        who: Person,
        /// Which.
        which: Trait,
        /// To what.
        #[schema(min = 0, max = 1)]
        level: f32,
    },
    /// Sets how much somebody likes another.
    SetLiking {
        /// Who.
        who: Person,
        /// Whom.
        other: Person,
        /// How much.
        #[schema(min = -1, max = 1)]
        liking: f32,
    },
    /// Adds to a grudge, or takes from it.
    AddGrudge {
        /// Whose.
        who: Person,
        /// Against whom.
        against: Person,
        /// How much.
        #[schema(min = -1, max = 1)]
        amount: f32,
    },
    /// Sets how many of an item somebody carries.
    SetGoods {
        /// Who.
        who: Person,
        /// What.
        item: ItemId,
        /// How many.
        count: u16,
    },
    /// Ends courses.
    Cure {
        /// Whose.
        who: Person,
        /// Which. Left out, all.
        course: Option<CourseId>,
    },
    /// Kills, whatever the lethality.
    Kill(Person),
}

/// A condition, with the two sides of its comparison if it is one.
#[derive(Debug)]
pub(super) struct Claim {
    pub formula: Formula,
    pub sides: Option<Box<(Formula, String, Formula)>>,
}

impl Schema for Claim {
    fn shape() -> Shape {
        Formula::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let formula = Formula::decode(node, cx)?;
        let people = formula.people().map(|name| (Kind::Person, name));
        let names = people.chain(formula.places().map(|name| (Kind::Place, name)));
        let found: Vec<_> = names.map(|(kind, name)| Cast::require(kind, name, node, cx)).collect();
        found.into_iter().collect::<Option<()>>()?;

        let mut side = |text: &str| {
            let text = Value::Text(Text::new(text, node.span.clone()));
            Formula::decode(&Node::new(&node.span, text), cx)
        };
        let compared = node.as_str().and_then(scathe_expr::comparison);
        let sides =
            compared.and_then(|(a, op, b)| Some(Box::new((side(a)?, op.to_owned(), side(b)?))));
        Some(Self { formula, sides })
    }
}
