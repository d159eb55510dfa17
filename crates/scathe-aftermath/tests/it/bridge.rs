//! The example village beside a world on the arena.

use scathe_aftermath::*;
use scathe_arena::Arena;
use scathe_core::{ActorId, Hit, ItemUse, Rules, Vec3, World};

use crate::town::{HOUR, load, village_pack};

/// Where the game puts any trap.
const TRAP: Vec3 = Vec3::new(0.0, 0.0, 10.0);

struct Game {
    rules: Rules,
    world: World,
    arena: Arena,
    town: Aftermath,
    green: PlaceId,
}

#[derive(Clone, Copy)]
struct Both {
    person: PersonId,
    actor: ActorId,
}

impl Game {
    fn new() -> Self {
        Self::under(load([village_pack()]).unwrap())
    }

    /// With some of the bridge's settings changed.
    fn tuned(bridge: &str) -> Self {
        let patch = format!(r#"(id: "village:settings", bridge: ({bridge}))"#);
        Self::under(load([village_pack().with("data/aftermath/test.update.ron", patch)]).unwrap())
    }

    fn under(rules: Rules) -> Self {
        let mut town = Aftermath::new(&rules, 1);
        let green = town.add_place(NewPlace::new("the green")).unwrap();
        Self { world: World::new(&rules, 1), arena: Arena::new(&rules), town, green, rules }
    }

    fn enter(&mut self, new: NewPerson, archetype: &str, z: f32) -> Both {
        let person = self.town.add_person(new.living_at(self.green)).unwrap();
        let actor = self.world.spawn(self.rules.id(archetype).unwrap(), &self.arena).unwrap();
        self.arena.add_body(&self.world, actor, Vec3::new(0.0, 0.0, z), Vec3::FORWARD).unwrap();
        self.town.run(Command::Embody { who: person, actor: Some(actor) }).unwrap();
        Both { person, actor }
    }

    fn player(&mut self) -> Both {
        self.enter(NewPerson::new("You").as_player(), "village:stranger", 0.0)
    }

    fn meek(&mut self, name: &str, z: f32) -> Both {
        self.enter(NewPerson::new(name).with_dial(Dial::Violence, 0.0), "village:villager", z)
    }

    fn tick(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let mut events = Vec::new();
            self.arena.step(&mut self.world);
            self.world.take_events(&mut events);
            self.town.sync(&mut self.world, &events, &self.arena, |_, _| Some(TRAP)).unwrap();
        }
    }

    fn hit(&mut self, by: Both, victim: Both, amount: f32) {
        let hit =
            Hit::new(victim.actor, self.rules.id("village:blow").unwrap(), amount).by(by.actor);
        self.world.hit(hit, &self.arena).unwrap();
        self.tick(1);
    }

    fn harms(&mut self) -> Vec<Harm> {
        let mut events = Vec::new();
        self.town.take_events(&mut events);
        let harm =
            |event: Event| if let EventKind::Harmed(harm) = event.kind { Some(harm) } else { None };
        events.into_iter().filter_map(harm).collect()
    }

    fn speed(&self, of: Both) -> f32 {
        self.world.actor(of.actor).unwrap().stat(self.rules.id("village:speed").unwrap()).unwrap()
    }

    fn is_alive(&self, who: Both) -> [bool; 2] {
        [
            self.town.person(who.person).unwrap().is_alive(),
            self.world.actor(who.actor).unwrap().is_alive(),
        ]
    }

    fn zones(&self) -> usize {
        self.world.actors().filter(|actor| actor.as_zone().is_some()).count()
    }

    fn set_near(&mut self, is_near: bool) {
        self.town
            .run(Command::SetNear(is_near.then_some(self.green).into_iter().collect()))
            .unwrap();
        self.tick(1);
    }

    /// Somebody with no actor sets a snare on the green.
    fn snare(&mut self) -> PersonId {
        let setter = self.town.add_person(NewPerson::new("Setter").living_at(self.green)).unwrap();
        self.town
            .run(Doing::new(setter, Deed::Set(self.rules.id("village:snare").unwrap())).seen_by([]))
            .unwrap();
        setter
    }
}

