//! Packs from JavaScript, and their faults for it.

use scathe_core::data::Severity;
use scathe_core::{Diagnostics, Extensions, Pack};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::json::{self, Result};
use crate::ts;

#[wasm_bindgen(module = "/js/convert.js")]
extern "C" {
    type OpenPack;

    #[wasm_bindgen(catch, js_name = openPacks)]
    fn open_packs(packs: &JsValue) -> Result<Vec<OpenPack>>;

    #[wasm_bindgen(method, getter)]
    fn root(this: &OpenPack) -> String;

    #[wasm_bindgen(method, getter)]
    fn paths(this: &OpenPack) -> Vec<String>;

    #[wasm_bindgen(method)]
    fn contents(this: &OpenPack, path: &str) -> Vec<u8>;
}

pub(crate) fn read(packs: &ts::Packs) -> Result<Vec<Pack>> {
    let fill = |open: &OpenPack| {
        let add = |pack: Pack, path: &String| pack.with(path, open.contents(path));
        open.paths().iter().fold(Pack::new(open.root()), add)
    };
    Ok(open_packs(packs)?.iter().map(fill).collect())
}

/// What the package adds to the core's records.
pub(crate) fn extensions() -> Extensions {
    scathe_aftermath::extend(scathe_arena::extend(Extensions::new()))
}

/// One fault in content.
#[derive(Serialize)]
pub(crate) struct Diagnostic {
    severity: Severity,
    /// Its kind, such as `unknown-key`.
    code: &'static str,
    message: String,
    /// The likely fix.
    help: Option<String>,
    file: String,
    /// From 1.
    line: usize,
    /// In characters, from 1.
    column: usize,
    /// Where it starts, as an index into the file's string with `\n` for each line end.
    from: usize,
    /// Where it ends, in the same way.
    to: usize,
}

pub(crate) fn diagnostics(faults: &Diagnostics) -> Vec<Diagnostic> {
    // Faults are in order of file and place, so each index is counted on from the last.
    let mut last = ("", 0, 0);
    let described = faults.iter().map(|fault| {
        let (span, source) = (fault.span(), fault.span().source());
        let is_further = last.0 == source.name() && last.1 <= span.bytes().start;
        let (byte, index) = if is_further { (last.1, last.2) } else { (0, 0) };
        let between = source.text().get(byte..span.bytes().start).unwrap_or_default();
        let from = index + between.encode_utf16().count();
        last = (source.name(), span.bytes().start, from);
        Diagnostic {
            severity: fault.severity(),
            code: fault.code().name(),
            message: fault.message().to_owned(),
            help: fault.fix().map(str::to_owned),
            file: source.name().to_owned(),
            line: span.line(),
            column: span.column(),
            from,
            to: from + span.text().encode_utf16().count(),
        }
    });
    described.collect()
}

/// A `ContentError`.
pub(crate) fn at_fault(faults: impl Into<Diagnostics>) -> JsValue {
    let faults = faults.into();
    json::error_with(&faults, &serde_json::json!({ "diagnostics": diagnostics(&faults) }))
}
