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
    Dropped = "Missing[]",
    Entrance = "Entrance",
    Events = "Event[]",
    Frame = "Frame",
    Hit = "HitCommand",
    Keys = "Record<string, Key[]>",
    LinkConditions = "LinkConditions",
    MaybeActorId = "ActorId | null",
    Number = "number",
    Outcome = "Outcome | Refused",
    Packs = "readonly Pack[]",
    Party = "number | bigint | null",
    Player = "number | bigint",
    Point = "Vec3",
    Press = "HeldInput",
    Presses = "PressNews[]",
    Requests = "Request[]",
    ScenarioOptions = "ScenarioOptions",
    ScenarioReport = "ScenarioReport",
    Schema = "Schema",
    Seed = "number | bigint",
    SessionReport = "SessionReport",
    Spawn = "SpawnCommand",
    Stats = "Record<Key, Stat>",
    Subjects = "Record<string, ActorId>",
    Trace = "HitTrace",
    Traces = "HitTrace[]",
    Values = "Values",
    VillageReport = "VillageReport",
    WallId = "WallId",
    Walls = "Wall[]",
}
