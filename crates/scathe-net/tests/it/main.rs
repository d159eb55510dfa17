//! Tests of a server and its clients, as a game uses them.

mod audiences;
mod feedback;
mod joining;
mod lag;
mod prediction;
mod table;
