//! Packs come through the asset server, and edits take effect in the running fight.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetWatcher};
use bevy_asset::{AssetApp, AssetPlugin};
use bevy_scathe::prelude::*;
use bevy_time::{Time, Virtual};

use crate::game::{FILES, Game, ahead, assert_near, bare_app};

type Notify = Box<dyn Fn(AssetSourceEvent) + Send + Sync>;

/// A folder in memory, which tells the asset server of changes as a file watcher would.
#[derive(Clone, Default)]
struct Disk {
    root: Dir,
    notify: Arc<OnceLock<Notify>>,
}

impl AssetWatcher for Disk {}

impl Disk {
    fn with_pack() -> Self {
        let disk = Self::default();
        FILES.iter().for_each(|(path, text)| disk.write(&format!("packs/t/{path}"), text));
        disk
    }

    fn write(&self, path: &str, text: &str) {
        let event = match self.root.get_asset(Path::new(path)) {
            Some(_) => AssetSourceEvent::ModifiedAsset(path.into()),
            None => AssetSourceEvent::AddedAsset(path.into()),
        };
        self.root.insert_asset_text(Path::new(path), text);
        self.notify.get().inspect(|notify| notify(event));
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        let file = self.root.get_asset(Path::new(path)).unwrap();
        let text = std::str::from_utf8(file.value()).unwrap();
        assert!(text.contains(old));
        self.write(path, &text.replace(old, new));
    }

    fn remove(&self, path: &str) {
        self.root.remove_asset(Path::new(path)).unwrap();
        self.notify.get().inspect(|notify| notify(AssetSourceEvent::RemovedAsset(path.into())));
    }

    fn game(&self, folder: &'static str) -> Game {
        let (root, disk) = (self.root.clone(), self.clone());
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }))
                .with_watcher(move |sender| {
                    let _ = disk.notify.set(Box::new(move |event| sender.try_send(event).unwrap()));
                    Some(Box::new(disk.clone()))
                });
        let mut game = Game { app: bare_app() };
        let assets = AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() };
        game.app.register_asset_source("disk", source);
        game.app.add_plugins((assets, ScathePlugin::new().with_folder(folder)));
        game.listen::<RulesLoaded>().listen::<RulesRejected>();
        game
    }
}

/// Waits for the rules to be loaded or rejected.
fn verdict(game: &mut Game) -> Result<RulesLoaded, RulesRejected> {
    let mut verdict = None;
    game.until(|game| {
        verdict = game.heard().pop().map(Ok).or(game.heard().pop().map(Err));
        verdict.is_some()
    });
    verdict.unwrap()
}

fn fight() -> (Disk, Game, Entity, Entity) {
    let disk = Disk::with_pack();
    let mut game = disk.game("disk://packs/t");
    assert!(!verdict(&mut game).unwrap().is_reload);
    let hero = game.spawn("t:hero", Steering::default());
    let dummy = game.spawn("t:dummy", (ahead(4.0), Stats::of(["core:health"])));
    (disk, game, hero, dummy)
}

fn shot(game: &mut Game, hero: Entity, dummy: Entity) -> f32 {
    let health = |game: &Game| game.get::<Stats>(dummy).get("core:health").unwrap();
    let before = health(game);
    game.combat(|combat| combat.activate(hero, "t:fire", None).unwrap());
    game.frames(4);
    before - health(game)
}

const ABILITIES: &str = "packs/t/data/abilities/all.ron";

#[test]
fn an_edit_takes_effect_once_and_the_fight_goes_on() {
    let (disk, mut game, hero, dummy) = fight();
    assert_eq!(shot(&mut game, hero, dummy), 10.0);
    disk.replace(ABILITIES, "base: 10", "base: 25");
    assert!(verdict(&mut game).unwrap().is_reload);
    assert_eq!((shot(&mut game, hero, dummy), game.health(dummy)), (25.0, 65.0));
    game.frames(60);
    assert!(game.heard::<RulesLoaded>().is_empty());
}

