//! A tower defence that plays itself: Scathe in a plain Rust program, with no engine.

mod field;
mod game;

use std::process::ExitCode;

use scathe::{Rules, Vec3};

use game::{Game, Outcome};

const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/pack");

/// What the player builds, in order, as the gold comes in.
const PLAN: [(&str, Vec3); 6] = [
    ("towers:archer", Vec3::new(3.0, 0.0, 18.0)),
    ("towers:frost", Vec3::new(2.0, 0.0, 17.0)),
    ("towers:cannon", Vec3::new(7.0, 0.0, 12.0)),
    ("towers:archer", Vec3::new(7.0, 0.0, 10.0)),
    ("towers:cannon", Vec3::new(4.0, 0.0, 19.0)),
    ("towers:archer", Vec3::new(12.0, 0.0, 8.0)),
];

/// Each wave's creep, and how many come. A wave's level is its number.
const WAVES: [(&str, u32); 4] =
    [("towers:goblin", 8), ("towers:goblin", 14), ("towers:ogre", 4), ("towers:goblin", 24)];

fn main() -> ExitCode {
    let outcome = Rules::load([PACK]).map_err(Into::into).and_then(|rules| play(&rules, &PLAN));
    if let Err(error) = &outcome {
        eprintln!("{error}");
    }
    ExitCode::from(u8::from(outcome.is_err()))
}

fn play(rules: &Rules, mut plan: &[(&str, Vec3)]) -> Outcome<Game> {
    let mut game = Game::new(rules, 7)?;
    for (wave, (creep, mut waiting)) in (1u8..).zip(WAVES) {
        while waiting > 0 || !game.is_wave_over() {
            if let Some(&(tower, at)) = plan.first()
                && game.build(tower, at)?
            {
                plan = &plan[1..];
            }
            if waiting > 0 && game.world.tick().0.is_multiple_of(u64::from(rules.tick_rate())) {
                game.send(creep, f32::from(wave))?;
                waiting -= 1;
            }
            game.tick()?;
        }
        let (lives, gold) = (game.keeps("core:health")?, game.keeps("towers:gold")?);
        println!("after wave {wave}: {} kills, {lives} lives, {gold} gold", game.kills);
        if lives == 0.0 {
            break;
        }
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keep_stands_with_towers_and_falls_without() -> Outcome<()> {
        let rules = Rules::load([PACK])?;
        let (defended, open) = (play(&rules, &PLAN)?, play(&rules, &[])?);
        assert!(defended.keeps("core:health")? > 0.0 && defended.kills > 30);
        assert_eq!((open.keeps("core:health")?, open.kills), (0.0, 0));
        Ok(())
    }

    #[test]
    fn a_game_repeats_bit_for_bit() -> Outcome<()> {
        let rules = Rules::load([PACK])?;
        assert_eq!(play(&rules, &PLAN)?.world.hash(), play(&rules, &PLAN)?.world.hash());
        Ok(())
    }
}
