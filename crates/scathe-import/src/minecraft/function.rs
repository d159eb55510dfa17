//! Functions: those that change a count are carried out, and those that set data leave item data.

use scathe_core::LootRoll;
use scathe_data::Code;

use super::key::word;
use super::number::{Kind, Number};
use super::{Reader, kind};
use crate::Read;
use crate::json::{Json, Object};
use crate::ron::Ron;

/// The functions that only set data, and have no number that is worth drawing here.
const NOTED: [&str; 25] = [
    "copy_components",
    "copy_custom_data",
    "copy_name",
    "copy_nbt",
    "copy_state",
    "enchant_randomly",
    "exploration_map",
    "fill_player_head",
    "set_attributes",
    "set_banner_pattern",
    "set_book_cover",
    "set_components",
    "set_custom_data",
    "set_custom_model_data",
    "set_firework_explosion",
    "set_fireworks",
    "set_instrument",
    "set_loot_table",
    "set_lore",
    "set_name",
    "set_nbt",
    "set_stew_effect",
    "set_writable_book_pages",
    "set_written_book_pages",
    "toggle_tooltips",
];

impl Reader<'_> {
    /// The `functions` of a table, a pool or an entry.
    pub(super) fn functions(&mut self, owner: &mut Object) -> Read<Vec<Ron>> {
        let mut steps = Vec::new();
        for function in owner.items("functions")? {
            steps.extend(self.object(&function, Self::function)?);
        }
        Ok(steps)
    }

    fn function(&mut self, it: &mut Object) -> Read<Vec<Ron>> {
        let conditions = self.conditions(it)?;
        let steps = self.steps(it)?;
        let is_by_chance = conditions.iter().any(|it| it.line().contains("q.chance("));
        if is_by_chance && steps.len() > 1 {
            let message = "this function takes several steps here, and holds by chance".to_owned();
            self.warn(Code::Invalid, it.span(), message, "each step draws that chance for itself");
        }
        Ok(steps.into_iter().map(|step| step.with_list("conditions", conditions.clone())).collect())
    }

    fn steps(&mut self, it: &mut Object) -> Read<Vec<Ron>> {
        let written = it.require("function")?;
        let step = match &*kind(&written)? {
            "set_count" => self.set_count(it)?,
            "limit_count" => self.limit_count(&it.require("limit")?)?,
            "enchanted_count_increase" => {
                let level = self.level(it)?;
                self.count_per_level(it, &level)?
            }
            "looting_enchant" => {
                let level = self.value("looting");
                self.count_per_level(it, &level)?
            }
            "apply_bonus" => return self.apply_bonus(it),
            "explosion_decay" => binomial(Ron::text("v.amount"), Ron::text(&self.survival())),
            "set_item" => match self.item(&it.require("item")?)? {
                Some(item) => Ron::record("Replace").with("item", item),
                None => set_count(Ron::word(0)),
            },
            "set_damage" => {
                let name = if it.is("add")? { "added_durability" } else { "durability" };
                self.set_data(name, &it.require("damage")?, Kind::Real)?
            }
            "set_ominous_bottle_amplifier" => {
                self.set_data("ominous_bottle_amplifier", &it.require("amplifier")?, Kind::Whole)?
            }
            "set_enchantments" => return self.set_enchantments(it),
            name @ "enchant_with_levels" => {
                let levels =
                    self.set_data("enchanting_levels", &it.require("levels")?, Kind::Whole)?;
                return Ok(vec![levels, note(name, &it.rest_compact())]);
            }
            name @ "set_potion" => note(name, &self.key(&it.require("id")?)?.to_string()),
            name if NOTED.contains(&name) => note(name, &it.rest_compact()),
            name => {
                let message = format!("only Minecraft can carry out `{}`", name.escape_debug());
                let instead = "the stack gets a note of it, for the game to act on";
                self.warn(Code::UnknownVariant, written.span(), message, instead);
                note(name, &it.rest_compact())
            }
        };
        Ok(vec![step])
    }

    fn set_count(&mut self, it: &mut Object) -> Read<Ron> {
        let count = it.require("count")?;
        let provider = count.object().ok().and_then(|mut it| kind(&it.take("type")?).ok());
        let step = if provider.as_deref() == Some("binomial") {
            let (trials, chance) = self.object(&count, |this, provider| {
                provider.take("type");
                this.binomial(provider)
            })?;
            if trials.most().is_finite() && trials.most() > LootRoll::MOST_PICKS as f32 {
                let message = format!("a binomial makes at most {} trials", LootRoll::MOST_PICKS);
                self.warn(Code::Limit, count.span(), message, "it stops there");
            }
            binomial(trials.ron(), chance.ron())
        } else {
            set_count(self.number(&count, Kind::Whole)?.ron())
        };
        Ok(if it.is("add")? { adding(step) } else { step })
    }

    fn limit_count(&mut self, limit: &Json) -> Read<Ron> {
        if limit.object().is_err() {
            return Ok(set_count(self.number(limit, Kind::Whole)?.ron()));
        }
        self.object(limit, |this, range| {
            ["min", "max"].into_iter().try_fold(Ron::record("LimitCount"), |step, end| {
                let bound = range.maybe(end, |json| this.number(json, Kind::Whole))?;
                Ok(step.with(end, bound.as_ref().map(Number::ron)))
            })
        })
    }

    fn count_per_level(&mut self, it: &mut Object, level: &str) -> Read<Ron> {
        let more =
            format!("math.round({level} * {})", self.number(&it.require("count")?, Kind::Real)?);
        Ok(match it.maybe("limit", Json::number)?.filter(|&limit| limit >= 1.0) {
            None => adding(set_count(Ron::text(&more))),
            // The limit binds only where there is a level.
            Some(limit) => set_count(Ron::text(&format!(
                "{level} > 0 ? math.min(v.amount + {more}, {limit}) : v.amount"
            ))),
        })
    }

    fn apply_bonus(&mut self, it: &mut Object) -> Read<Vec<Ron>> {
        let (level, formula) = (self.level(it)?, it.require("formula")?);
        let step = match &*kind(&formula)? {
            "ore_drops" => set_count(Ron::text(&format!(
                "v.amount * math.max(1, math.random_integer(0, {level} + 1))"
            ))),
            "uniform_bonus_count" => self.object(&it.require("parameters")?, |_, parameters| {
                let factor = parameters.require("bonusMultiplier")?.number()?.trunc();
                let most = if factor == 1.0 { level } else { format!("{factor} * {level}") };
                Ok(adding(set_count(Ron::text(&format!("math.random_integer(0, {most})")))))
            })?,
            "binomial_with_bonus_count" => {
                self.object(&it.require("parameters")?, |_, parameters| {
                    let trials =
                        format!("{level} + {}", parameters.require("extra")?.number()?.trunc());
                    let chance = Number::Constant(parameters.require("probability")?.number()?);
                    Ok(adding(binomial(Ron::text(&trials), chance.into_chance().ron())))
                })?
            }
            other => {
                let message = format!("no bonus formula is called `{}`", other.escape_debug());
                self.warn(Code::UnknownVariant, formula.span(), message, "the bonus is left out");
                it.rest();
                return Ok(Vec::new());
            }
        };
        Ok(vec![step])
    }

    fn set_enchantments(&mut self, it: &mut Object) -> Read<Vec<Ron>> {
        let prefix = if it.is("add")? { "added_enchantment" } else { "enchantment" };
        let levels = it.maybe("enchantments", Json::object)?.map(|mut levels| levels.rest());
        let set = |(name, level): (String, Json)| {
            self.set_data(&format!("{prefix}_{}", word(&name)), &level, Kind::Whole)
        };
        levels.into_iter().flatten().map(set).collect()
    }

    fn set_data(&mut self, name: &str, value: &Json, read_as: Kind) -> Read<Ron> {
        let value = self.number(value, read_as)?.ron();
        Ok(Ron::record("SetData").with("name", Ron::text(name)).with("value", value))
    }
}

fn set_count(count: Ron) -> Ron {
    Ron::record("SetCount").with("count", count)
}

fn binomial(trials: Ron, chance: Ron) -> Ron {
    Ron::record("Binomial").with("trials", trials).with("chance", chance)
}

fn adding(step: Ron) -> Ron {
    step.with("add", Ron::word(true))
}

fn note(name: &str, text: &str) -> Ron {
    Ron::record("Note").with("name", Ron::text(name)).with("text", Ron::text(text))
}
