//! Packs from JavaScript.

use scathe_core::{Extensions, Pack};
use wasm_bindgen::prelude::*;

use crate::json::Result;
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
