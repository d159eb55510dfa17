//! A headless game whose frames each last one tick.

use std::time::Duration;

use bevy::prelude::*;
use bevy_app::TaskPoolPlugin;
use bevy_ecs::system::SystemState;
use bevy_scathe::prelude::*;
use bevy_scathe::scathe::Pack;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

pub(crate) const TICK: Duration = Duration::from_millis(50);

pub(crate) const FILES: [(&str, &str); 9] = [
    ("pack.ron", r#"(id: "t", version: "0.1.0", format: 1)"#),
    ("data/damage_types/all.ron", r#"[(id: "t:cut"), (id: "t:shove", knockback: 4)]"#),
    ("data/tags/all.ron", r#"[(id: "t:state.held.fast"), (id: "t:state.he")]"#),
    ("data/inputs/all.ron", r#"[(id: "t:fire"), (id: "t:hop"), (id: "t:smite", command: Target)]"#),
    ("data/cues/all.ron", r#"(id: "t:bang")"#),
    ("data/zones/all.ron", ZONES),
    ("data/effects/all.ron", EFFECTS),
    ("data/abilities/all.ron", ABILITIES),
    ("data/archetypes/all.ron", ARCHETYPES),
];

const ZONES: &str = r#"(
    id: "t:mark", shape: Circle(radius: 2), bites: Mark(tell: "1s"),
    hit: (damage: (damage_type: "t:cut", base: 7)),
)"#;

const EFFECTS: &str = r#"[
    (id: "t:held", duration: For("1s"), granted_tags: ["t:state.held.fast"], ui: ()),
    (id: "t:armoured", duration: Infinite, modifiers: [(stat: "core:armour", op: Flat, value: 100)]),
]"#;

const ABILITIES: &str = r#"[
    (id: "t:fire", input: "t:fire", root: Repeat(until: Released, body: Serial([
        Trace(range: 20, hit: (damage: (damage_type: "t:cut", base: 10), cue: "t:bang")),
        Wait("0.1s"),
    ]))),
    (id: "t:hop", input: "t:hop", cooldown: "1s", root: Dash(speed: 10, ticks: "0.2s")),
    (id: "t:smite", input: "t:smite", targeting: Target(range: 20),
        root: Do([Damage(to: Target, damage_type: "t:cut", base: 5)])),
    (id: "t:loose", root: SpawnProjectile(archetype: "t:arrow", speed: 20, lifetime: "1s",
        hit: (damage: (damage_type: "t:cut", base: 15)))),
    (id: "t:lob", root: HandPayload(lasts: "1s", hit: (damage: (damage_type: "t:cut", base: 6)))),
    (id: "t:warn", root: Telegraph(shape: Rect(width: 1, length: 4), ticks: "1s")),
    (id: "t:mark", targeting: Point(range: 20), root: Do([PlaceZone(zone: "t:mark", at_point: true)])),
    (id: "t:summon", root: Do([Spawn(to: This, archetype: "t:dummy")])),
]"#;

const ARCHETYPES: &str = r#"[
    (id: "t:dummy"),
    (id: "t:mayfly", death: (corpse_lasts: "0.1s")),
    (id: "t:arrow", extends: "core:projectile"),
    (id: "t:hero", abilities: ["t:fire", "t:hop", "t:smite", "t:loose", "t:lob", "t:warn", "t:mark", "t:summon"]),
]"#;

pub(crate) fn plugin() -> ScathePlugin {
    let pack = FILES.iter().fold(Pack::new("t"), |pack, &(path, text)| pack.with(path, text));
    ScathePlugin::new().with_pack(pack)
}

/// An app with time and tasks.
pub(crate) fn bare_app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
    app.insert_resource(bevy_time::Time::<bevy_time::Fixed>::from_duration(TICK));
    app
}

pub(crate) struct Game {
    pub app: App,
}

/// Every message of one type, kept for a test to look at.
#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

impl Game {
    pub(crate) fn new() -> Self {
        Self::with(plugin())
    }

    /// A game whose rules have loaded, at tick 0.
    pub(crate) fn with(plugin: ScathePlugin) -> Self {
        let mut game = Self { app: bare_app() };
        game.listen::<RulesRejected>().app.add_plugins(plugin).update();
        if let Some(rejected) = game.heard::<RulesRejected>().pop() {
            panic!("{}", rejected.diagnostics);
        }
        game
    }

    pub(crate) fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.app.update());
    }

    /// Runs frames until `is_done`, which may wait on another thread.
    pub(crate) fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..20_000 {
            self.app.update();
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("it never happened");
    }

    /// Spawns an entity, and runs the frame in which it becomes an actor.
    pub(crate) fn spawn(&mut self, archetype: &'static str, rest: impl Bundle) -> Entity {
        let entity = self.world().spawn((Actor::new(archetype), rest)).id();
        self.frames(1);
        entity
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub(crate) fn combat<R>(&mut self, work: impl FnOnce(&mut Combat) -> R) -> R {
        let mut state = SystemState::<Combat>::new(self.world());
        work(&mut state.get_mut(self.world()).expect("the rules have loaded"))
    }

    pub(crate) fn health(&mut self, entity: Entity) -> f32 {
        self.combat(|combat| combat.stat(entity, "core:health").unwrap())
    }

    pub(crate) fn actors(&mut self) -> usize {
        self.combat(|combat| combat.world().actors().count())
    }

    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).expect("the entity has it")
    }

    pub(crate) fn edit<C: Component<Mutability = bevy_ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.world().get_mut(entity).expect("the entity has it")
    }

    pub(crate) fn exists(&self, entity: Entity) -> bool {
        self.app.world().get_entity(entity).is_ok()
    }

    pub(crate) fn all<C: Component>(&mut self) -> Vec<Entity> {
        self.world().query_filtered::<Entity, With<C>>().iter(self.app.world()).collect()
    }

    pub(crate) fn position(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    /// Starts keeping the messages of one type.
    pub(crate) fn listen<M: Message + Clone>(&mut self) -> &mut Self {
        let keep = |mut reader: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(reader.read().cloned());
        };
        self.app.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, keep);
        self
    }

    /// Takes those that have been kept.
    pub(crate) fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world().resource_mut::<Heard<M>>().0)
    }
}

/// On the line along which an entity at the origin looks.
pub(crate) fn ahead(metres: f32) -> Transform {
    Transform::from_xyz(0.0, 0.0, -metres)
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}
