//! Values and errors across the boundary. `js/convert.js` is the other half.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

/// A value, or what is thrown.
pub(crate) type Result<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen(module = "/js/convert.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = toJson)]
    fn to_json(value: &JsValue) -> Result<String>;

    #[wasm_bindgen(js_name = fromJson)]
    fn from_json(text: &str) -> JsValue;

    pub(crate) fn flatten(variant: JsValue) -> JsValue;

    #[wasm_bindgen(js_name = flattenKinds)]
    pub(crate) fn flatten_kinds(list: JsValue) -> JsValue;

    #[wasm_bindgen(js_name = errorWith)]
    fn new_error_with(message: &str, fields: JsValue) -> JsValue;

    #[wasm_bindgen(js_name = typeError)]
    pub(crate) fn type_error(message: &str) -> JsValue;
}

/// `value` for JavaScript. Content ids in it need [`scathe_core::Rules::by_name`] around the call.
pub(crate) fn write<T: JsCast>(value: &impl Serialize) -> Result<T> {
    Ok(from_json(&serde_json::to_string(value).map_err(error)?).unchecked_into())
}

/// What JavaScript gave, with the same need.
pub(crate) fn read<T: DeserializeOwned>(value: &JsValue) -> Result<T> {
    decode(&serde_json::from_str(&to_json(value)?).map_err(misuse)?)
}

/// Reads a value, and refuses any field that it would have ignored.
pub(crate) fn decode<T: DeserializeOwned>(value: &Value) -> Result<T> {
    let mut unknown = None;
    let read = serde_ignored::deserialize(value, |path| unknown = Some(path.to_string()));
    match unknown {
        // A misspelt field is the likelier cause of any other fault.
        Some(path) => Err(misuse(format!("unknown field `{}`", path.replace("?.", "")))),
        None => read.map_err(misuse),
    }
}

/// A plain `Error`.
pub(crate) fn error(message: impl Display) -> JsValue {
    JsError::new(&message.to_string()).into()
}

/// An `Error` with more fields.
pub(crate) fn error_with(message: impl Display, fields: &impl Serialize) -> JsValue {
    write(fields).map_or_else(|error| error, |fields| new_error_with(&message.to_string(), fields))
}

/// A `TypeError`, for an argument of the wrong shape.
pub(crate) fn misuse(message: impl Display) -> JsValue {
    type_error(&message.to_string())
}
