//! A server and one client in one process, with a link between them that is as bad as it is told to be.

mod frame;
mod report;

use std::time::Duration;

use scathe_arena::Arena;
use scathe_core::{Credit, Event, PlayerId, Request};
use scathe_lab::{Director, Scenario};
use scathe_net::{
    ArenaStage, Client, Conditions, Feedback, Feel, Limits, Link, Notice, Server, Steer,
};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::command::{self, HeldInput};
use crate::json::{self, Result};
use crate::{Rules, World, faults, space, ts, world};
use report::{PressNews, SessionReport};

/// Whose client it is.
const PLAYER: PlayerId = PlayerId(1);

/// The ends exchange datagrams at least this often, so a slow frame does not count as latency.
const SLICE: Duration = Duration::from_millis(10);

/// The most seconds that one call lets pass.
const LONGEST_ADVANCE: f64 = 60.0;

/// A networked fight with no network: a server, and the predicting client of player 1.
///
/// Nothing in it reads a clock, so it stands still between calls to `advance`.
///
/// @experimental It is what the playground needs, and any release may change it.
#[wasm_bindgen]
pub struct Session {
    world: scathe_core::World,
    stage: ArenaStage,
    director: Director,
    server: Server<ArenaStage>,
    link: Link,
    client: Client<ArenaStage>,
    feedback: Feedback,
    /// The time since the server's last step.
    waited: Duration,
    events: Vec<Event>,
    requests: Vec<Request>,
    presses: Vec<PressNews>,
    report: SessionReport,
}

/// What the link does to each datagram, in either direction. What is left out is 0.
#[derive(Deserialize)]
struct LinkConditions {
    /// In milliseconds one way, which is half the ping.
    #[serde(default)]
    latency: f32,
    /// Each takes up to this many milliseconds longer.
    #[serde(default)]
    jitter: f32,
    /// The chance that one is lost, from 0 to 1.
    #[serde(default)]
    loss: f32,
}

#[wasm_bindgen]
impl Session {
    /// Sets the stage of one of `rules.scenarios`, whose script runs until time would first pass.
    ///
    /// @throws A `ContentError` if that fails, or an `Error` if it has no `player: 1`.
    #[wasm_bindgen(constructor)]
    pub fn new(rules: &Rules, scenario: &str, seed: &ts::Seed) -> Result<Session> {
        let (source, rules, seed) = (rules.source(scenario)?, &rules.inner, json::read(seed)?);
        let staged = Scenario::read(rules, source).and_then(|it| it.stage(Some(seed)));
        let (mut world, arena, director) = staged.map_err(faults::at_fault)?;
        world.actor_of(PLAYER).ok_or_else(|| json::error("no actor has `player: 1`"))?;
        world.start_tracing();
        let mut server = Server::new(Limits::default());
        server.connect(PLAYER).map_err(json::error)?;
        let (waited, events, requests, presses, report) = Default::default();
        Ok(Self {
            world,
            stage: ArenaStage::new(arena),
            director,
            server,
            link: Link::new(seed, Conditions::new()),
            client: Client::new(rules, ArenaStage::new(Arena::new(rules))),
            feedback: Feedback::new(Credit::Player(PLAYER), Feel::default()),
            waited,
            events,
            requests,
            presses,
            report,
        })
    }

    /// Changes what the link does from now on.
    #[wasm_bindgen(js_name = setLink)]
    pub fn set_link(&mut self, conditions: &ts::LinkConditions) -> Result<()> {
        let LinkConditions { latency, jitter, loss } = json::read(conditions)?;
        let time = |it: f32| Duration::try_from_secs_f32(it / 1000.0).map_err(json::misuse);
        if !(0.0..=1.0).contains(&loss) {
            return Err(json::misuse("`loss` is a chance, from 0 to 1"));
        }
        let conditions = Conditions::new().latency(time(latency)?).jitter(time(jitter)?);
        self.link.set_conditions(conditions.loss(loss));
        Ok(())
    }

    /// Sets which way the player walks and looks. A `walk` of length one is full speed.
    pub fn steer(&mut self, walk: &ts::Point, aim: &ts::Point) -> Result<()> {
        self.client.steer(Steer::new(json::read(walk)?, json::read(aim)?));
        Ok(())
    }

    /// Holds an input down until it is released. It carries only the aim that it is declared to.
    pub fn press(&mut self, press: &ts::Press) -> Result<()> {
        let rules = self.world.rules();
        let HeldInput { input, target, point } = rules.by_name(|| json::read(press))?;
        let target = target.filter(|_| rules[input].takes_target());
        let point = point.filter(|_| rules[input].takes_point());
        self.client.press_at(input, target, point).map_err(world::refused)
    }

    /// Lets go of an input.
    pub fn release(&mut self, input: &str) -> Result<()> {
        self.client.release(self.world.rules().id(input).map_err(json::misuse)?);
        Ok(())
    }