#[test]
fn a_landed_hit_is_a_harm_that_only_those_in_sight_witness() {
    let mut game = Game::new();
    let (you, victim) = (game.player(), game.meek("Victim", 1.0));
    let others =
        [("Near", 4.0), ("Behind a wall", -5.0), ("Far", 30.0)].map(|(name, z)| game.meek(name, z));
    game.arena.add_wall(Vec3::new(-9.0, 0.0, -3.0), Vec3::new(9.0, 3.0, -2.0)).unwrap();
    game.hit(you, victim, 20.0);

    let [harm] = &game.harms()[..] else { panic!("there should be one harm") };
    assert_eq!(
        (harm.by, harm.victim, harm.severity, harm.via),
        (Some(you.person), victim.person, 0.2, Via::Blow)
    );
    assert_eq!(harm.course, game.rules.id("village:bruises").ok());
    assert_eq!(others.map(|it| game.town.person(it.person).unwrap().beliefs().count()), [1, 0, 0]);
}

#[test]
fn severity_is_a_share_of_the_whole_that_the_settings_name() {
    let mut game = Game::tuned("whole: 50");
    let (you, victim) = (game.player(), game.meek("Victim", 1.0));
    game.hit(you, victim, 20.0);
    assert_eq!(game.harms()[0].severity, 0.4);
}

#[test]
fn a_hit_is_seen_from_as_far_off_as_the_settings_say() {
    for (sight, beliefs) in [("sight: 28", 0), ("sight: 32", 1)] {
        let mut game = Game::tuned(sight);
        let (you, victim, far) = (game.player(), game.meek("Victim", 1.0), game.meek("Far", 30.0));
        game.hit(you, victim, 20.0);
        assert_eq!(game.town.person(far.person).unwrap().beliefs().count(), beliefs, "{sight}");
    }
}

#[test]
fn a_hit_from_somebody_whom_nobody_can_see_is_left_to_suspicion() {
    let mut game = Game::new();
    let (you, victim) = (game.player(), game.meek("Victim", 50.0));
    game.hit(you, victim, 20.0);
    assert_eq!(game.harms()[0].via, Via::Stealth);
    assert!(
        game.town
            .person(victim.person)
            .unwrap()
            .beliefs()
            .all(|it| it.evidence == [Evidence::AboutWhenDone])
    );
}

#[test]
fn a_wound_slows_an_actor_for_as_long_as_its_phase_lasts_or_until_the_two_part() {
    let mut game = Game::new();
    let (you, other) = (game.player(), game.meek("Other", 5.0));
    let course = game.rules.id("village:torn_ankle").unwrap();
    for (who, severity) in [(you, 0.35), (other, 0.7)] {
        game.town.run(Doing::new(who.person, Deed::afflict(course, severity))).unwrap();
    }
    game.tick(3);
    assert_eq!([you, other].map(|it| (game.speed(it) * 100.0).round()), [240.0, 80.0]);
    game.town.run(Command::Embody { who: other.person, actor: None }).unwrap();
    game.town.advance(48 * HOUR).unwrap();
    game.tick(1);
    assert_eq!([you, other].map(|it| game.speed(it)), [4.0, 4.0]);
}

#[test]
fn a_character_fights_back_in_frames_with_what_they_hold_or_their_fists_and_then_stands_down() {
    for (cudgels, severity) in [(0, 0.1), (1, 0.22)] {
        let mut game = Game::new();
        let cudgel = game.rules.id("village:cudgel").unwrap();
        let bold =
            NewPerson::new("Bold").with_dial(Dial::Violence, 100.0).carrying(cudgel, cudgels);
        let (you, bold) = (game.player(), game.enter(bold, "village:villager", 1.0));
        game.tick(40);
        assert_eq!(game.harms(), []);

        game.hit(you, bold, 5.0);
        game.tick(20);
        let back = &game.harms()[1];
        assert_eq!(
            (back.by, back.intent, back.severity),
            (Some(bold.person), Intent::Defence, severity)
        );
        assert_eq!(back.item, (cudgels > 0).then_some(cudgel));

        game.town.advance(HOUR).unwrap();
        game.tick(60);
        assert_eq!(
            (game.harms().len(), game.world.actor(bold.actor).unwrap().equipment().count()),
            (0, 0)
        );
    }
}

