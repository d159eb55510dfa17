//! Conditions, as formulas.

use std::fmt;

use scathe_data::{Code, Span};

use super::key::{self, MINECRAFT};
use super::number::{Kind, Number};
use super::{Reader, kind};
use crate::Read;
use crate::json::{Json, Object};
use crate::ron::Ron;

/// A condition.
pub(super) enum Test {
    /// The roll has this context tag, or one below it.
    Tag(String),
    /// A comparison or a query, in shorthand.
    Holds(String),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    pub(super) fn all(tests: impl IntoIterator<Item = Self>) -> Self {
        let tests: Vec<_> = tests.into_iter().flat_map(Self::into_parts).collect();
        <[Self; 1]>::try_from(tests).map_or_else(Self::All, |[only]| only)
    }

    pub(super) fn any(tests: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(tests).map_or_else(Self::Any, |[only]| only)
    }

    /// It, or its opposite.
    pub(super) fn is(self, expected: bool) -> Self {
        if expected { self } else { Self::Not(Box::new(self)) }
    }

    /// Whether it is sure to fail for a roll with no tags.
    pub(super) fn needs_a_tag(&self) -> bool {
        match self {
            Self::Tag(_) => true,
            Self::Holds(_) | Self::Not(_) => false,
            Self::All(tests) => tests.iter().any(Self::needs_a_tag),
            Self::Any(tests) => tests.iter().all(Self::needs_a_tag),
        }
    }

    fn into_parts(self) -> Vec<Self> {
        if let Self::All(tests) = self { tests } else { vec![self] }
    }

    fn chance(chance: impl fmt::Display) -> Self {
        Self::Holds(format!("q.chance({chance})"))
    }

    /// Typed records join the parts, so that a long condition breaks into lines.
    fn ron(&self) -> Ron {
        let joined =
            |name, tests: &[Self]| Ron::wrapping(name, Ron::list(tests.iter().map(Self::ron)));
        match self {
            Self::Tag(tag) => Ron::record("ContextTags").with_list("any", vec![Ron::text(tag)]),
            Self::Holds(shorthand) => Ron::text(shorthand),
            Self::Not(test) => Ron::wrapping("Not", test.ron()),
            Self::All(tests) => joined("All", tests),
            Self::Any(tests) => joined("Any", tests),
        }
    }
}

impl Reader<'_> {
    /// The `conditions` of a pool, an entry or a function.
    pub(super) fn conditions(&mut self, owner: &mut Object) -> Read<Vec<Ron>> {
        let tests = self.tests(&owner.items("conditions")?)?;
        Ok(Test::all(tests).into_parts().iter().map(Test::ron).collect())
    }

    fn tests(&mut self, conditions: &[Json]) -> Read<Vec<Test>> {
        conditions.iter().map(|condition| self.test(condition)).collect()
    }

    fn test(&mut self, json: &Json) -> Read<Test> {
        match json.list() {
            Ok(terms) => self.tests(&terms).map(Test::all),
            Err(_) => self.object(json, Self::condition),
        }
    }

    fn condition(&mut self, it: &mut Object) -> Read<Test> {
        Ok(match &*kind(&it.require("condition")?)? {
            "inverted" => self.test(&it.require("term")?)?.is(false),
            "all_of" => Test::all(self.tests(&it.require("terms")?.list()?)?),
            "any_of" | "alternative" => Test::any(self.tests(&it.require("terms")?.list()?)?),
            "random_chance" => {
                Test::chance(self.number(&it.require("chance")?, Kind::Real)?.into_chance())
            }
            "random_chance_with_enchanted_bonus" => {
                let level = self.level(it)?;
                let plain = it.require("unenchanted_chance")?.number()?;
                let enchanted = self.by_level(&it.require("enchanted_chance")?, &level)?;
                Test::chance(format!("{level} > 0 ? {enchanted} : {plain}"))
            }
            "table_bonus" => self.table_bonus(it)?,
            "survives_explosion" => Test::chance(self.survival()),
            "killed_by_player" => {
                self.needs.killer = true;
                Test::Holds("q.present('killer_player')".to_owned())
            }
            "block_state_property" => self.block_state(it)?,
            "match_tool" => self.predicate_of("tool", it)?,
            "damage_source_properties" => self.predicate_of("damage", it)?,
            "entity_properties" => self.entity(it)?,
            "location_check" => self.location(it)?,
            "weather_check" => self.facts("weather", it)?,
            other => self.opaque("condition", other, &it.rest_compact(), it.span()),
        })
    }

    /// A chance for each level of an enchantment, the last serving for all above it.
    fn table_bonus(&mut self, it: &mut Object) -> Read<Test> {
        let (level, chances) = (self.level(it)?, it.require("chances")?.list()?);
        let mut chances = chances.iter().map(Json::number).collect::<Read<Vec<_>>>()?;
        let last = Number::Constant(chances.pop().unwrap_or(0.0)).into_chance();
        let step = |(chance, above)| format!("{level} < {above} ? {chance} : ");
        Ok(Test::chance(format!("{}{last}", chances.iter().zip(1..).map(step).collect::<String>())))
    }

    /// The chance that an item outlasts the explosion that loosed it, if one did.
    pub(super) fn survival(&mut self) -> String {
        format!("1 / math.max(1, {})", self.value("explosion_radius"))
    }

    /// Declares the context tag at a dotted path of words, and tests for it.
    pub(super) fn tag(&mut self, path: &str) -> Test {
        let tag = format!("{MINECRAFT}:{path}");
        self.findings.context_tags.insert(tag.clone());
        Test::Tag(tag)
    }

    /// Leaves it to the caller to say whether something holds that cannot be taken apart.
    pub(super) fn opaque(&mut self, path: &str, kind: &str, details: &str, span: &Span) -> Test {
        let path = format!("{path}.{}", key::fingerprint(kind, details));
        let message = format!("only Minecraft can test `{}`", kind.escape_debug());
        let instead = format!("it holds when the caller gives the tag `{MINECRAFT}:{path}`");
        self.warn(Code::UnknownVariant, span, message, instead);
        self.tag(&path)
    }
}