    /// Lets up to a minute pass for the server, the link and the client, and gives what to draw.
    pub fn advance(&mut self, seconds: f64) -> Result<ts::Frame> {
        if !(0.0..=LONGEST_ADVANCE).contains(&seconds) {
            return Err(json::misuse(format!("give from 0 to {LONGEST_ADVANCE} seconds")));
        }
        let mut left = Duration::from_secs_f64(seconds);
        // What is heard during the frame is then shown at its brightest.
        self.feedback.advance(left);
        while !left.is_zero() {
            let elapsed = left.min(SLICE);
            left -= elapsed;
            self.serve(elapsed)?;
            self.link.carry(elapsed, &mut self.server, PLAYER, &mut self.client);
            self.client.update(elapsed);
            self.listen();
        }
        self.write(&self.frame())
    }

    /// The events that the client has heard or predicted since the last call.
    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&mut self) -> Result<ts::Events> {
        let events = std::mem::take(&mut self.events);
        Ok(json::flatten_kinds(self.write(&events)?).unchecked_into())
    }

    /// The same for animations and hit-stops.
    #[wasm_bindgen(js_name = takeRequests)]
    pub fn take_requests(&mut self) -> Result<ts::Requests> {
        let requests = std::mem::take(&mut self.requests);
        Ok(json::flatten_kinds(self.write(&requests)?).unchecked_into())
    }

    /// What has become of the player's presses since the last call.
    #[wasm_bindgen(js_name = takePresses)]
    pub fn take_presses(&mut self) -> Result<ts::Presses> {
        let presses = std::mem::take(&mut self.presses);
        self.write(&presses)
    }

    /// The server's log and every actor's attempts since the last call.
    #[wasm_bindgen(js_name = takeReport)]
    pub fn take_report(&mut self) -> Result<ts::SessionReport> {
        let report = std::mem::take(&mut self.report);
        self.write(&report)
    }

    /// The player's actor on the server.
    #[wasm_bindgen(getter)]
    pub fn player(&self) -> Result<ts::MaybeActorId> {
        json::write(&self.world.actor_of(PLAYER))
    }

    /// The server's walls.
    pub fn walls(&self) -> Result<ts::Walls> {
        space::walls(self.stage.arena())
    }

    /// Carries out a command on the server, as the game's own code there would.
    pub fn run(&mut self, command: &ts::Command) -> Result<ts::Outcome> {
        let command = self.world.rules().by_name(|| command::read(command))?;
        let outcome = self.world.run(command, self.stage.arena());
        world::answer(self.world.rules(), outcome)
    }

    /// A copy of the server's world, to inspect or to go back to.
    pub fn server(&self) -> World {
        World { world: self.world.clone(), arena: self.stage.arena().clone() }
    }

    /// Puts the server back to a copy, under the session's present rules. The client joins again.
    ///
    /// All that waits to be taken is dropped, and every input is let go.
    pub fn restore(&mut self, past: &World) -> Result<()> {
        let (mut past, rules) = (past.clone(), self.world.rules().clone());
        if past.world.rules().hash() != rules.hash() {
            past.swap_rules(&rules)?;
        }
        self.take_over(past);
        Ok(())
    }

    /// Swaps the rules under the fight. It drops and lets go as `restore` does, and answers as
    /// `World.reload` does.
    pub fn reload(&mut self, rules: &Rules) -> Result<ts::Dropped> {
        let mut present = self.server();
        let missing = present.swap_rules(&rules.inner)?;
        self.take_over(present);
        json::write(&missing)
    }
}

impl Session {
    fn serve(&mut self, elapsed: Duration) -> Result<()> {
        let tick = Duration::from_secs(1) / u32::from(self.world.rules().tick_rate());
        self.waited += elapsed;
        while let Some(left) = self.waited.checked_sub(tick) {
            self.waited = left;
            self.director.steer(&self.world, self.stage.arena_mut()).map_err(json::error)?;
            self.server.step(&mut self.world, &mut self.stage);
            self.server.take_visits();
            self.report.add(&mut self.world, self.server.events(), &mut self.director);
        }
        Ok(())
    }

    fn listen(&mut self) {
        for notice in self.client.take_notices() {
            let (world, arena) = (self.client.world(), self.client.stage().arena());
            match notice {
                Notice::Event(event) => {
                    self.feedback.hear(&event, world, arena);
                    self.events.push(event);
                }
                Notice::Request(request) => {
                    self.feedback.hear_request(&request, world);
                    self.requests.push(request);
                }
                Notice::Press { key, ability, fate, .. } => {
                    self.presses.push(PressNews { key, ability, fate: fate.into() });
                }
                _ => {}
            }
        }
    }

    fn take_over(&mut self, World { world, arena }: World) {
        (self.world, self.stage) = (world, ArenaStage::new(arena));
        self.world.start_tracing();
        let rules = self.world.rules();
        self.client.reload(rules, ArenaStage::new(Arena::new(rules)));
        // All of this holds ids of the old rules.
        self.client.take_notices();
        (self.events, self.requests, self.presses, self.report) = Default::default();
        self.feedback = Feedback::new(Credit::Player(PLAYER), Feel::default());
    }

    fn write<T: JsCast>(&self, value: &impl Serialize) -> Result<T> {
        self.world.rules().by_name(|| json::write(value))
    }
}