#[test]
fn an_actor_that_the_world_kills_gets_up_again_unless_lethality_lets_it_die() {
    for (lethality, survives) in [(0.0, true), (2.0, false)] {
        let mut game = Game::new();
        let (you, victim) = (game.player(), game.meek("Victim", 1.0));
        game.town
            .run(Command::SetDial { of: None, dial: Dial::Lethality, value: lethality })
            .unwrap();
        game.hit(you, victim, 500.0);
        game.tick(5);
        assert_eq!(game.is_alive(victim), [survives, false]);
        game.town.advance(HOUR).unwrap();
        game.tick(5);
        assert_eq!(game.is_alive(victim), [survives; 2]);
    }
}

#[test]
fn the_down_lie_still_and_the_dead_die_in_the_world_too() {
    let mut game = Game::new();
    let victim = game.meek("Victim", 1.0);
    game.town
        .harm(Act::new(victim.person, 0.9).of_kind(game.rules.id("core:damage.impact").unwrap()))
        .unwrap();
    game.tick(1);
    assert_eq!(game.speed(victim), 0.0);
    game.town.run(Command::Kill { who: victim.person }).unwrap();
    game.tick(1);
    assert_eq!(game.is_alive(victim), [false; 2]);
}

#[test]
fn a_trap_is_a_zone_only_while_it_is_near_and_catches_nobody_twice() {
    let mut game = Game::new();
    let (you, setter) = (game.player(), game.snare());
    for is_near in [true, false, true] {
        game.set_near(is_near);
        assert_eq!(game.zones(), usize::from(is_near));
    }
    let linger = |game: &mut Game| {
        (0..50).for_each(|_| {
            _ = game.town.run(Command::Move { who: you.person, to: Some(game.green) })
        });
    };
    linger(&mut game);
    assert_eq!(game.harms(), []);

    game.arena.teleport(you.actor, TRAP).unwrap();
    game.tick(5);
    game.set_near(false);
    linger(&mut game);
    let [harm] = &game.harms()[..] else { panic!("there should be one harm") };
    assert_eq!(
        (harm.by, harm.via, harm.course),
        (Some(setter), Via::Trap, game.rules.id("village:torn_ankle").ok())
    );
    assert!(game.zones() == 0 && game.speed(you) < 4.0);
}

#[test]
fn a_trap_that_a_player_sets_in_the_world_stays_set_after_they_leave() {
    let mut game = Game::new();
    let (you, victim) = (game.player(), game.meek("Victim", 50.0));
    game.set_near(true);
    let item = game.rules.id("village:snare").unwrap();
    game.world
        .run(
            scathe_core::Command::UseItem { actor: you.actor, item, on: ItemUse::Set(TRAP) },
            &game.arena,
        )
        .unwrap();
    game.tick(3);
    assert_eq!((game.zones(), game.town.hazards().count()), (1, 1));
    game.set_near(false);
    (0..50).for_each(|_| {
        _ = game.town.run(Command::Move { who: victim.person, to: Some(game.green) })
    });
    assert_eq!(
        (game.zones(), game.harms().iter().map(|it| it.by).collect::<Vec<_>>()),
        (0, vec![Some(you.person)])
    );
}

#[test]
fn a_dose_that_is_given_in_the_world_runs_its_course_unseen() {
    let mut game = Game::new();
    let (you, victim) = (game.player(), game.meek("Victim", 1.0));
    let (item, on) = (game.rules.id("village:nightshade").unwrap(), ItemUse::Dose(victim.actor));
    game.world
        .run(scathe_core::Command::UseItem { actor: you.actor, item, on }, &game.arena)
        .unwrap();
    game.tick(1);
    assert!(game.town.person(victim.person).unwrap().afflictions().next().unwrap().is_quiet);
}

