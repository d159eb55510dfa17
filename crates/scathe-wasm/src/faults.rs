//! Faults in content, as JavaScript gets them.

use scathe_core::Diagnostics;
use scathe_core::data::Severity;
use serde::Serialize;
use wasm_bindgen::JsValue;

use crate::json;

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
