//! Each file of a pack is an asset, so Bevy's own watcher tells of edits.

use std::sync::Arc;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::io::Reader;
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoadFailedEvent, AssetLoader, AssetTrackingSystems, LoadContext, LoadState};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{IoTaskPool, Task};
use bevy_time::{Real, Time};
use scathe::Pack;

use super::listing::{self, Listing, Unreadable};
use super::{Fresh, Reading, Sources};

/// Bevy tells nobody of a file that is added or removed, so while it watches, folders are listed
/// again this often.
const LIST_EVERY: Duration = Duration::from_secs(1);

type Listed = Result<Vec<Listing>, Unreadable>;

#[derive(Asset, TypePath)]
struct PackFile(Arc<[u8]>);

/// It claims no extension, so a game's own loader of `.ron` files keeps them.
#[derive(TypePath)]
struct PackFileLoader;

impl AssetLoader for PackFileLoader {
    type Asset = PackFile;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<PackFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(PackFile(bytes.into()))
    }
}

#[derive(Resource, Default)]
struct Files {
    task: Option<Task<Listed>>,
    listed_at: Duration,
    listed: Option<Listed>,
    /// One for each listed file, in order.
    handles: Vec<Handle<PackFile>>,
    /// What those held when they were last handed over. One save may raise several events.
    contents: Option<Result<Vec<Arc<[u8]>>, Unreadable>>,
    may_have_changed: bool,
}

pub(super) fn plugin(app: &mut App) {
    assert!(
        app.world().contains_resource::<AssetServer>(),
        "add `ScathePlugin` after `AssetPlugin`"
    );
    app.init_asset::<PackFile>().register_asset_loader(PackFileLoader).init_resource::<Files>();
    app.add_systems(
        PreUpdate,
        (list, hand_over).chain().in_set(Reading).after(AssetTrackingSystems),
    );
}

fn list(
    mut files: ResMut<Files>,
    sources: Res<Sources>,
    server: Res<AssetServer>,
    time: Res<Time<Real>>,
) {
    let is_due = server.watching_for_changes() && time.elapsed() >= files.listed_at + LIST_EVERY;
    if files.task.is_none() && (files.listed.is_none() || is_due) {
        let manifests = sources.packs.iter().filter_map(|pack| pack.manifest().ok());
        let in_memory = manifests.map(|manifest| manifest.id().to_owned()).collect();
        let listing = listing::list(server.clone(), sources.folders.clone(), in_memory);
        files.task = Some(IoTaskPool::get().spawn(listing));
    }

    let Some(listed) = files.task.as_mut().and_then(check_ready) else { return };
    (files.task, files.listed_at) = (None, time.elapsed());
    if files.listed.as_ref() != Some(&listed) {
        let paths = listed.iter().flatten().flat_map(|Listing { folder, files }| {
            files.iter().map(|file| listing::at(folder, folder.path().join(file)))
        });
        files.handles = paths.map(|path| server.load(path)).collect();
        (files.listed, files.contents, files.may_have_changed) = (Some(listed), None, true);
    }
}

fn hand_over(
    mut files: ResMut<Files>,
    mut changes: MessageReader<AssetEvent<PackFile>>,
    mut failures: MessageReader<AssetLoadFailedEvent<PackFile>>,
    assets: Res<Assets<PackFile>>,
    server: Res<AssetServer>,
    mut commands: Commands,
) {
    let Files { listed: Some(listed), handles, contents, may_have_changed, .. } = &mut *files
    else {
        return;
    };
    *may_have_changed |= changes.read().count() + failures.read().count() > 0;
    if !*may_have_changed {
        return;
    }
    let read = handles.iter().map(|handle| match server.load_state(handle) {
        LoadState::Failed(why) => Some(Err(Unreadable::new(handle.path()?, why))),
        _ => Some(Ok(assets.get(handle)?.0.clone())),
    });
    let Some(read) = read.collect::<Option<Result<Vec<_>, _>>>() else { return };
    *may_have_changed = false;
    if contents.as_ref() != Some(&read) {
        let packs = listed.as_ref().and_then(|listed| Ok(packs(listed, read.as_ref()?)));
        commands.insert_resource(Fresh(packs.map_err(Unreadable::diagnostic)));
        *contents = Some(read);
    }
}

fn packs(listings: &[Listing], contents: &[Arc<[u8]>]) -> Vec<Pack> {
    let mut contents = contents.iter();
    let pack = |Listing { folder, files }: &Listing| {
        files
            .iter()
            .zip(&mut contents)
            .fold(Pack::new(folder.to_string()), |pack, (path, bytes)| {
                pack.with(&path.to_string_lossy(), &**bytes)
            })
    };
    listings.iter().map(pack).collect()
}
