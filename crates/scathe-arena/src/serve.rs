//! The arena's side of a tick: it carries out the world's requests, and reports what bodies hit.

use scathe_core::{
    ActorId, Command, Impact, ImpactKind, Pose, Request, RequestKind, Vec3, World, math,
};

use crate::Arena;
use crate::motion::{self, Dash, Report, Turn};

impl Arena {
    /// Takes the world's requests and carries them out, and drops the bodies of despawned actors.
    pub fn serve(&mut self, world: &mut World) {
        let exists = |actor| world.actor(actor).is_ok();
        self.state.bodies.retain(exists);
        self.state.answers.retain(exists);
        self.serve_requests(world);
    }

    /// The same with no search for the despawned, for a caller that [names them](Arena::drop_body).
    #[doc(hidden)]
    pub fn serve_requests(&mut self, world: &mut World) {
        let mut inbox = std::mem::take(&mut self.inbox);
        world.take_requests(&mut inbox);
        for request in &inbox {
            self.carry_out(&request.kind, world);
        }
        if let Some(kept) = &mut self.kept {
            kept.append(&mut inbox);
        }
        inbox.clear();
        self.inbox = inbox;
    }

    /// Drops the body of an actor that has been despawned.
    #[doc(hidden)]
    pub fn drop_body(&mut self, actor: ActorId) {
        self.state.bodies.remove(actor);
    }

    /// Runs one tick: serves, moves everything, reports walls and impacts, steps the world, serves.
    ///
    /// The world's events are left for the game to take.
    pub fn step(&mut self, world: &mut World) {
        self.serve(world);
        self.state.bodies.remember(self.memory());
        let seconds = 1.0 / f32::from(self.rules.tick_rate());
        let is_alive = |actor| world.actor(actor).is_ok_and(|actor| actor.is_alive());
        motion::advance(&mut self.state, &self.rigs, seconds, is_alive, &mut self.scratch);

        // An ability hears of its wall first, in case the impact interrupts it.
        for report in &self.scratch.reports {
            if let Report::DashStopped(actor) = *report {
                self.tell(world, Command::ReportWall { actor });
            }
        }
        for report in &self.scratch.reports {
            if let Report::Impact { actor, kind, speed, by } = *report {
                self.tell(world, self.impact(world, actor, kind, speed, by).into());
            }
        }
        self.scratch.reports.clear();
        world.step(self);
        self.serve(world);
    }

    /// From now on, keeps the world's requests for [`Arena::take_requests`]. A save does not hold this.
    pub fn keep_requests(&mut self) {
        self.kept.get_or_insert_default();
    }

    /// Replaces what `requests` holds with those taken from the world since the last call, in order.
    ///
    /// They include the ones that only a game can serve, such as [`RequestKind::Custom`]. There are
    /// none before [`Arena::keep_requests`].
    pub fn take_requests(&mut self, requests: &mut Vec<Request>) {
        requests.clear();
        if let Some(kept) = &mut self.kept {
            std::mem::swap(requests, kept);
        }
    }

    /// Gives `None` for a request that has no body, or no play, to work on.
    fn carry_out(&mut self, request: &RequestKind, world: &mut World) -> Option<()> {
        let bodies = &mut self.state.bodies;
        let is_carried = |actor| bodies.get(actor).is_some_and(|body| body.motion.is_carried);
        match *request {
            RequestKind::Face { actor, .. }
            | RequestKind::Dash { actor, .. }
            | RequestKind::Knockback { actor, .. }
                if is_carried(actor) => {}
            RequestKind::Place { actor, pose, .. } => self.place(world, actor, pose)?,
            RequestKind::Play { actor, play, rate, .. } => {
                let (body, play) = (bodies.get_mut(actor)?, self.rules.get(play)?);
                let rig = self.rigs.of(body.archetype);
                body.animation.start(rig, play.name(), play.section(), rate)?;
            }
            RequestKind::StopPlay { actor, play, .. } => {
                bodies.get_mut(actor)?.animation.stop(self.rules.get(play)?.name());
            }
            RequestKind::Face { actor, direction, turn_rate, .. } => {
                let (body, to) = (bodies.get_mut(actor)?, direction.flat().normalized()?);
                body.motion.turn =
                    (turn_rate > 0.0).then_some(Turn { to, degrees_a_second: turn_rate });
                if body.motion.turn.is_none() {
                    body.stance.aim = to;
                }
            }
            RequestKind::Dash { actor, velocity, lift, ticks, .. } => {
                let (motion, velocity) =
                    (&mut bodies.get_mut(actor)?.motion, motion::capped(velocity.flat()));
                motion.dash = (ticks > 0).then_some(Dash { velocity, ticks });
                motion.push(Vec3::UP * lift);
            }
            RequestKind::StopDash { actor, .. } => bodies.get_mut(actor)?.motion.dash = None,
            RequestKind::HitStop { actor, ticks, .. } => {
                let motion = &mut bodies.get_mut(actor)?.motion;
                motion.held = motion.held.max(ticks);
            }
            RequestKind::Knockback { actor, velocity, by, blast, .. } => {
                let speed = self.knock_back(world, actor, velocity, by)?;
                if blast {
                    let impact = self.impact(world, actor, ImpactKind::Struck, speed, by);
                    self.tell(world, impact.from_blast().into());
                }
            }
            _ => {}
        }
        Some(())
    }

    fn place(&mut self, world: &World, actor: ActorId, pose: Pose) -> Option<()> {
        let feet = motion::confined(pose.position);
        match self.body(actor) {
            Some(_) => self.teleport(actor, feet).ok(),
            None => self.add_body(world, actor, feet, pose.aim).ok(),
        }
    }

    /// Gives the speed that it added, unless the push came to nothing.
    fn knock_back(
        &mut self,
        world: &World,
        actor: ActorId,
        velocity: Vec3,
        by: Option<ActorId>,
    ) -> Option<f32> {
        // A blow may have despawned the actor, and `serve_requests` still has its body.
        let pushed = world.actor(actor).ok()?;
        let resistance = self.resistance.and_then(|stat| pushed.stat(stat).ok());
        let velocity = motion::capped(velocity * math::max(1.0 - resistance.unwrap_or(0.0), 0.0));
        let motion =
            &mut self.state.bodies.get_mut(actor).filter(|_| velocity != Vec3::ZERO)?.motion;
        motion.push(velocity);
        motion.pusher = by;
        Some(velocity.length())
    }

    fn impact(
        &self,
        world: &World,
        actor: ActorId,
        kind: ImpactKind,
        speed: f32,
        by: Option<ActorId>,
    ) -> Impact {
        let mass = self.body(actor).map_or(1.0, |(_, rig)| rig.mass);
        let impact = Impact::new(actor, kind, speed).with_energy(mass * speed * speed / 2.0);
        impact.by(by.filter(|&by| world.actor(by).is_ok()))
    }

    /// A refusal means that an earlier report has despawned the actor, and so needs no answer.
    fn tell(&self, world: &mut World, report: Command) {
        let _ = world.run(report, self);
    }
}
