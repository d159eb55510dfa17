//! What holds of any fight, tried on random ones from a fixed seed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use scathe_arena::{Arena, EXTENT, WallId};
use scathe_core::*;

use crate::yard::*;

#[derive(Clone, Debug)]
enum Deed {
    Add(&'static str, Vec3),
    Despawn(Index),
    Walk(Index, Vec3),
    Aim(Index, Vec3),
    Teleport(Index, Vec3),
    Cast(Index, Index, Index),
    AddWall(Vec3, Vec3),
    MoveWall(Index, Vec3),
    RemoveWall(Index),
    Wait(u32),
}

#[derive(Clone)]
struct Fight {
    yard: Yard,
    actors: Vec<ActorId>,
    walls: Vec<WallId>,
}

impl Fight {
    /// It starts with a crowd, so that searches go through the index and not round it.
    fn after(deeds: &[Deed]) -> Self {
        let mut yard = Yard::new();
        let place = |n: i32| v(n % 8 * 5 - 20, 0, n / 8 * 5 - 20);
        let actors = (0..64).map(|n| yard.add("fencer", place(n))).collect();
        let mut fight = Self { walls: vec![yard.wall_at(2.0)], yard, actors };
        deeds.iter().for_each(|deed| fight.enact(deed));
        fight
    }

    /// Many deeds are refused, which is as good a trial as their being done.
    fn enact(&mut self, deed: &Deed) {
        let Self { yard: Yard { world, arena }, actors, walls } = self;
        let who = |index: &Index| *index.get(actors);
        match deed {
            Deed::Add(archetype, at) => {
                let actor = world.spawn(RULES.id(archetype).unwrap(), arena).unwrap();
                let _ = arena.add_body(world, actor, *at, *at);
                actors.push(actor);
            }
            Deed::Despawn(actor) => drop(world.despawn(who(actor), arena)),
            Deed::Walk(actor, velocity) => drop(arena.walk(who(actor), *velocity)),
            Deed::Aim(actor, direction) => drop(arena.aim(who(actor), *direction)),
            Deed::Teleport(actor, at) => drop(arena.teleport(who(actor), *at)),
            Deed::Cast(actor, ability, target) => {
                let abilities: Vec<_> = RULES.declared().map(|(id, _)| id).collect();
                let cast = Activation::new(who(actor), *ability.get(&abilities));
                let _ = world.activate(cast.at(who(target)).rewound(3), arena);
            }
            Deed::AddWall(at, size) => walls.extend(arena.add_wall(*at, *at + *size)),
            Deed::MoveWall(wall, velocity) => arena.move_wall(*wall.get(walls), *velocity),
            Deed::RemoveWall(wall) => arena.remove_wall(*wall.get(walls)),
            Deed::Wait(ticks) => (0..*ticks).for_each(|_| arena.step(world)),
        }
        arena.serve(world);
    }

