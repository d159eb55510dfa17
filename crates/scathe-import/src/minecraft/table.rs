//! Tables, pools and entries.

use scathe_data::Code;

use super::number::{Kind, Number};
use super::{Key, Needs, Reader, key, kind};
use crate::Read;
use crate::json::{Json, Object};
use crate::ron::Ron;

/// A table without its key and its context, which depends on the tables that it rolls.
pub(super) struct Table {
    pub body: Body,
    pub needs: Needs,
}

pub(super) struct Body {
    pools: Vec<Ron>,
    functions: Vec<Ron>,
}

impl Body {
    pub(super) fn after(&self, head: Ron) -> Ron {
        head.with("pools", Ron::list(self.pools.clone()))
            .with_list("functions", self.functions.clone())
    }
}

impl Reader<'_> {
    pub(super) fn declared_table(mut self, json: &Json) -> Read<Table> {
        Ok(Table { body: self.object(json, Self::table)?, needs: self.needs })
    }

    fn table(&mut self, table: &mut Object) -> Read<Body> {
        self.needs.killer |= table.maybe("type", kind)?.is_some_and(|kind| kind == "entity");
        // This names a stream of chance. A table's key does that job here.
        table.take("random_sequence");
        let pools = table.items("pools")?;
        let pools = pools.iter().map(|pool| self.object(pool, Self::pool)).collect::<Read<_>>()?;
        Ok(Body { pools, functions: self.functions(table)? })
    }

    fn pool(&mut self, pool: &mut Object) -> Read<Ron> {
        let written = pool.require("rolls")?;
        let mut rolls = self.number(&written, Kind::Whole)?;
        let bonus = pool.maybe("bonus_rolls", |json| self.number(json, Kind::Real))?;
        let bonus = bonus.and_then(|bonus| bonus.unless(0.0));
        if rolls.constant().is_some_and(|rolls| rolls < 0.0) {
            self.warn(
                Code::OutOfRange,
                written.span(),
                "rolls cannot be negative".into(),
                "it becomes 0",
            );
            rolls = Number::Constant(0.0);
        }
        self.allow_rolls(
            if bonus.is_some() { f32::INFINITY } else { rolls.most() },
            written.span(),
        );
        Ok(Ron::record("")
            .with("rolls", rolls.unless(1.0))
            .with("bonus_rolls", bonus)
            .with_list("conditions", self.conditions(pool)?)
            .with("entries", self.entries(pool.require("entries")?.list()?)?)
            .with_list("functions", self.functions(pool)?))
    }

    fn entries(&mut self, entries: Vec<Json>) -> Read<Ron> {
        let entries = entries.iter().map(|entry| self.object(entry, Self::entry));
        Ok(Ron::list(entries.collect::<Read<Vec<_>>>()?))
    }

    fn entry(&mut self, entry: &mut Object) -> Read<Ron> {
        let written = entry.require("type")?;
        let head = match &*kind(&written)? {
            "alternatives" => return self.chooser("Alternatives", entry),
            "group" => return self.chooser("Group", entry),
            "sequence" => return self.chooser("Sequence", entry),
            "item" => self
                .item(&entry.require("name")?)?
                .map_or(Ron::record("Empty"), |item| Ron::record("Item").with("item", item)),
            "empty" => Ron::record("Empty"),
            "tag" => self.tagged(entry)?,
            "loot_table" => self.nested(entry)?,
            other => {
                let message =
                    format!("only Minecraft knows what a `{}` entry gives", other.escape_debug());
                self.warn(Code::UnknownVariant, written.span(), message, GIVES_NOTHING);
                entry.take("name");
                Ron::record("Empty")
            }
        };
        let weight = entry.maybe("weight", |json| self.weight(json))?;
        let quality = entry.maybe("quality", Json::number)?.map(f32::trunc);
        Ok(head
            .with("weight", weight.and_then(|weight| Number::Constant(weight).unless(1.0)))
            .with("quality", quality.and_then(|quality| Number::Constant(quality).unless(0.0)))
            .with_list("conditions", self.conditions(entry)?)
            .with_list("functions", self.functions(entry)?))
    }

    fn chooser(&mut self, name: &str, entry: &mut Object) -> Read<Ron> {
        Ok(Ron::record(name)
            .with_list("conditions", self.conditions(entry)?)
            .with("children", self.entries(entry.items("children")?)?))
    }

    fn weight(&mut self, json: &Json) -> Read<f32> {
        let weight = json.number()?.trunc();
        if weight < 0.0 {
            self.warn(
                Code::OutOfRange,
                json.span(),
                "a weight cannot be negative".into(),
                "it becomes 0",
            );
        }
        Ok(if weight > 0.0 { weight } else { 0.0 })
    }

    /// Declares an item kind and gives its key, unless it is air, which is Minecraft's nothing.
    pub(super) fn item(&mut self, json: &Json) -> Read<Option<Ron>> {
        let item = self.key(json)?;
        let key = item.to_string();
        Ok((key != "minecraft:air").then(|| {
            self.findings.items.entry(item).or_default();
            Ron::text(&key)
        }))
    }

    fn tagged(&mut self, entry: &mut Object) -> Read<Ron> {
        let name = entry.require("name")?;
        let key = self.key(&name)?;
        // A tag's file is read once. One that has no file is warned of at each use.
        let is_read =
            self.findings.item_tags.contains_key(&key) && self.data.item_tags.contains_key(&key);
        let tag = self.item_tag(&key);
        if !is_read {
            for item in self.members(&key, name.span())? {
                self.findings.items.entry(item).or_default().insert(tag.clone());
            }
        }
        let expand = entry.is("expand")?.then(|| Ron::word(true));
        Ok(Ron::record("Tagged").with("tags", Ron::text(&tag)).with("expand", expand))
    }

    /// A tag's name holds fewer marks than a key, so two keys may need telling apart.
    fn item_tag(&mut self, key: &Key) -> String {
        let known = &mut self.findings.item_tags;
        let mut tag = format!("{}:item.{}", key.namespace, key::word(&key.name));
        while known.iter().any(|(other, taken)| other != key && *taken == tag) {
            tag.push('_');
        }
        known.entry(key.clone()).or_insert(tag).clone()
    }

    fn nested(&mut self, entry: &mut Object) -> Read<Ron> {
        // The field was called `name` before 1.20.5.
        let value = entry.take("name").map_or_else(|| entry.require("value"), Ok)?;
        if value.text().is_err() {
            let table = self.object(&value, Self::table)?.after(Ron::record(""));
            return Ok(Ron::record("Table").with("table", table));
        }
        let key = self.key(&value)?;
        if !self.data.tables.contains_key(&key) {
            let message = format!("the loot table `{key}` is not in this data pack");
            self.warn(Code::UnknownKey, value.span(), message, GIVES_NOTHING);
            return Ok(Ron::record("Empty"));
        }
        let table = Ron::text(&key.to_string());
        self.needs.tables.push((key, value.span().clone()));
        Ok(Ron::record("Table").with("table", table))
    }
}

const GIVES_NOTHING: &str = "the entry keeps its weight and conditions, and gives nothing";