#[test]
fn a_broken_file_is_reported_on_its_line_while_the_old_rules_go_on() {
    let (disk, mut game, hero, dummy) = fight();
    disk.replace(ABILITIES, r#""t:cut", base: 10"#, r#""t:cutt", base: 25"#);
    let report = verdict(&mut game).unwrap_err().diagnostics.to_string();
    assert!(report.contains("disk://packs/t/data/abilities/all.ron:3:"), "{report}");
    assert!(report.contains("did you mean `t:cut`?"), "{report}");
    assert_eq!(shot(&mut game, hero, dummy), 10.0);

    disk.replace(ABILITIES, "t:cutt", "t:cut");
    verdict(&mut game).unwrap();
    assert_eq!(shot(&mut game, hero, dummy), 25.0);
}

#[test]
fn a_new_file_is_found_and_the_entity_that_wanted_it_becomes_an_actor() {
    let (disk, mut game, ..) = fight();
    let ogre = game.spawn("t:ogre", ());
    disk.write(
        "packs/t/data/archetypes/new/#1.ron",
        r#"(id: "t:ogre", stats: {"core:max_health": 500})"#,
    );
    verdict(&mut game).unwrap();
    assert_eq!(game.health(ogre), 500.0);
}

#[test]
fn removing_a_file_takes_its_records_out_of_the_fight() {
    let (disk, mut game, hero, _) = fight();
    let path = "packs/t/data/effects/more.ron";
    disk.write(path, r#"(id: "t:hex", duration: Infinite, ui: ())"#);
    verdict(&mut game).unwrap();
    game.world().entity_mut(hero).insert(Effects::default());
    game.combat(|combat| combat.apply_effect(None, hero, "t:hex").unwrap());
    game.frames(1);
    assert!(game.get::<Effects>(hero).get("t:hex").is_some());

    disk.remove(path);
    assert!(verdict(&mut game).unwrap().missing[0].to_string().contains("t:hex"));
    assert!(game.get::<Effects>(hero).get("t:hex").is_none());
}

#[test]
fn entities_and_actors_still_pair_off_when_an_archetype_is_removed() {
    let (disk, mut game, hero, dummy) = fight();
    let wall = game.world().spawn((Wall::new(Vec3::new(4.0, 6.0, 0.5)), ahead(2.0))).id();
    let mayfly = game.spawn("t:mayfly", ahead(9.0));
    disk.replace("packs/t/data/archetypes/all.ron", "t:mayfly", "t:gnat");
    verdict(&mut game).unwrap();
    assert_eq!((game.exists(mayfly), game.actors()), (false, 2));
    assert_eq!(shot(&mut game, hero, dummy), 0.0, "the wall still stands");
    game.world().despawn(wall);
    game.frames(1);
    assert_eq!(shot(&mut game, hero, dummy), 10.0);
}

#[test]
fn a_dash_goes_on_through_a_reload() {
    let (disk, mut game, hero, _) = fight();
    game.combat(|combat| combat.activate(hero, "t:hop", None).unwrap());
    game.frames(1);
    game.world().resource_mut::<Time<Virtual>>().pause();
    disk.replace(ABILITIES, "base: 10", "base: 25");
    verdict(&mut game).unwrap();
    game.world().resource_mut::<Time<Virtual>>().unpause();
    game.frames(8);
    assert_near(game.position(hero), Vec3::NEG_Z * 2.0);
}

#[test]
fn a_pack_brings_those_that_it_depends_on_from_beside_it() {
    let disk = Disk::with_pack();
    let manifest = r#"(id: "mod", version: "0.1.0", format: 1, dependencies: ["t"])"#;
    disk.write("packs/mod/pack.ron", manifest);
    let patch = r#"(id: "t:dummy", stats: {"core:max_health": 7})"#;
    disk.write("packs/mod/data/archetypes/weak.update.ron", patch);
    disk.write("packs/mod/data/archetypes/.hidden.ron", "not RON");
    disk.write("packs/mod/models/dummy.glb", "not RON");
    let mut game = disk.game("disk://packs/mod");
    verdict(&mut game).unwrap();
    let dummy = game.spawn("t:dummy", ());
    assert_eq!(game.health(dummy), 7.0);
}

#[test]
fn a_folder_that_is_not_there_is_reported_once_and_loads_when_it_is() {
    let disk = Disk::default();
    let mut game = disk.game("disk://packs/t");
    let report = verdict(&mut game).unwrap_err().diagnostics.to_string();
    assert!(report.contains("cannot read `disk://packs/t`"), "{report}");
    game.frames(60);
    assert!(game.heard::<RulesRejected>().is_empty());

    disk.write("packs/t/pack.ron", FILES[0].1);
    assert!(!verdict(&mut game).unwrap().is_reload);
}
