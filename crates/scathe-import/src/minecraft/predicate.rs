//! What conditions ask about Minecraft's world, as tags and values that the caller supplies.
//!
//! A fact is named after its path in the predicate. Words and flags are tags; numbers are values.

use super::condition::Test;
use super::key::word;
use super::{Reader, kind};
use crate::Read;
use crate::json::{Json, Object};

impl Reader<'_> {
    pub(super) fn entity(&mut self, condition: &mut Object) -> Read<Test> {
        let entity = word(&condition.require("entity")?.text()?);
        let facts = self.predicate_of(&entity, condition)?;
        // There is always a `this`. A test of anyone else fails when they are not there.
        let is_settled = entity == "this" || facts.needs_a_tag();
        Ok(if is_settled { facts } else { Test::all([self.tag(&entity), facts]) })
    }

    pub(super) fn location(&mut self, condition: &mut Object) -> Read<Test> {
        let mut path = "location".to_owned();
        for (field, axis) in [("offsetX", 'x'), ("offsetY", 'y'), ("offsetZ", 'z')] {
            let offset = condition.maybe(field, Json::number)?.unwrap_or(0.0) as i32;
            if offset != 0 {
                let sign = if offset < 0 { "minus" } else { "plus" };
                path = format!("{path}_{axis}_{sign}_{}", offset.abs());
            }
        }
        self.predicate_of(&path, condition)
    }

    pub(super) fn block_state(&mut self, condition: &mut Object) -> Read<Test> {
        let block = format!("block.{}", self.key(&condition.require("block")?)?.word());
        let properties = condition.maybe("properties", Json::object)?.map(|mut it| it.rest());
        let mut tests = Vec::new();
        for (name, state) in properties.unwrap_or_default() {
            // An age is an age whatever the block, so values do not name it.
            let is_word = state.object().is_err() && bound(&state).is_err();
            let owner = if is_word { &block } else { "block" };
            tests.push(self.fact(owner, &name, &state)?);
        }
        let states = Test::all(tests);
        Ok(if states.needs_a_tag() { states } else { Test::all([self.tag(&block), states]) })
    }

    /// The `predicate` of a condition about the thing at `path`.
    pub(super) fn predicate_of(&mut self, path: &str, condition: &mut Object) -> Read<Test> {
        let facts = condition.maybe("predicate", |json| self.facts(path, &mut json.object()?))?;
        Ok(facts.unwrap_or(Test::all([])))
    }

    /// Tests every field that is left in `predicate`.
    pub(super) fn facts(&mut self, path: &str, predicate: &mut Object) -> Read<Test> {
        let facts = predicate.rest().into_iter().map(|(name, json)| self.fact(path, &name, &json));
        Ok(Test::all(facts.collect::<Read<Vec<_>>>()?))
    }

    fn fact(&mut self, owner: &str, name: &str, json: &Json) -> Read<Test> {
        let name = word(name);
        let path = format!("{owner}.{name}");
        match &*name {
            "nbt" | "components" | "custom_data" => {
                Ok(self.opaque(owner, &name, &json.compact(), json.span()))
            }
            // These only group other fields.
            "flags" | "predicates" | "equipment" => self.facts(owner, &mut json.object()?),
            "type_specific" => self.of_one_type(owner, &mut json.object()?),
            "enchantments" | "stored_enchantments" => {
                self.each(json, |this, it| this.enchantment(owner, it))
            }
            "tags" if owner.ends_with("damage") => self.each(json, |this, it| {
                let tag = format!("{owner}.{}", this.key(&it.require("id")?)?.word());
                Ok(this.tag(&tag).is(it.require("expected")?.flag()?))
            }),
            _ => match json.object() {
                Ok(mut range) if is_range(&range) => self.within(&path, &mut range, json),
                Ok(inner) if inner.names().next().is_none() => Ok(self.tag(&path)),
                Ok(mut inner) => self.facts(&path, &mut inner),
                Err(_) => Ok(self.one_of(&path, json)),
            },
        }
    }

    /// A flag, a number, a word, or a list of words of which one must be so.
    fn one_of(&mut self, path: &str, json: &Json) -> Test {
        if let Ok(number) = bound(json) {
            return Test::Holds(format!("{} == {number}", self.value(path)));
        }
        // A block's states are always text, its flags included.
        if let Some(flag) = json.flag().ok().or_else(|| json.text().ok()?.parse().ok()) {
            return self.tag(path).is(flag);
        }
        match json.one_or_more().iter().map(Json::text).collect::<Read<Vec<_>>>() {
            Ok(words) => Test::any(
                words.iter().map(|it| self.tag(&format!("{path}.{}", word(it)))).collect(),
            ),
            Err(_) => self.unreadable(path, json),
        }
    }

    fn unreadable(&mut self, path: &str, json: &Json) -> Test {
        let (owner, name) = path.rsplit_once('.').unwrap_or((path, path));
        self.opaque(owner, name, &json.compact(), json.span())
    }

    fn within(&mut self, path: &str, range: &mut Object, json: &Json) -> Read<Test> {
        let (Ok(min), Ok(max)) = (range.maybe("min", bound), range.maybe("max", bound)) else {
            return Ok(self.unreadable(path, json));
        };
        Ok(between(&self.value(path), min, max))
    }

    fn of_one_type(&mut self, owner: &str, predicate: &mut Object) -> Read<Test> {
        let path = format!("{owner}.{}", word(&kind(&predicate.require("type")?)?));
        let is_bare = predicate.names().next().is_none();
        if is_bare { Ok(self.tag(&path)) } else { self.facts(&path, predicate) }
    }

    fn each(
        &mut self,
        list: &Json,
        read: impl Fn(&mut Self, &mut Object) -> Read<Test>,
    ) -> Read<Test> {
        let tests = list.list()?.into_iter().map(|item| self.object(&item, &read));
        Ok(Test::all(tests.collect::<Read<Vec<_>>>()?))
    }

    /// The tool's levels are the values that `table_bonus` and `apply_bonus` read too.
    fn enchantment(&mut self, owner: &str, predicate: &mut Object) -> Read<Test> {
        let (min, max) = match predicate.take("levels") {
            Some(levels) if levels.object().is_ok() => self.object(&levels, |_, range| {
                Ok((range.maybe("min", bound)?, range.maybe("max", bound)?))
            })?,
            Some(level) => level.number().map(|level| (Some(level), Some(level)))?,
            None => (None, None),
        };
        // An enchantment that is not there has no level to be in range.
        let min = min.filter(|&min| min > 1.0).or(Some(1.0));
        // The field was called `enchantment` before 1.20.5.
        let names = match predicate.take("enchantments").or_else(|| predicate.take("enchantment")) {
            Some(names) => names.one_or_more().iter().map(Json::text).collect::<Read<_>>()?,
            None => vec!["any_enchantment".to_owned()],
        };
        let prefix = if owner == "tool" { String::new() } else { format!("{owner}.") };
        let test = |name: &String| between(&self.value(&(prefix.clone() + &word(name))), min, max);
        Ok(Test::any(names.iter().map(test).collect()))
    }
}

fn is_range(object: &Object) -> bool {
    object.names().next().is_some() && object.names().all(|name| name == "min" || name == "max")
}

/// A number, which a block's state writes as text.
fn bound(json: &Json) -> Read<f32> {
    let spelled = json.text().ok().and_then(|text| text.parse::<i16>().ok());
    spelled.map_or_else(|| json.number(), |number| Ok(number.into()))
}

fn between(value: &str, min: Option<f32>, max: Option<f32>) -> Test {
    let compare = |sign, bound| Test::Holds(format!("{value} {sign} {bound}"));
    match (min, max) {
        (Some(min), Some(max)) if min == max => compare("==", min),
        _ => Test::all(
            min.map(|it| compare(">=", it)).into_iter().chain(max.map(|it| compare("<=", it))),
        ),
    }
}
