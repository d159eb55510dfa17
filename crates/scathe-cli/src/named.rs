//! The world's reports as JSON that people can read.

use scathe::ActorId;
use scathe::lab::Run;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// `report` with records by key, and actors as the log calls them.
pub(crate) fn json(run: &Run<'_>, report: &impl Serialize) -> Value {
    // Going through text keeps an `f32` as short as it prints, where a `Value` would widen it.
    let text = run.world().rules().by_name(|| serde_json::to_string(report));
    let mut value = text.and_then(|text| text.parse()).expect("reports have only text for keys");
    name_actors(&mut value, run);
    value
}

fn name_actors(value: &mut Value, run: &Run<'_>) {
    if value.is_object()
        && let Ok(actor) = ActorId::deserialize(&*value)
    {
        *value = run.wording().actor(actor).into();
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| name_actors(field, run)),
        Value::Array(items) => items.iter_mut().for_each(|item| name_actors(item, run)),
        _ => {}
    }
}
