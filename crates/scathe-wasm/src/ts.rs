//! The TypeScript types of what the package takes and gives.

#![allow(unreachable_pub, reason = "they stand in the signatures of what is exported")]

use wasm_bindgen::prelude::*;

macro_rules! typescript_types {
    ($($name:ident = $written:literal,)*) => {
        #[wasm_bindgen]
        extern "C" {$(
            #[wasm_bindgen(typescript_type = $written)]
            pub type $name;
        )*}
    };
}

typescript_types! {
    Actor = "Actor | undefined",
    ActorId = "ActorId",
    Actors = "Actor[]",
    Attempts = "Why[]",
    Breakdown = "Breakdown",
    Command = "Command",
    Diagnostics = "Diagnostic[]",
    Entrance = "Entrance",
    Events = "Event[]",
    Hit = "HitCommand",
    Keys = "Record<string, Key[]>",
    Number = "number",
    Outcome = "Outcome | Refused",
    Packs = "readonly Pack[]",
    Point = "Vec3",
    Requests = "Request[]",
    ScenarioOptions = "ScenarioOptions",
    ScenarioReport = "ScenarioReport",
    Schema = "Schema",
    Seed = "number | bigint",
    Spawn = "SpawnCommand",
    Stats = "Record<Key, Stat>",
    Subjects = "Record<string, ActorId>",
    Trace = "HitTrace",
    Traces = "HitTrace[]",
    Values = "Values",
    WallId = "WallId",
}