#[test]
fn saving_both_midway_leaves_nothing_stale_or_doubled() {
    let play = |stops: bool| {
        let mut game = Game::new();
        let (you, _) = (game.player(), game.snare());
        let course = game.rules.id("village:torn_ankle").unwrap();
        game.town.run(Doing::new(you.person, Deed::afflict(course, 0.3))).unwrap();
        game.set_near(true);
        game.tick(2);
        if stops {
            game.world = World::load(&game.rules, &game.world.save()).unwrap();
            game.town = Aftermath::load(&game.rules, &game.town.save()).unwrap();
        }
        game.arena.teleport(you.actor, TRAP).unwrap();
        game.tick(5);
        (game.world.hash(), game.town.hash(), game.town.totals().get("traps_sprung"))
    };
    assert!(play(true) == play(false) && play(true).2 == Some(1));
}

#[test]
fn with_nobody_embodied_it_changes_neither_and_other_rules_are_refused() {
    let mut game = Game::new();
    let (you, victim) = (game.player(), game.meek("Victim", 1.0));
    let mut idle = Aftermath::new(&game.rules, 1);
    let hit = Hit::new(victim.actor, game.rules.id("village:blow").unwrap(), 9.0).by(you.actor);
    game.world.hit(hit, &()).unwrap();
    let (mut events, before) = (Vec::new(), (game.world.hash(), idle.hash()));
    game.world.take_events(&mut events);
    idle.sync(&mut game.world, &events, &(), |_, _| None).unwrap();
    assert_eq!((game.world.hash(), idle.hash()), before);
    let mut other = World::new(&load([]).unwrap(), 1);
    assert_eq!(idle.sync(&mut other, &[], &(), |_, _| None), Err(Refusal::ForeignId));
}

#[test]
fn what_a_wound_or_a_dose_does_to_an_actor_is_no_new_harm() {
    let pangs = r#"(id: "village:pangs", duration: Infinite, period: (every: "1s", on_apply: false),
        damage: (damage_type: "village:wire", base: 2))"#;
    let gash =
        r#"(id: "village:gash", phases: [(name: "open", lasts: 60, effect: "village:pangs")])"#;
    let bane = r#"(id: "village:bane",
        means: (use: Dose(["village:pangs"]), severity: 0.3, course: "village:nightshade"))"#;
    let pack = village_pack()
        .with("data/effects/test.ron", pangs)
        .with("data/courses/test.ron", gash)
        .with("data/items/test.ron", bane);
    let mut game = Game::under(load([pack]).unwrap());
    let (you, victim) = (game.player(), game.meek("Victim", 1.0));
    let gash = Deed::afflict(game.rules.id("village:gash").unwrap(), 0.3);
    game.town.run(Doing::new(you.person, gash)).unwrap();
    let (item, on) = (game.rules.id("village:bane").unwrap(), ItemUse::Dose(victim.actor));
    game.world
        .run(scathe_core::Command::UseItem { actor: you.actor, item, on }, &game.arena)
        .unwrap();
    game.tick(50);
    assert_eq!(game.harms().iter().map(|it| it.via).collect::<Vec<_>>(), [Via::Dose]);
    assert_eq!(game.town.person(victim.person).unwrap().beliefs().count(), 0);
}

#[test]
fn the_last_pang_of_a_wound_that_has_healed_is_no_new_harm() {
    let pangs = r#"(id: "village:pangs", duration: Infinite, period: (every: 1, on_apply: false),
        damage: (damage_type: "village:wire", base: 2))"#;
    let gash =
        r#"(id: "village:gash", phases: [(name: "open", lasts: 60, effect: "village:pangs")])"#;
    let pack =
        village_pack().with("data/effects/test.ron", pangs).with("data/courses/test.ron", gash);
    let mut game = Game::under(load([pack]).unwrap());
    let you = game.player();
    let gash = Deed::afflict(game.rules.id("village:gash").unwrap(), 0.5);
    game.town.run(Doing::new(you.person, gash)).unwrap();
    game.tick(3);
    game.town.advance(HOUR).unwrap();
    game.tick(3);
    assert_eq!(game.harms(), []);
}
