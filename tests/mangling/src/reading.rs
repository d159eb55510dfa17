//! Asking a world all that a game's interface would.

use std::hint::black_box;

use scathe_core::*;

/// Content can fill a world, and the first actors show as much as all would.
const MOST_ACTORS: usize = 12;

pub(crate) fn read_all(world: &World, host: &dyn Host) {
    let first = world.actors().next().map(|it| it.id());
    for actor in world.actors().take(MOST_ACTORS) {
        read_numbers(world.rules(), actor);
        read_belongings(world, actor, host);
        let id = actor.id();
        black_box((actor.pose(), actor.faction(), actor.as_zone(), actor.projectile_velocity()));
        black_box((actor.as_drop().is_some(), actor.contributors(), actor.record()));
        black_box(
            first.map(|first| (world.relation(first, id, host), world.can_pick_up(first, id))),
        );
        black_box(world.is_visible(id, Credit::Player(PlayerId(1)), host));
        world.export(id, Sight::Everyone, &mut ActorView::default()).unwrap();
    }
    black_box(world.hash());
}

fn read_numbers(rules: &Rules, actor: ActorRef<'_>) {
    for (stat, key) in rules.declared::<StatDef>() {
        assert!(actor.stat(stat).unwrap().is_finite(), "{actor:?} has no number for {key}");
        if (stat.index() + actor.id().index()).is_multiple_of(4) {
            black_box(actor.breakdown(stat).unwrap());
        }
    }
    rules.declared().for_each(|(score, _)| drop(black_box(actor.scores(score))));
    rules.declared().for_each(|(field, _)| _ = black_box(actor.field(field)));
}

fn read_belongings(world: &World, actor: ActorRef<'_>, host: &dyn Host) {
    let describe =
        |what: Described<'_>| drop(black_box(world.tooltip(actor.id(), what, "en", host)));
    for ability in actor.abilities().take(4) {
        let attempt = Activation::new(actor.id(), ability);
        _ = black_box((actor.readiness(ability), world.can_activate(&attempt, host)));
        describe(Described::Ability(ability));
    }
    for (slot, _) in actor.equipment() {
        actor.equipped(slot).unwrap().inspect(|stack| describe(Described::Item(stack)));
    }
    actor.effects().for_each(|effect| describe(Described::Instance(effect.id)));
    actor.running().for_each(|running| _ = black_box(running));
    black_box((
        actor.tags().count(),
        actor.telegraphs().count(),
        actor.timers(actor.credit()).count(),
    ));
}
