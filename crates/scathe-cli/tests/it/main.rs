//! Tests of the `scathe` command, as its users call it.

mod loot;
mod shell;
mod shipped_packs;
