//! What a player is shown of hits.

use std::time::Duration;

use scathe_core::*;
use scathe_net::{Feedback, Feel, HitKind};

struct Hud {
    world: World,
    feedback: Feedback,
    own: ActorId,
    foes: [ActorId; 2],
}

impl Hud {
    fn new() -> Self {
        let pack = Pack::new("t")
            .with("pack.ron", r#"(id: "t", version: "0.1.0", format: 1)"#)
            .with("data/elements/a.ron", r#"(id: "t:fire")"#)
            .with("data/damage_types/a.ron", r#"[(id: "t:shot"), (id: "t:flame", element: "t:fire")]"#)
            .with("data/pipelines/a.update.ron", r#"(id: "core:default", stages: [Gate, Gather, Hooks(PreApply), Apply, HitStop(victim: 4, attacker: 2)])"#)
            .with("data/effects/a.ron", r#"[
                (id: "t:haste", duration: For(40), ui: ()),
                (id: "t:guard", duration: Infinite, damage_hooks: [(stage: PreApply, side: Victim, action: Cancel)]),
            ]"#)
            .with("data/archetypes/a.ron", r#"(id: "t:body")"#);
        let mut world = World::new(&Rules::from_packs([pack]).unwrap(), 1);
        let body = Spawn::new(world.rules().id("t:body").unwrap());
        let own = world.spawn_with(body.clone().played_by(PlayerId(1)), &()).unwrap();
        let foes = [(); 2].map(|()| world.spawn_with(body.clone(), &()).unwrap());
        Self {
            world,
            feedback: Feedback::new(Credit::Player(PlayerId(1)), Feel::default()),
            own,
            foes,
        }
    }

    fn shot(&self, foe: usize, amount: f32) -> Hit {
        Hit::new(self.foes[foe], self.world.rules().id("t:shot").unwrap(), amount).by(self.own)
    }

    fn run(&mut self, command: impl Into<Command>) {
        let (mut events, mut requests) = (Vec::new(), Vec::new());
        self.world.run(command, &()).unwrap();
        self.world.take_events(&mut events);
        self.world.take_requests(&mut requests);
        events.iter().for_each(|event| self.feedback.hear(event, &self.world, &Row));
        requests.iter().for_each(|request| self.feedback.hear_request(request, &self.world));
    }

    fn wait(&mut self, milliseconds: u64) {
        self.feedback.advance(Duration::from_millis(milliseconds));
    }

    fn marker(&self) -> Option<HitKind> {
        self.feedback.marker().map(|marker| marker.kind)
    }

    fn texts(&self) -> Vec<String> {
        self.feedback.numbers().iter().map(|it| it.text().unwrap_or("blocked".into())).collect()
    }
}

/// Bodies stand a metre apart.
struct Row;

impl Host for Row {
    fn pose(&self, actor: ActorId, _: u32) -> Option<Pose> {
        Some(Pose::new([actor.index() as f32, 0.0, 0.0], Vec3::FORWARD))
    }
}

#[test]
fn hits_within_sixty_milliseconds_are_one_marker_and_one_number_for_each_target() {
    let mut hud = Hud::new();
    let (rules, point) = (hud.world.rules().clone(), Vec3::new(1.0, 1.7, 0.0));
    hud.run(hud.shot(0, 2.0).at(point));
    hud.wait(50);
    let flame = Hit::new(hud.foes[0], rules.id("t:flame").unwrap(), 3.25).by(hud.own);
    hud.run(flame.on(rules.id("core:region.head").unwrap()));
    hud.run(hud.shot(1, 12.6));
    let (marker, numbers) = (hud.feedback.marker().unwrap(), hud.feedback.numbers());
    assert_eq!(
        (marker.kind, marker.head, hud.texts()),
        (HitKind::Critical, true, vec!["5.3".into(), "13".into()])
    );
    assert_eq!((numbers[0].element, numbers[0].point), (rules.id("t:fire").ok(), Some(point)));
    assert_eq!(numbers[1].point, Some(Vec3::new(2.0, 1.4, 0.0)));

    hud.wait(20);
    hud.run(hud.shot(0, 1.0));
    assert_eq!((hud.marker(), hud.texts().len()), (Some(HitKind::Hit), 3));
}

#[test]
fn a_marker_lasts_longer_for_a_kill() {
    for (amount, kind, lasts) in [(1.0, HitKind::Hit, 220), (100.0, HitKind::Kill, 450)] {
        let mut hud = Hud::new();
        hud.run(hud.shot(0, amount));
        hud.wait(lasts - 1);
        assert_eq!(hud.marker(), Some(kind));
        hud.wait(2);
        assert_eq!(hud.marker(), None);
    }
}

#[test]
fn numbers_take_four_lanes_rise_and_fade_in_their_second_half() {
    let mut hud = Hud::new();
    for _ in 0..5 {
        hud.run(hud.shot(0, 1.0));
        hud.wait(135);
    }
    let shown =
        |it: &scathe_net::DamageNumber| (it.lane, it.rise.round(), (it.opacity * 10.0).round());
    let expected =
        [(0, 27.0, 5.0), (1, 22.0, 8.0), (2, 16.0, 10.0), (3, 11.0, 10.0), (0, 5.0, 10.0)];
    assert_eq!(hud.feedback.numbers().iter().map(shown).collect::<Vec<_>>(), expected);
    hud.wait(226);
    assert_eq!(hud.texts().len(), 4);
}

#[test]
fn a_cancelled_hit_is_marked_as_blocked_and_the_marker_stays_with_numbers_off() {
    let mut hud = Hud::new();
    hud.run(Application::new(hud.foes[0], hud.world.rules().id("t:guard").unwrap()));
    hud.run(hud.shot(0, 9.0));
    assert_eq!((hud.texts(), hud.feedback.flash(hud.foes[0])), (vec!["blocked".into()], 0.0));
    hud.feedback.feel_mut().numbers = false;
    assert_eq!((hud.marker(), hud.texts().len()), (Some(HitKind::Blocked), 0));
}

#[test]
fn anothers_hit_only_flashes_and_holds_and_the_one_struck_is_held_longer() {
    let mut hud = Hud::new();
    let [victim, attacker] = hud.foes;
    hud.run(hud.shot(0, 9.0).by(attacker));
    assert_eq!((hud.marker(), hud.texts().len(), hud.feedback.shake()), (None, 0, [0.0; 2]));
    assert_eq!(
        (hud.feedback.flash(victim), hud.foes.map(|it| hud.feedback.is_held(it))),
        (1.0, [true; 2])
    );
    hud.wait(150);
    assert_eq!(
        (hud.feedback.flash(victim), hud.foes.map(|it| hud.feedback.is_held(it))),
        (0.0, [true, false])
    );
}

#[test]
fn damage_taken_says_where_from_and_shakes_by_its_size() {
    let shake = |amount| {
        let mut hud = Hud::new();
        hud.run(Hit::new(hud.own, hud.world.rules().id("t:shot").unwrap(), amount).by(hud.foes[1]));
        let (hurt, shake) = (hud.feedback.hurts()[0], hud.feedback.shake()[0]);
        assert_eq!(
            (hurt.from, hurt.share, hud.marker()),
            (Some(Vec3::new(2.0, 0.0, 0.0)), amount / 100.0, None)
        );
        hud.wait(601);
        assert_eq!((hud.feedback.hurts().len(), hud.feedback.shake()), (0, [0.0; 2]));
        shake
    };
    assert_eq!([shake(12.5), shake(50.0)], [0.25, 1.0]);
}

#[test]
fn a_timer_shows_the_share_that_is_left_to_those_who_are_to_see_it() {
    let mut hud = Hud::new();
    let haste = hud.world.rules().id("t:haste").unwrap();
    [hud.own, hud.foes[0]].into_iter().for_each(|it| hud.run(Application::new(it, haste)));
    (0..10).for_each(|_| hud.world.step(&()));
    let timers = |actor| {
        hud.feedback
            .timers(&hud.world, actor)
            .map(|it| (it.effect, it.left, it.share))
            .collect::<Vec<_>>()
    };
    assert_eq!((timers(hud.own), timers(hud.foes[0])), (vec![(haste, Some(30), 0.75)], vec![]));
}
