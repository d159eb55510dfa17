//! Tests of the `scathe` command, as its users call it.

mod shell;
mod shipped_packs;
