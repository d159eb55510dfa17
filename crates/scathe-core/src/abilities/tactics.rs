//! Abilities that start with no press: a fighter's tactics, and automatic weapons.

use scathe_data::{Decoder, Node, Schema};
use smallvec::SmallVec;

use super::Activation;
use super::activate::activate_now;
use crate::actions::Selector;
use crate::actors::Interest;
use crate::chance::Site;
use crate::formulas::{Cast, Condition, Frame};
use crate::world::{Sim, View};
use crate::{AbilityId, ActorId, Duration, Tick};

/// One thing that a fighter may do.
#[derive(Debug, Schema)]
pub(crate) struct Tactic {
    /// The ability.
    ability: AbilityId,
    /// Whether it is tried even while the fighter is running another ability.
    while_busy: bool,
    #[schema(flatten)]
    choice: Choice,
}

/// When an ability is used with no press, and on whom.
#[derive(Debug, Schema)]
#[schema(name = "Auto", context = "actor", check = Self::check)]
pub(crate) struct Choice {
    /// It is tried only if this holds.
    when: Option<Condition>,
    /// Whom it is used on. With nobody found, it is not tried.
    #[schema(default = "Nearest(radius: 50, filter: Hostile)")]
    target: Selector,
    /// How long its input is held.
    #[schema(default = "0")]
    hold: Duration,
    #[schema(skip)]
    site: Site,
}

impl Choice {
    fn check(&mut self, _: &Node, cx: &mut Decoder<'_>) {
        self.site = Site::here(cx);
    }

    /// The request that it makes, if that would be taken.
    fn weigh(
        &self,
        view: View<'_>,
        actor: ActorId,
        ability: AbilityId,
        is_free: bool,
    ) -> Option<Activation> {
        // Asked first because it spares most fighters the search.
        let is_ready = is_free
            && view.cooldown_left(actor, ability).is_none()
            && !view.is_using(actor, ability);
        let goes_on = || {
            let waiting = view.awaiting_press(actor, ability);
            let run =
                waiting.and_then(|(grant, _)| view.state.runs.find(actor, |it| it.grant == grant));
            run.is_some_and(|run| !view.rules[run.ability].toggle && !view.rules[ability].toggle)
        };
        let frame = (is_ready || goes_on()).then(|| Frame::of(Cast::alone(actor)))?;
        let target = self.target.first(&view.scope(&frame), self.site, |_| true)?;
        let frame = frame.aimed_at(Some(target));
        let scope = view.scope(&frame);
        let request = Activation::new(actor, ability).at(target).held_for(self.hold.ticks(&scope));
        (scope.allows(&self.when) && view.would_activate(&request).is_ok()).then_some(request)
    }
}

impl View<'_> {
    /// The first tick from `earliest` on which `actor` thinks. Fighters take turns.
    #[inline]
    pub(crate) fn next_thought(&self, actor: ActorId, earliest: Tick) -> Tick {
        let thinks = self.interest(actor).has(Interest::TACTICS | Interest::AUTOMATIC)
            && self.is_alive(actor);
        let Some(row) = self.state.roster.get(actor).filter(|_| thinks) else { return Tick::NEVER };
        let every = u64::from(self.rules[row.archetype].thinks_every);
        earliest.after(((row.durable % every + every - earliest.0 % every) % every) as u32)
    }

    fn is_thinking(&self, actor: ActorId) -> bool {
        self.next_thought(actor, self.state.tick) == self.state.tick
            && !self.has_tag(actor, self.rules.core().passive)
    }
}

/// Starts the first of an actor's tactics that can be started, if it is its turn to think.
pub(crate) fn think(sim: &mut Sim<'_>, actor: ActorId) {
    let view = sim.view();
    let Some(def) =
        view.archetype(actor).filter(|def| def.has_tactics() && view.is_thinking(actor))
    else {
        return;
    };
    let is_idle = view.foreground(actor).next().is_none();
    let weigh = |it: &Tactic| it.choice.weigh(view, actor, it.ability, it.while_busy || is_idle);
    if let Some(request) = def.tactics.iter().find_map(weigh) {
        // It has just been admitted.
        let _ = activate_now(sim, &request);
    }
}

/// The automatic abilities of `actor`, if it is its turn to think.
pub(crate) fn automatic(view: View<'_>, actor: ActorId) -> SmallVec<[AbilityId; 8]> {
    let mut abilities = SmallVec::new();
    if view.interest(actor).has(Interest::AUTOMATIC) && view.is_thinking(actor) {
        let granting =
            view.state.held.rows(actor).iter().filter(|it| it.interest.has(Interest::AUTOMATIC));
        for &ability in granting.flat_map(|held| held.origin.grants(view.rules).abilities) {
            if view.rules[ability].auto.is_some() && !abilities.contains(&ability) {
                abilities.push(ability);
            }
        }
    }
    abilities
}

/// Starts an automatic ability, and says whether it could.
pub(crate) fn fire_automatic(sim: &mut Sim<'_>, actor: ActorId, ability: AbilityId) -> bool {
    let choice = sim.rules[ability].auto.as_ref().filter(|_| sim.view().exists(actor));
    choice
        .and_then(|it| it.weigh(sim.view(), actor, ability, true))
        .is_some_and(|it| activate_now(sim, &it).is_ok())
}
