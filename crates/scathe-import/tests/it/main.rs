//! Imports small data packs, and rolls the tables that come out.

mod conditions;
mod data_pack;
mod entries;
mod faults;
mod files;
mod functions;
