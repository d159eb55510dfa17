use std::cell::Cell;

use scathe_core::{
    ActorId, Affinity, Area, Contact, Credit, FactId, Hit, Host, ItemStack, Placing, Rules, World,
};

use super::load;

/// A host that counts the facts that it is asked for, and finds one body everywhere.
#[derive(Default)]
struct Probe {
    facts_read: Cell<u32>,
    body: Option<ActorId>,
}

impl Host for Probe {
    fn fact(&self, _: ActorId, _: FactId) -> Option<f32> {
        self.facts_read.set(self.facts_read.get() + 1);
        Some(1.0)
    }

    fn overlap(&self, _: &Area, _: u32, found: &mut Vec<Contact>) {
        found.extend(self.body.map(|body| Contact::new(body, 0.0)));
    }
}

fn game() -> (Rules, World, [ActorId; 3]) {
    let items = r#"[
        (id: "p:rod", grants: (procs: [
            (on: HitDealt, cooldown: 9, when: "q.fact('target', 'p:wet')", actions: [Noise(1)]),
        ])),
        (id: "p:horn", grants: (procs: [
            (on: HitDealt, actions: [Request("p:spark"), Request("p:storm")]),
            (on: HitDealt, actions: [Request("p:spark")]),
        ])),
    ]"#;
    let archetypes = r#"[(id: "p:hunter", faction: "p:hunters"), (id: "p:boar")]"#;
    let trap = r#"(id: "p:trap", shape: Circle(1), hidden: true, bites: OnEnter(), hit: ())"#;
    let rules = load(&[
        ("data/items/a.ron", items),
        ("data/archetypes/a.ron", archetypes),
        ("data/zones/a.ron", trap),
        ("data/factions/a.ron", r#"(id: "p:hunters")"#),
        ("data/equipment_slots/a.ron", r#"(id: "p:hand")"#),
        ("data/damage_types/a.ron", r#"(id: "p:blow")"#),
        ("data/facts/a.ron", r#"(id: "p:wet")"#),
        ("data/requests/a.ron", r#"[(id: "p:spark"), (id: "p:storm", affinity: Global)]"#),
    ])
    .unwrap();
    let mut world = World::new(&rules, 0);
    let actors = ["p:hunter", "p:hunter", "p:boar"]
        .map(|key| world.spawn(rules.id(key).unwrap(), &()).unwrap());
    (rules, world, actors)
}

/// Has a hunter who holds `item` hit a boar some times.
fn strike(item: &str, times: usize, host: &Probe) -> World {
    let (rules, mut world, [hunter, _, boar]) = game();
    let item = ItemStack::new(rules.id(item).unwrap(), 1);
    world.equip(hunter, rules.id("p:hand").unwrap(), item, host).unwrap();
    for _ in 0..times {
        world.hit(Hit::new(boar, rules.id("p:blow").unwrap(), 1.0).by(hunter), host).unwrap();
    }
    world
}

#[test]
fn a_fact_is_not_fetched_for_a_proc_that_an_earlier_gate_stops() {
    let host = Probe::default();
    strike("p:rod", 5, &host);
    assert_eq!(host.facts_read.get(), 1);
}

#[test]
fn requests_arrive_batched_by_affinity() {
    use Affinity::{Global, Local};
    let mut requests = Vec::new();
    strike("p:horn", 2, &Probe::default()).take_requests(&mut requests);
    let affinities: Vec<_> = requests.iter().map(|request| request.affinity).collect();
    assert_eq!(affinities, [Local, Local, Global, Global, Global, Global]);
}

#[test]
fn a_hidden_trap_shows_only_to_friends_until_it_bites() {
    let (rules, mut world, actors @ [hunter, _, boar]) = game();
    world.run(Placing::new(rules.id("p:trap").unwrap(), [0.0; 3]).by(hunter), &()).unwrap();
    let trap = world.actors().find(|actor| actor.as_zone().is_some()).unwrap().id();
    let seen_by = |world: &World| actors.map(|it| world.is_visible(trap, Credit::Actor(it), &()));
    world.step(&());
    assert_eq!(seen_by(&world), [true, true, false]);
    world.step(&Probe { body: Some(boar), ..Probe::default() });
    assert_eq!(seen_by(&world), [true, true, true]);
}
