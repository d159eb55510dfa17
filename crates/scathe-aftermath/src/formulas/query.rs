//! What a formula can ask about people.

use scathe_core::{ItemId, TagQuery};
use scathe_data::{Code, Decoder, Diagnostic, Node, Schema, Shape, Span, hint};
use scathe_expr::{CHANCE, Context, Vocabulary};

use crate::{CourseId, Dial, Feeling, Totals, Trait};

const THIS: &str = "this";
const TARGET: &str = "target";
const NAMES: &str = "people and places by name";
const COURSE: &str = "v.severity and v.tended";

/// A person, as a formula calls them.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Who {
    This,
    Target,
    Named(String),
}

/// A place, as a formula calls it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Where {
    Here,
    Home,
    Named(String),
}

macro_rules! called {
    ($($type:ident, $name:literal, $written:literal: $($word:literal => $variant:ident),*;)*) => {$(
        impl Schema for $type {
            fn shape() -> Shape {
                Shape::Form { name: $name, written: $written }
            }

            fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
                match node.as_str() {
                    $(Some($word) => Some(Self::$variant),)*
                    Some(name) => Some(Self::Named(name.to_owned())),
                    None => cx.wrong_type(node, &Self::shape()),
                }
            }
        }
    )*};
}

called! {
    Who, "a person", "'this', 'target' or a name": "this" => This, "target" => Target;
    Where, "a place", "'here', 'home' or a name": "here" => Here, "home" => Home;
}

/// The name of one of the [`Totals`].
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Total(pub &'static str);

impl Schema for Total {
    fn shape() -> Shape {
        Shape::Text
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let name = String::decode(node, cx)?;
        Totals::names().find(|known| *known == name).map(Self).or_else(|| {
            let help = hint(&name, Totals::names());
            cx.fail(Code::UnknownName, node, format!("no total is called `{name}`"), help)
        })
    }
}

/// A question about people.
#[derive(Clone, Debug, PartialEq, Schema)]
pub(super) enum Query {
    /// The severities of their afflictions added up, each by how much its phase hurts.
    Hurt(Who),
    /// The part of their hurt that came of harms of these kinds.
    Wounded(Who, TagQuery),
    /// Their hurt that has not been tended, and 1 more if they are down.
    NeedsCare(Who),
    /// Whether they are running a course, and it can be noticed.
    Under(Who, CourseId),
    /// The severity of a course that they are running, noticed or not.
    Severity(Who, CourseId),
    /// How well a course that they are running has been tended.
    Tended(Who, CourseId),
    /// Whether they lie helpless.
    Down(Who),
    /// Whether they are alive.
    Alive(Who),
    /// Whether they are in a fight, by numbers or in frames.
    Fighting(Who),
    /// Whether they want to get away.
    Fleeing(Who),
    /// The severity of their best weapon.
    Armed(Who),
    /// The chance that the first lands each blow of a fight with the second.
    Odds(Who, Who),
    /// How much the first likes the second, from -1 to 1.
    Likes(Who, Who),
    /// The first's grudge against the second.
    Grudge(Who, Who),
    /// What the first has not paid the second back for.
    HurtBy(Who, Who),
    /// How much the first wants revenge on the second. Below `venge_at` it is 0.
    Vengeance(Who, Who),
    /// The first's fear of the second.
    AfraidOf(Who, Who),
    /// The first's strongest belief that the second has done harm.
    Suspects(Who, Who),
    /// How hot the feud between their households is.
    Feuding(Who, Who),
    /// Whether they are at one place.
    Together(Who, Who),
    /// How dangerous they take a place to be.
    Danger(Who, Where),
    /// Whether they are at a place.
    At(Who, Where),
    /// How many others are there to see what they do.
    Onlookers(Who),
    /// How strongly they feel something.
    Feels(Who, Feeling),
    /// One of their traits.
    Trait(Who, Trait),
    /// The world's dial times their own.
    Dial(Who, Dial),
    /// Whether their own tags, or those of a phase that they are in, match.
    HasTag(Who, TagQuery),
    /// Whether they are of the watch.
    IsWatch(Who),
    /// How much the watch wants them.
    Heat(Who),
    /// How bad their name is.
    Infamy(Who),
    /// How many of an item they carry.
    Has(Who, ItemId),
    /// How many of an item a place has.
    Stock(Where, ItemId),
    /// The time of day in hours, from 0 up to 24.
    Hour,
    /// How often something has happened, such as `harms`.
    Total(Total),
    #[schema(skip)]
    OwnSeverity,
    #[schema(skip)]
    OwnTended,
}

impl Query {
    pub(super) fn people(&self) -> impl Iterator<Item = &Who> {
        use Query::*;
        let both = match self {
            Hurt(a)
            | NeedsCare(a)
            | Down(a)
            | Alive(a)
            | Fighting(a)
            | Fleeing(a)
            | Armed(a)
            | Onlookers(a)
            | IsWatch(a)
            | Heat(a)
            | Infamy(a)
            | Wounded(a, _)
            | Under(a, _)
            | Severity(a, _)
            | Tended(a, _)
            | Danger(a, _)
            | At(a, _)
            | Feels(a, _)
            | Self::Trait(a, _)
            | Self::Dial(a, _)
            | HasTag(a, _)
            | Has(a, _) => [Some(a), None],
            Odds(a, b)
            | Likes(a, b)
            | Grudge(a, b)
            | HurtBy(a, b)
            | Vengeance(a, b)
            | AfraidOf(a, b)
            | Suspects(a, b)
            | Feuding(a, b)
            | Together(a, b) => [Some(a), Some(b)],
            Stock(..) | Hour | Self::Total(_) | OwnSeverity | OwnTended => [None, None],
        };
        both.into_iter().flatten()
    }

    pub(super) fn place(&self) -> Option<&Where> {
        match self {
            Self::Danger(_, place) | Self::At(_, place) | Self::Stock(place, _) => Some(place),
            _ => None,
        }
    }
}

impl Vocabulary for Query {
    const CONTEXTS: &'static [Context] = &[
        Context::new("course", "in a course", &[THIS, COURSE, CHANCE]),
        Context::new("alone", "in a pursuit's `when`", &[THIS, CHANCE]),
        Context::new("aimed", "in a weight", &[THIS, TARGET, CHANCE]),
        Context::new("named", "in a scenario", &[NAMES]),
        Context::new("", "outside the packs", &[THIS, TARGET, NAMES, CHANCE]),
    ];

    fn variable(name: &str, span: &Span, cx: &mut Decoder<'_>) -> Option<Self> {
        match name {
            "severity" => return Some(Self::OwnSeverity),
            "tended" => return Some(Self::OwnTended),
            _ => {}
        }
        let fault =
            Diagnostic::error(Code::UnknownName, span, format!("no variable is called `{name}`"));
        cx.report(fault.help(hint(name, ["severity", "tended"])));
        None
    }

    fn needs(&self, need: &mut dyn FnMut(&'static str)) {
        for who in self.people() {
            need(match who {
                Who::This => THIS,
                Who::Target => TARGET,
                Who::Named(_) => NAMES,
            });
        }
        match (self, self.place()) {
            (Self::OwnSeverity | Self::OwnTended, _) => need(COURSE),
            (_, Some(Where::Named(_))) => need(NAMES),
            (Self::Stock(..), _) => need(THIS),
            _ => {}
        }
    }

    fn is_predictable(&self, _: &Decoder<'_>) -> bool {
        false
    }
}
