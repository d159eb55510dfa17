//! Number providers and level-based values, as formulas.

use std::fmt;

use scathe_data::Code;

use super::{Reader, key, kind};
use crate::Read;
use crate::json::{Json, Object};
use crate::ron::Ron;

/// A binomial is written out as a sum, up to this many trials.
const MOST_TERMS: f32 = 32.0;

/// How Minecraft reads a provider: a uniform from 1 to 3 is a die for a count, and not for a chance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Whole,
    Real,
}

/// A formula that can stand beside any operator.
pub(super) enum Number {
    Constant(f32),
    Varying { shorthand: String, most: f32 },
}

impl Number {
    pub(super) fn formula(shorthand: String) -> Self {
        Self::Varying { shorthand, most: f32::INFINITY }
    }

    pub(super) fn constant(&self) -> Option<f32> {
        if let Self::Constant(value) = *self { Some(value) } else { None }
    }

    pub(super) fn most(&self) -> f32 {
        let (Self::Constant(most) | Self::Varying { most, .. }) = *self;
        most
    }

    /// A constant is brought within 0 and 1, which packs demand and which changes no outcome.
    pub(super) fn into_chance(self) -> Self {
        self.constant().map_or(self, |chance| Self::Constant(chance.clamp(0.0, 1.0)))
    }

    pub(super) fn ron(&self) -> Ron {
        match self {
            Self::Constant(value) => Ron::word(value),
            Self::Varying { shorthand, .. } => Ron::text(shorthand),
        }
    }

    /// It, unless it is a field's default.
    pub(super) fn unless(&self, default: f32) -> Option<Ron> {
        (self.constant() != Some(default)).then(|| self.ron())
    }

    fn read_as(self, kind: Kind) -> Self {
        match (kind, self) {
            (Kind::Real, number) => number,
            (Kind::Whole, Self::Constant(value)) => Self::Constant((value + 0.5).floor()),
            (Kind::Whole, varying) => Self::formula(format!("math.round({varying})")),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => value.fmt(f),
            Self::Varying { shorthand, .. } => f.write_str(shorthand),
        }
    }
}

impl Reader<'_> {
    pub(super) fn number(&mut self, json: &Json, read_as: Kind) -> Read<Number> {
        if json.object().is_err() {
            return Ok(Number::Constant(json.number()?).read_as(read_as));
        }
        self.object(json, |this, provider| {
            Ok(match provider.maybe("type", kind)?.as_deref().unwrap_or("uniform") {
                "constant" => {
                    Number::Constant(provider.require("value")?.number()?).read_as(read_as)
                }
                "uniform" => this.uniform(provider, read_as)?,
                "binomial" => this.binomial_sum(provider)?,
                other => this.unknown_number(other, provider).read_as(read_as),
            })
        })
    }

    fn uniform(&mut self, provider: &mut Object, read_as: Kind) -> Read<Number> {
        let low = self.number(&provider.require("min")?, read_as)?;
        let high = self.number(&provider.require("max")?, read_as)?;
        if low.constant().is_some_and(|low| low >= high.most()) {
            return Ok(low);
        }
        if low.constant().is_none() || high.constant().is_none() {
            let message = "these bounds vary, so they may cross".to_owned();
            let instead = "crossed bounds are swapped, where Minecraft takes `min`";
            self.warn(Code::Invalid, provider.span(), message, instead);
        }
        let function = if read_as == Kind::Whole { "random_integer" } else { "random" };
        let most = if low.most() > high.most() { low.most() } else { high.most() };
        Ok(Number::Varying { shorthand: format!("math.{function}({low}, {high})"), most })
    }

    /// The trials of a binomial, and the chance of each.
    pub(super) fn binomial(&mut self, provider: &mut Object) -> Read<(Number, Number)> {
        let trials = self.number(&provider.require("n")?, Kind::Whole)?;
        Ok((trials, self.number(&provider.require("p")?, Kind::Real)?.into_chance()))
    }

    fn binomial_sum(&mut self, provider: &mut Object) -> Read<Number> {
        Ok(match self.binomial(provider)? {
            (Number::Constant(..=0.0), _) => Number::Constant(0.0),
            (Number::Constant(trials @ ..=MOST_TERMS), Number::Constant(chance)) => {
                let terms = vec![format!("q.chance({chance})"); trials as usize];
                Number::Varying { shorthand: format!("({})", terms.join(" + ")), most: trials }
            }
            (trials, chance) => {
                let message = format!(
                    "outside `set_count`, a binomial needs constants and at most {MOST_TERMS} trials"
                );
                self.warn(Code::Limit, provider.span(), message, "it becomes its mean, rounded");
                Number::formula(format!("math.round({trials} * {chance})"))
            }
        })
    }

    /// A number that depends on an enchantment's `level`.
    pub(super) fn by_level(&mut self, json: &Json, level: &str) -> Read<Number> {
        if json.object().is_err() {
            return json.number().map(Number::Constant);
        }
        self.object(json, |this, value| match &*kind(&value.require("type")?)? {
            "linear" => {
                let base = value.require("base")?.number()?;
                let step = value.require("per_level_above_first")?.number()?;
                Ok(Number::formula(format!("({base} + {step} * ({level} - 1))")))
            }
            other => Ok(this.unknown_number(other, value)),
        })
    }

    fn unknown_number(&mut self, kind: &str, provider: &mut Object) -> Number {
        let value = self.value(&key::fingerprint(kind, &provider.rest_compact()));
        let message = format!("only Minecraft can work out a `{}` number", kind.escape_debug());
        let instead = format!("it becomes `{value}`, which is 0 unless the caller sets it");
        self.warn(Code::UnknownVariant, provider.span(), message, instead);
        Number::formula(value)
    }
}
