//! Tests of the `scathe` command, as its users call it.

mod balance;
mod checking;
mod importing;
mod inspecting;
mod keeping;
mod loot;
mod manual;
mod migrating;
mod multiplayer;
mod new_packs;
mod running;
mod shell;
mod shipped_packs;
mod village;