    fn bodies(&self) -> impl Iterator<Item = ActorId> {
        let all = self.yard.world.actors().map(|actor| actor.id());
        all.filter(|&actor| self.yard.arena.radius(actor).is_some())
    }
}

fn point() -> BoxedStrategy<Vec3> {
    let height = prop_oneof![3 => Just(0.0), 1 => 0.0..4.0_f32];
    (-25.0..25.0_f32, height, -25.0..25.0_f32).prop_map(|(x, y, z)| v(x, y, z)).boxed()
}

fn size() -> BoxedStrategy<Vec3> {
    let side = || prop_oneof![4 => 0.02..4.0_f32, 1 => 4.0..80.0_f32];
    (side(), 0.1..5.0_f32, side()).prop_map(|(x, y, z)| v(x, y, z)).boxed()
}

fn wild_number() -> BoxedStrategy<f32> {
    let odd = vec![0.0, -0.0, 1e-30, 999.0, EXTENT, -EXTENT, 1e9, 3e38, f32::INFINITY, f32::NAN];
    prop_oneof![3 => -20.0..20.0_f32, 2 => select(odd), 1 => proptest::num::f32::ANY].boxed()
}

fn wild() -> BoxedStrategy<Vec3> {
    [wild_number(), wild_number(), wild_number()].prop_map(Vec3::from).boxed()
}

fn deeds(
    vector: BoxedStrategy<Vec3>,
    size: BoxedStrategy<Vec3>,
) -> impl Strategy<Value = Vec<Deed>> {
    let (index, vector) = (any::<Index>, || vector.clone());
    let archetype = select(vec!["yard:plain", "yard:ogre", "yard:wisp"]);
    let deed = prop_oneof![
        2 => (archetype, vector()).prop_map(|(archetype, at)| Deed::Add(archetype, at)),
        1 => index().prop_map(Deed::Despawn),
        4 => (index(), vector()).prop_map(|(a, b)| Deed::Walk(a, b)),
        1 => (index(), vector()).prop_map(|(a, b)| Deed::Aim(a, b)),
        1 => (index(), vector()).prop_map(|(a, b)| Deed::Teleport(a, b)),
        8 => (index(), index(), index()).prop_map(|(a, b, c)| Deed::Cast(a, b, c)),
        2 => (vector(), size).prop_map(|(a, b)| Deed::AddWall(a, b)),
        1 => (index(), vector()).prop_map(|(a, b)| Deed::MoveWall(a, b)),
        1 => index().prop_map(Deed::RemoveWall),
        3 => (1..6_u32).prop_map(Deed::Wait),
    ];
    vec(deed, 10..70)
}

fn figure(length: BoxedStrategy<f32>) -> impl Strategy<Value = Figure> {
    (0..5, length.clone(), length).prop_map(|(kind, a, b)| match kind {
        0 => Figure::Circle { radius: a },
        1 => Figure::Rect { width: a, length: b },
        2 => Figure::Box { half: v(a, b, b) },
        3 => Figure::Cone { radius: a, angle_deg: b * 40.0 },
        _ => Figure::Sphere { radius: a },
    })
}

fn ray() -> impl Strategy<Value = Ray> {
    (point(), point(), 0.0..40.0_f32, prop_oneof![Just(0.0), 0.0..2.0_f32])
        .prop_map(|(from, to, length, radius)| Ray::new(from + Vec3::UP, to - from, length, radius))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_overlap_finds_what_a_scan_of_all_bodies_finds(
        deeds in deeds(point(), size()),
        searches in vec((figure((0.1..9.0_f32).boxed()), point(), point(), 0..12_u32), 40),
    ) {
        let fight = Fight::after(&deeds);
        let arena = &fight.yard.arena;
        for (figure, origin, facing, rewind) in searches {
            let area = Area::new(figure, origin, facing);
            let is_inside = |&actor: &ActorId| {
                let radius = arena.radius(actor).unwrap();
                let height = if radius == 1.0 { 4.0 } else { 1.8 };
                area.touches(arena.pose(actor, rewind).unwrap().position, radius, height)
            };
            let found: Vec<_> = fight.yard.overlap(&area, rewind).iter().map(|it| it.actor).collect();
            prop_assert_eq!(found, fight.bodies().filter(is_inside).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_trace_finds_what_it_finds_of_each_body_alone(
        deeds in deeds(point(), size()),
        rays in vec(ray(), 30),
        rewind in 0..12_u32,
    ) {
        let fight = Fight::after(&deeds);
        let alone = |actor| {
            let (mut arena, pose) = (Arena::new(&RULES), fight.yard.arena.pose(actor, rewind).unwrap());
            arena.add_body(&fight.yard.world, actor, pose.position, pose.aim).unwrap();
            arena
        };
        let arenas: Vec<_> = fight.bodies().map(alone).collect();
        for ray in rays {
            let (found, wall) = fight.yard.trace(ray, rewind);
            // A ray this long has more cells under it than there are bodies, and so scans them all.
            let (endless, mut each) = (Ray::new(ray.origin, ray.direction, 1e4, ray.radius), Vec::new());
            arenas.iter().for_each(|arena| _ = arena.trace(&endless, 0, &mut each));
            each.retain(|contact| contact.distance <= wall.unwrap_or(ray.length));
            let who = |all: &[Contact]| all.iter().map(|it| (it.actor, it.region)).collect::<Vec<_>>();
            prop_assert_eq!(who(&found), who(&each));
        }
    }

    #[test]
    fn a_trace_stops_at_the_nearest_of_all_walls(
        walls in vec((point(), size()), 40..80),
        rays in vec(ray(), 30),
    ) {
        let built = |walls: &[(Vec3, Vec3)]| {
            let mut arena = Arena::new(&RULES);
            walls.iter().for_each(|&(at, size)| _ = arena.add_wall(at, at + size * 0.6).unwrap());
            arena
        };
        let (all, each): (_, Vec<_>) = (built(&walls), walls.chunks(1).map(built).collect());
        for ray in rays {
            let stop = |arena: &Arena| arena.trace(&ray, 0, &mut Vec::new());
            prop_assert_eq!(stop(&all), each.iter().filter_map(stop).reduce(math::min));
        }
    }

    #[test]
    fn a_ray_meets_a_capsule_where_it_first_comes_within_reach_of_its_axis(
        rays in vec((point(), point(), 0.0..0.5_f32), 50),
    ) {
        let mut yard = Yard::new();
        yard.add("wisp", v(0, 9, 0));
        for (from, to, radius) in rays {
            let (from, to) = (v(from.x / 9.0, from.y + 8.0, from.z / 9.0), v(to.x / 50.0, to.y + 8.5, to.z / 50.0));
            let ray = Ray::new(from, to - from, 8.0, radius);
            let gap = |along: f32| {
                let at = ray.at(along);
                at.distance(v(0, math::clamp(at.y, 9.3, 10.5), 0)) - 0.3 - radius
            };
            let met = yard.trace(ray, 0).0.first().map(|contact| contact.distance);
            let before = (0..800).map(|n| n as f32 / 100.0).take_while(|&it| it < met.unwrap_or(8.0));
            prop_assert!(before.map(gap).all(|gap| gap > -1e-3));
            prop_assert!(met.is_none_or(|met| gap(met) < 1e-3));
        }
    }

    #[test]
    fn no_body_gets_into_a_wall_that_stands_still(
        corners in vec((-6..6, 0..3, -6..6, 1..4, 1..4), 5..25),
        moves in vec((point(), any::<bool>(), any::<bool>(), 1..12_u32), 30),
    ) {
        // Whole numbers, so that walls often share faces, edges and corners.
        let walls: Vec<_> = corners.iter().map(|&(x, y, z, a, b)| (v(x, y, z), v(x + a, y + 1, z + b))).collect();
        let mut yard = Yard::new();
        let actor = yard.add("plain", v(0, 4, 0));
        walls.iter().for_each(|&(min, max)| _ = yard.arena.add_wall(min, max).unwrap());
        for (goal, is_diagonal, leaps, ticks) in moves {
            let way = goal * 0.2 - yard.pose(actor).position;
            let way = if is_diagonal { v(way.x.signum(), 0, way.z.signum()) } else { way };
            yard.arena.walk(actor, way * 4.0).unwrap();
            if leaps {
                yard.cast(actor, "toss", actor);
            }
            for _ in 0..ticks {
                yard.wait(1);
                let at = yard.pose(actor).position;
                let is_in = |&(min, max): &(Vec3, Vec3)| {
                    let depths = [at - min + v(0.3, 1.8, 0.3), max - at + v(0.3, 0, 0.3)];
                    depths.into_iter().flat_map(<[f32; 3]>::from).all(|depth| depth > 0.005)
                };
                prop_assert!(!walls.iter().any(is_in), "{at:?}");
            }
        }
    }

    #[test]
    fn saving_and_loading_at_any_tick_equals_never_stopping(
        before in deeds(point(), size()),
        after in deeds(point(), size()),
    ) {
        let mut fight = Fight::after(&before);
        fight.yard.hits();
        let mut loaded = Fight { yard: fight.yard.reloaded(&RULES), ..fight.clone() };
        for deed in &after {
            fight.enact(deed);
            loaded.enact(deed);
            prop_assert_eq!(fight.yard.hits(), loaded.yard.hits());
        }
        prop_assert_eq!(fight.yard.arena.hash(), loaded.yard.arena.hash());
        prop_assert_eq!(fight.yard.world.hash(), loaded.yard.world.hash());
    }

    #[test]
    fn no_input_panics_or_puts_a_body_outside_the_arena(
        deeds in deeds(wild(), wild()),
        searches in vec((figure(wild_number()), wild(), wild(), wild(), any::<u32>()), 30),
    ) {
        let fight = Fight::after(&deeds);
        let Fight { yard, actors, .. } = &fight;
        for (figure, a, b, Vec3 { x: length, y: radius, .. }, rewind) in searches {
            yard.overlap(&Area::new(figure, a, b), rewind % 40);
            yard.trace(Ray::new(a, b, length, radius), rewind);
            yard.arena.line_of_sight(a, b);
            prop_assert!((0.0..=1.0).contains(&yard.arena.exposure(a, actors[0])));
        }
        for actor in fight.bodies() {
            let at = yard.pose(actor).position;
            prop_assert!(at.y >= 0.0 && <[f32; 3]>::from(at).iter().all(|it| it.abs() <= EXTENT));
            prop_assert!(yard.arena.velocity(actor).unwrap().is_sane());
        }
        prop_assert_eq!(yard.reloaded(&RULES).arena.hash(), yard.arena.hash());
    }
}
