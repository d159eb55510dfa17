//! Presentation fields: numbers on an actor that only drawing and animation read.

use scathe_data::{Id, Record, Schema};
use serde::{Deserialize, Serialize};

use crate::world::{Sim, View};
use crate::{ActorId, EventKind};

/// A number on every actor that a game draws or animates by, such as a count of shots.
#[derive(Debug, Schema)]
#[schema(name = "PresentationField")]
pub struct FieldDef {
    /// What it holds.
    #[schema(default = "Number")]
    pub(crate) kind: FieldKind,
    /// What it is until it is set.
    #[schema(default = "0")]
    default: f32,
}

/// A presentation field's id.
pub type FieldId = Id<FieldDef>;

impl Record for FieldDef {
    const REGISTRY: &'static str = "presentation_fields";
    const NOUN: &'static str = "presentation field";
}

/// What a presentation field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
#[non_exhaustive]
pub enum FieldKind {
    /// Any number.
    Number,
    /// 0 or 1.
    Flag,
    /// A count that only goes up by one, and wraps to 0 after 65,535.
    Counter,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct FieldValue {
    field: FieldId,
    value: f32,
}

impl View<'_> {
    pub(crate) fn field(&self, actor: ActorId, field: FieldId) -> f32 {
        if field == self.rules.core().dead_field {
            return f32::from(!self.is_alive(actor));
        }
        let set = self.state.fields.find(actor, |row| row.field == field);
        set.map_or(self.rules[field].default, |row| row.value)
    }
}

pub(crate) fn set_field(sim: &mut Sim<'_>, actor: ActorId, field: FieldId, value: f32) {
    let def = &sim.rules[field];
    let value = if def.kind == FieldKind::Flag { f32::from(value != 0.0) } else { value + 0.0 };
    if value == sim.view().field(actor, field) {
        return;
    }
    sim.state.fields.take(actor, |row| row.field == field);
    if value != def.default {
        sim.state.fields.push(actor, FieldValue { field, value });
    }
    sim.emit(EventKind::FieldChanged { actor, field, value });
    sim.touch(actor);
}

pub(crate) fn reset_field(sim: &mut Sim<'_>, actor: ActorId, field: FieldId) {
    set_field(sim, actor, field, sim.rules[field].default);
}

pub(crate) fn bump(sim: &mut Sim<'_>, actor: ActorId, field: FieldId) {
    let count = (sim.view().field(actor, field) as u16).wrapping_add(1);
    set_field(sim, actor, field, count.into());
}
