//! The arena's rules, through its public interface and a real world.

mod animation;
mod answers;
mod fixtures;
mod impacts;
mod movement;
mod properties;
mod rigs;
mod saves;
mod searches;
mod yard;
