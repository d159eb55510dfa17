//! The answers to formulas' queries.

use scathe_expr::Environment;

use super::{Query, Scope, StatPart, ValueKey, Variable};
use crate::chance::{Site, mix, unit};
use crate::space::Found;
use crate::{Area, Figure};

impl Environment<Query> for Scope<'_> {
    // Stats are most of what is asked, so they do not wait behind the long match.
    #[inline]
    fn answer(&self, query: &Query) -> Option<f32> {
        match query {
            Query::Stat { of, stat, part } => Some(self.read_stat(self.who(*of)?, *stat, *part)),
            _ => self.answer_any(query),
        }
    }

    fn draw(&self, site: u64) -> f32 {
        match self.frame.seed {
            Some(seed) => unit(mix(seed, site)),
            None => self.view.draw(self.drawer(), Site(site)),
        }
    }
}

impl Scope<'_> {
    /// Whose luck it is.
    pub(crate) fn drawer(&self) -> Option<crate::ActorId> {
        self.view.present(self.frame.cast.this).or(self.frame.cast.source)
    }

    fn answer_any(&self, query: &Query) -> Option<f32> {
        let (view, frame) = (self.view, self.frame);
        let who = |subject: &_| self.who(*subject);
        Some(match query {
            Query::Stat { .. } => self.answer(query)?,
            Query::HasTag { of, tag } => view.holds(who(of)?, *tag).into(),
            Query::TagCount { of, tag } => view.tag_count(who(of)?, *tag) as f32,
            Query::Tags { of, query } => view.matches(who(of)?, query).into(),
            Query::Stacks { of, effect } => view.stacks(who(of)?, *effect) as f32,
            Query::TicksLeft { of, effect } => {
                view.ticks_left(who(of)?, *effect).filter(|&left| left < u32::MAX)? as f32
            }
            Query::ChargesLeft { of, effect } => view.charges_left(who(of)?, *effect) as f32,
            Query::IsActive { of, effect } => {
                view.instances(who(of)?, *effect).any(|it| it.is_active()).into()
            }
            Query::ProcChance { of, proc } => view.proc_chance(who(of)?, *proc)?,
            Query::Ward(of) => view.ward(who(of)?),
            Query::Present(of) => who(of).is_some().into(),
            Query::IsAlive(of) => who(of).is_some_and(|actor| view.is_alive(actor)).into(),
            Query::IsPlayer(of) => view.is_player(who(of)?).into(),
            Query::IsA { of, archetype } => {
                (view.state.roster.get(who(of)?)?.archetype == *archetype).into()
            }
            Query::Same { a, b } => (who(a)? == who(b)?).into(),
            Query::Regards { of, towards, relation } => {
                view.regards(who(of)?, who(towards)?, *relation).into()
            }
            Query::Distance { from, to } => view.distance(who(from)?, who(to)?)?,
            Query::Facing { of, towards, max_degrees } => {
                view.faces(who(of)?, who(towards)?, *max_degrees)?.into()
            }
            Query::Sees { of, towards } => view.sees(who(of)?, who(towards)?).into(),
            Query::Nearby { of, radius, relation } => {
                let (actor, figure) = (who(of)?, Figure::Sphere { radius: *radius });
                let pose = view.pose(actor)?;
                let mut found = Found::new();
                view.overlap(&Area::new(figure, pose.position, pose.aim), 0, &mut found);
                let others =
                    found.iter().map(|contact| contact.actor).filter(|&other| other != actor);
                let counts =
                    |&other: &_| view.is_alive(other) && view.regards(actor, other, *relation);
                others.filter(counts).count() as f32
            }
            Query::Fact { of, fact } => view.host.fact(who(of)?, *fact)?,
            Query::Equipped { of, item } => {
                view.state.worn.rows(who(of)?).iter().filter(|worn| worn.item == *item).count()
                    as f32
            }
            Query::Charges { of, ability } => view.charges(who(of)?, *ability) as f32,
            Query::AbilityLevel { of, ability } => {
                view.ability_level(who(of)?, *ability).unwrap_or(0.0)
            }
            Query::Score { of, score, towards } => view.score(who(of)?, *score, who(towards)?),
            Query::TopScore { of, score } => {
                view.ranking(who(of)?, *score).first().map_or(0.0, |top| top.1)
            }
            Query::Summons { of, archetype } => view.summons(who(of)?, *archetype).count() as f32,
            Query::ItemResource { of, resource, part, slot } => {
                let actor = who(of)?;
                let (has, max) =
                    view.item_resource(actor, self.slot_with(actor, *resource, *slot)?, *resource)?;
                match part {
                    StatPart::Max => max,
                    StatPart::Fraction => scathe_expr::math::finite(has / max),
                    StatPart::Missing => max - has,
                    _ => has,
                }
            }
            Query::Using { of, ability } => view.is_using(who(of)?, *ability).into(),
            Query::Field { of, field } => view.field(who(of)?, *field),
            Query::Clock { of, clock } => view.now_on(who(of)?, Some(*clock)).0 as f32,
            Query::Contributed { of, to, part } => {
                view.contributed(view.credit(who(of)?), who(to)?, *part)
            }
            Query::Tick => view.state.tick.0 as f32,
            Query::ContextTags(query) => self.context_matches(query).into(),
            Query::DamageType(query) => {
                query.accepts(&view.rules[frame.hit?.damage_type?].tags).into()
            }
            Query::Element(element) => {
                frame.hit?.portions.iter().any(|portion| portion.element == *element).into()
            }
            Query::WasElement(element) => {
                frame.hit?.portions.iter().any(|portion| portion.has_been(*element)).into()
            }
            Query::AbilityOutcome(bit) => (frame.outcome & bit.mask() != 0).into(),
            Query::Native(native) => native.answer(self)?,
            Query::Variable(variable) => self.variable(*variable)?,
            Query::Value { key, default } => self.value_at(*key).unwrap_or(*default),
            Query::Captured { key, query, live: true } => {
                self.answer(query).or_else(|| self.value_at(*key))?
            }
            Query::Captured { key, query, .. } => {
                self.value_at(*key).or_else(|| self.answer(query))?
            }
        })
    }

    fn variable(&self, variable: Variable) -> Option<f32> {
        let frame = self.frame;
        match variable {
            Variable::Level => Some(frame.cast.level),
            Variable::Stacks => Some(frame.cast.stacks),
            Variable::Amount => Some(frame.cast.amount),
            Variable::BaseAmount => frame.hit.map(|hit| hit.base),
            Variable::Critical => {
                Some(frame.tags.contains(&self.view.rules.core().critical).into())
            }
            Variable::Distance => self.value_at(ValueKey::DISTANCE),
            Variable::ImpactSpeed => self.value_at(ValueKey::IMPACT_SPEED),
            Variable::ImpactEnergy => self.value_at(ValueKey::IMPACT_ENERGY),
            Variable::Index => self.value_at(ValueKey::INDEX),
            Variable::Held => Some(self.value_at(ValueKey::HELD).unwrap_or(0.0)),
            Variable::Luck => self.value_at(ValueKey::LUCK),
        }
    }

    /// Whether the occasion's tags match, with those of the elements of the damage at hand.
    pub(crate) fn context_matches(&self, query: &crate::TagQuery) -> bool {
        let portions = self.frame.hit.map_or(&[][..], |hit| hit.portions);
        query.test(&|wanted| {
            wanted.is_in(self.frame.tags)
                || portions
                    .iter()
                    .any(|portion| wanted.is_in(&self.view.rules[portion.element].tags))
        })
    }
}
