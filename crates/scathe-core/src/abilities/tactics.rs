//! Fighters: actors that choose their own abilities from a list.

use scathe_data::{Decoder, Node, Schema};

use super::{Activation, activate};
use crate::actions::Selector;
use crate::chance::Site;
use crate::formulas::{Cast, Condition, Frame};
use crate::world::{Sim, View};
use crate::{AbilityId, ActorId, Duration, Tick};

/// One thing that a fighter may do.
#[derive(Debug, Schema)]
#[schema(context = "actor", check = Self::check)]
pub(crate) struct Tactic {
    /// The ability.
    ability: AbilityId,
    /// It is tried only if this holds.
    when: Option<Condition>,
    /// Whom it is used on. With nobody found, it is not tried.
    #[schema(default = "Nearest(radius: 50, filter: Hostile)")]
    target: Selector,
    /// How long its input is held.
    #[schema(default = "0")]
    hold: Duration,
    /// Whether it is tried even while the fighter is running another ability.
    while_busy: bool,
    #[schema(skip)]
    site: Site,
}

impl Tactic {
    fn check(&mut self, _: &Node, cx: &mut Decoder<'_>) {
        self.site = Site::here(cx);
    }

    /// What it would start and at what level, if it can.
    fn weigh(&self, view: View<'_>, actor: ActorId) -> Option<(Activation, f32)> {
        let is_free = self.while_busy || view.state.runs.rows(actor).is_empty();
        // Asked first because it spares most fighters the search.
        let is_ready = view.cooldown_left(actor, self.ability).is_none()
            && !view.is_using(actor, self.ability);
        let frame = (is_free && is_ready).then(|| Frame::of(Cast::alone(actor)))?;
        let target = self.target.first(&view.scope(&frame), self.site)?;
        let frame = frame.aimed_at(Some(target));
        let scope = view.scope(&frame);
        let request =
            Activation::new(actor, self.ability).at(target).held_for(self.hold.ticks(&scope));
        let level = scope.allows(&self.when).then(|| view.admit(&request).ok())??;
        Some((request, level))
    }
}

impl View<'_> {
    /// The first tick from `earliest` on which `actor` weighs its tactics. Fighters take turns.
    pub(crate) fn next_thought(&self, actor: ActorId, earliest: Tick) -> Tick {
        let fighter = self.archetype(actor).filter(|def| def.has_tactics() && self.is_alive(actor));
        let Some((def, row)) = fighter.zip(self.state.roster.get(actor)) else {
            return Tick::NEVER;
        };
        let every = u64::from(def.thinks_every);
        earliest.after(((row.durable % every + every - earliest.0 % every) % every) as u32)
    }
}

/// Starts the first of an actor's tactics that can be started, if it is its turn to think.
pub(crate) fn think(sim: &mut Sim<'_>, actor: ActorId) {
    let (view, now) = (sim.view(), sim.state.tick);
    if view.next_thought(actor, now) != now || view.has_tag(actor, view.rules.core().passive) {
        return;
    }
    let mut tactics = view.archetype(actor).into_iter().flat_map(|def| &def.tactics);
    if let Some((request, level)) = tactics.find_map(|tactic| tactic.weigh(view, actor)) {
        activate::start(sim, &request, level);
    }
}
