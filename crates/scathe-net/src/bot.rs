//! A player that nobody plays, for trying a server out.

use std::time::Duration;

use scathe_core::{Activation, ActorId, ActorRef, Host, InputId, Pose, Relation, Vec3};

use crate::{ArenaStage, Client, Steer};

/// With no enemy in sight, it wanders within this many metres of where it began.
const ROAM: f32 = 20.0;

/// Plays a [`Client`] through its public interface, and so knows only what a player would.
///
/// It circles the nearest enemy, and two or three times a second presses something that can start.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Bot {
    chance: fastrand::Rng,
    home: Option<Vec3>,
    /// How far from its enemy it wants to be, and how it turns from the way there, in degrees.
    range: f32,
    veer: f32,
    next_whim: Duration,
    held: Option<InputId>,
    next_move: Duration,
}

impl Bot {
    /// Equal seeds make equal choices.
    pub fn new(seed: u64) -> Self {
        let (home, range, veer, next_whim, held, next_move) = Default::default();
        Self {
            chance: fastrand::Rng::with_seed(seed),
            home,
            range,
            veer,
            next_whim,
            held,
            next_move,
        }
    }

    /// Steers and presses. Call it before each [`Client::update`], with the same time.
    pub fn play(&mut self, client: &mut Client<ArenaStage>, elapsed: Duration) {
        let Some((own, pose)) = client.actor().and_then(|it| Some((it, client.pose(it)?))) else {
            return;
        };
        self.next_whim = self.next_whim.saturating_sub(elapsed);
        if self.next_whim.is_zero() {
            self.next_whim = Duration::from_millis(self.chance.u64(1000..3000));
            self.range = if self.chance.bool() { 1.5 } else { 4.0 + 12.0 * self.chance.f32() };
            self.veer = if self.chance.bool() { 1.0 } else { -1.0 };
        }
        let enemy = nearest_enemy(client, own, pose);
        client.steer(self.footwork(pose, enemy.map(|(_, pose)| pose)));

        self.next_move = self.next_move.saturating_sub(elapsed);
        if self.next_move.is_zero() {
            self.next_move = Duration::from_millis(self.chance.u64(100..300));
            match self.held.take() {
                Some(input) => client.release(input),
                None => self.held = enemy.and_then(|enemy| self.attack(client, own, enemy)),
            }
        }
    }

    fn footwork(&mut self, own: Pose, enemy: Option<Pose>) -> Steer {
        let home = *self.home.get_or_insert(own.position);
        let (goal, range) = enemy.map_or((home, ROAM / 2.0), |it| (it.position, self.range));
        let way = (goal - own.position).flat();
        let turn = match way.length() - range {
            gap if gap > 1.0 => 20.0,
            gap if gap < -1.0 => 150.0,
            _ => 90.0,
        };
        let walk = way.normalized().unwrap_or(Vec3::FORWARD).turned(turn * self.veer);
        Steer::new(walk, enemy.map_or(walk, |enemy| enemy.centre() - own.eye))
    }

    fn attack(
        &mut self,
        client: &mut Client<ArenaStage>,
        own: ActorId,
        (enemy, at): (ActorId, Pose),
    ) -> Option<InputId> {
        let world = client.world();
        let ready = world.actor(own).ok()?.abilities().filter_map(|ability| {
            let input = world.rules()[ability].input()?;
            let def = world.rules().get(input)?;
            let (target, point) =
                (def.takes_target().then_some(enemy), def.takes_point().then_some(at.position));
            let attempt = point
                .into_iter()
                .fold(Activation::new(own, ability).at(target), Activation::at_point);
            let verdict = world.can_activate(&attempt, client.stage().arena());
            verdict.is_ok().then_some((input, target, point))
        });
        let ready: Vec<_> = ready.collect();
        // Drawn as a `u32`, which gives the same choice in a browser.
        let (input, target, point) =
            *ready.get(self.chance.u32(..) as usize % ready.len().max(1))?;
        client.press_at(input, target, point).ok().map(|()| input)
    }
}

fn nearest_enemy(client: &Client<ArenaStage>, own: ActorId, from: Pose) -> Option<(ActorId, Pose)> {
    let (world, arena) = (client.world(), client.stage().arena());
    let is_enemy = |other: &ActorRef<'_>| {
        other.is_alive() && world.relation(own, other.id(), arena) == Ok(Relation::Hostile)
    };
    let enemies =
        world.actors().filter(is_enemy).filter_map(|it| Some((it.id(), arena.pose(it.id(), 0)?)));
    enemies.min_by(|a, b| {
        from.position.distance(a.1.position).total_cmp(&from.position.distance(b.1.position))
    })
}
