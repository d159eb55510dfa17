//! From a game's assets to running rules, and again whenever a file changes.

mod files;
mod listing;

use bevy_app::prelude::*;
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use scathe::data::{Code, Span};
use scathe::{Diagnostic, Diagnostics, Extensions, Pack, Rules};

use crate::combat::Fight;
use crate::events::{RulesLoaded, RulesRejected, tell};
use crate::{ActorMap, Combat, HostParam, exchange};

/// Where the rules come from.
#[derive(Resource, Clone)]
pub(crate) struct Sources {
    pub folders: Vec<AssetPath<'static>>,
    pub packs: Vec<Pack>,
    pub extensions: Extensions,
    pub seed: u64,
}

impl Default for Sources {
    fn default() -> Self {
        let extensions = scathe::arena::extend(Extensions::new());
        Self { folders: Vec::new(), packs: Vec::new(), extensions, seed: 0 }
    }
}

/// The packs in the folders, when they are new.
#[derive(Resource)]
struct Fresh(Result<Vec<Pack>, Diagnostic>);

/// The systems that may find fresh packs.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reading;

/// Tells the default host which rules to go by.
#[derive(Event)]
pub(crate) struct RulesChanged(pub Rules);

/// A run condition that holds once there are rules. A bad edit does not take them away.
pub fn rules_loaded(fight: Option<Res<Fight>>) -> bool {
    fight.is_some()
}

pub(crate) fn add(app: &mut App, sources: Sources) {
    if sources.folders.is_empty() {
        app.insert_resource(Fresh(Ok(Vec::new())));
    } else {
        app.add_plugins(files::plugin);
    }
    app.insert_resource(sources);
}

pub(crate) fn install<H: HostParam>(world: &mut World) {
    let Some(Fresh(packs)) = world.remove_resource() else { return };
    let sources = world.resource::<Sources>();
    let loaded = packs.map_err(Diagnostics::from).and_then(|packs| {
        let packs = sources.packs.iter().cloned().chain(packs);
        Rules::from_packs_with(packs, &sources.extensions)
    });
    match loaded.and_then(|rules| run::<H>(world, rules)) {
        Ok(loaded) => tell(world, loaded),
        Err(diagnostics) => {
            log::error!("the rules did not load:\n{diagnostics}");
            tell(world, RulesRejected { diagnostics });
        }
    }
}

/// Starts the fight on `rules`, or has it go on under them.
fn run<H: HostParam>(world: &mut World, rules: Rules) -> Result<RulesLoaded, Diagnostics> {
    let old = world.get_resource::<Fight>().map(|fight| fight.world.rules().clone());
    let (is_reload, warnings) = (old.is_some(), rules.warnings().clone());
    let mut missing = Vec::new();
    if let Some(old) = old {
        // What has not gone out yet may name something that the new rules lack.
        exchange::run(world);
        // The host goes first, since the world asks it about the new rules.
        world.trigger(RulesChanged(rules.clone()));
        let swapped = world.run_system_cached_with(swap::<H>, rules);
        let swapped = swapped.map_err(cannot_go_on).and_then(|it| it.map_err(cannot_go_on));
        missing = swapped.inspect_err(|_| world.trigger(RulesChanged(old)))?;
        world.resource_mut::<ActorMap>().retry_refused();
    } else {
        let fight = scathe::World::new(&rules, world.resource::<Sources>().seed);
        world.insert_resource(Fight { world: fight, needs_audit: false });
        world.trigger(RulesChanged(rules));
        world.flush();
    }
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
    missing.iter().for_each(|missing| log::warn!("{missing}"));
    // So that whoever hears of the rules finds the entities that waited for them to be actors.
    exchange::run(world);
    Ok(RulesLoaded { is_reload, warnings, missing })
}

fn swap<H: HostParam>(
    In(rules): In<Rules>,
    mut combat: Combat<H>,
) -> Result<Vec<scathe::Missing>, scathe::LoadError> {
    combat.with_world(|world, host| world.reload(&rules, host))
}

fn cannot_go_on(why: impl std::fmt::Display) -> Diagnostics {
    let message = format!("the fight cannot go on under these rules: {why}");
    let fault = Diagnostic::error(Code::Invalid, &Span::of_file("pack.ron"), message);
    fault.help("undo the edit, or restart the game").into()
}
