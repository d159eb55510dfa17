//! Choosing whom an action is done to.

use scathe_data::{Decoder, Node, Schema};

use crate::chance::Site;
use crate::extensions::Native;
use crate::factions::Relations;
use crate::formulas::{Condition, Number, Scope};
use crate::space::{Found, Shape, extent};
use crate::{ActorId, Area, Contact, Figure, NativeSelector, ScoreId, Subject, TagQuery, Vec3};

/// One subject, or a search.
#[derive(Debug)]
pub(crate) enum Selector {
    One(Subject),
    Many(Box<Search>),
}

/// A search.
#[derive(Debug, Schema)]
#[schema(name = "Selector")]
pub(crate) struct Search {
    /// Where it starts. Left out, at the occasion's own point, or else at `This`.
    around: Option<Subject>,
    /// How the doer regards those that it finds.
    #[schema(default = "Any")]
    filter: Relations,
    /// Their tags must match.
    #[schema(default)]
    tags: TagQuery,
    /// It must hold for each, as `target`.
    when: Option<Condition>,
    /// Whether walls hide them.
    requires_sight: bool,
    /// Whether it can find the doer.
    includes_self: bool,
    /// Whether it can find corpses.
    includes_dead: bool,
    #[schema(flatten)]
    method: Method,
}

/// How a search goes. Formulas read each one's place in the result, from 0, as `v.index`.
#[derive(Debug, Schema)]
#[schema(name = "Selector")]
enum Method {
    /// The nearest.
    Nearest {
        /// Within how many metres.
        #[schema(above = 0)]
        radius: Number,
        /// How many.
        #[schema(default = "1", min = 1)]
        count: Number,
    },
    /// Those with the least share of their health.
    Weakest {
        /// Within how many metres.
        #[schema(above = 0)]
        radius: Number,
        /// How many.
        #[schema(default = "1", min = 1)]
        count: Number,
    },
    /// Those for whom a formula is highest, and of equals the nearest.
    Best {
        /// Within how many metres.
        #[schema(above = 0)]
        radius: Number,
        /// The formula, with each as `target`.
        by: Number,
        /// How many.
        #[schema(default = "1", min = 1)]
        count: Number,
    },
    /// Some at random, none twice.
    Random {
        /// Within how many metres.
        #[schema(above = 0)]
        radius: Number,
        /// How many.
        #[schema(default = "1", min = 1)]
        count: Number,
    },
    /// All in a shape, nearest first.
    InShape {
        /// The shape.
        shape: Shape,
    },
    /// From the target to the nearest other, and on from each to the next, none twice.
    Chain {
        /// How far it can jump.
        #[schema(above = 0)]
        radius: Number,
        /// How many jumps.
        #[schema(min = 1)]
        jumps: Number,
        /// Whether the target itself comes first.
        includes_first: bool,
    },
    /// Those of whom the one that it starts from keeps the most of a score, wherever they are.
    Highest {
        /// The score.
        score: ScoreId,
        /// How many.
        #[schema(default = "1", min = 1)]
        count: Number,
    },
    /// Everybody in the world, wherever they are, in a fixed order. This is for games with no space.
    Everyone {
        /// How many of them, at random. Left out, all.
        #[schema(min = 1)]
        pick: Option<Number>,
    },
    /// A search that another crate adds.
    Native(Native<dyn NativeSelector>),
}

impl Schema for Selector {
    fn shape() -> scathe_data::Shape {
        scathe_data::Shape::Either(&[Subject::shape, Search::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let is_bare = node.name().is_some_and(|name| node.is_bare(&name.text));
        // It is the one search with no field that must be written.
        if (is_bare && !node.is_named("Everyone")) || node.as_str().is_some() {
            return Subject::decode(node, cx).map(Self::One);
        }
        Box::decode(node, cx).map(Self::Many)
    }
}

/// How many metres a search for the nearest first looks.
const FIRST_REACH: f32 = 4.0;

/// A number as a count of things, which no search exceeds.
fn count(number: &Number, scope: &Scope<'_>) -> usize {
    (number.value(scope) as usize).min(1024)
}

fn keep_at_random(found: &mut Vec<Contact>, most: &Number, scope: &Scope<'_>, site: Site) {
    let most = count(most, scope).min(found.len());
    for at in 0..most {
        let pick = scope.view.draw_bits(scope.drawer(), site) % (found.len() - at) as u64;
        found.swap(at, at + pick as usize);
    }
    found.truncate(most);
}

impl Selector {
    /// The first that it finds that is `wanted`.
    pub(crate) fn first(
        &self,
        scope: &Scope<'_>,
        site: Site,
        wanted: impl Fn(&ActorId) -> bool,
    ) -> Option<ActorId> {
        match self {
            Self::One(subject) => scope.who(*subject).filter(wanted),
            Self::Many(search) => {
                let mut found = Found::new();
                search.run(scope, site, &mut found);
                found.iter().map(|contact| contact.actor).find(wanted)
            }
        }
    }
}

impl Search {
    pub(super) fn run(&self, scope: &Scope<'_>, site: Site, found: &mut Vec<Contact>) {
        let (view, cast) = (scope.view, &scope.frame.cast);
        let is_chain = matches!(self.method, Method::Chain { .. });
        let centre = self.around.or(is_chain.then_some(Subject::Target));
        let pose = scope.who(centre.unwrap_or(Subject::This)).and_then(|actor| view.pose(actor));
        let origin = cast.point.filter(|_| centre.is_none()).or(pose.map(|pose| pose.position));
        let facing = pose.map_or(Vec3::FORWARD, |pose| pose.facing());
        let sphere = |radius: &Number| Figure::Sphere { radius: extent(radius.value(scope)) };
        let within = |figure, origin: Option<Vec3>, found: &mut Vec<Contact>| {
            found.clear();
            origin.inspect(|&origin| view.overlap(&Area::new(figure, origin, facing), 0, found));
            found.retain(|contact| self.accepts(scope, contact.actor, origin));
        };
        match &self.method {
            Method::InShape { shape } => within(shape.figure(scope), origin, found),
            Method::Nearest { radius, count: most } => {
                let (radius, most) = (extent(radius.value(scope)), count(most, scope));
                origin.inspect(|&origin| self.nearest(scope, origin, radius, most, found));
            }
            Method::Weakest { radius, count: most } => {
                within(sphere(radius), origin, found);
                let health = |it: &Contact| {
                    view.health_of(it.actor).map_or(1.0, |stat| view.fraction(it.actor, stat))
                };
                found.sort_by(|a, b| health(a).total_cmp(&health(b)));
                found.truncate(count(most, scope));
            }
            Method::Best { radius, by, count: most } => {
                within(sphere(radius), origin, found);
                // Each one's rank stands in for its distance, which is no longer needed.
                found.iter_mut().for_each(|it| {
                    it.distance = -by.value(&view.scope(&scope.frame.aimed_at(Some(it.actor))))
                });
                found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
                found.truncate(count(most, scope));
            }
            Method::Random { radius, count: most } => {
                within(sphere(radius), origin, found);
                keep_at_random(found, most, scope, site);
            }
            Method::Highest { score, count: most } => {
                let ranking =
                    scope.who(centre.unwrap_or(Subject::This)).map(|it| view.ranking(it, *score));
                let ranked = ranking.into_iter().flatten().map(|(actor, _)| actor);
                let accepted = ranked.filter(|&actor| self.accepts(scope, actor, origin));
                found.extend(
                    accepted.take(count(most, scope)).map(|actor| Contact::new(actor, 0.0)),
                );
            }
            Method::Everyone { pick } => {
                let bodies = view
                    .state
                    .roster
                    .ids()
                    .filter(|&it| !view.is_placed(it) && self.accepts(scope, it, origin));
                found.extend(bodies.map(|actor| Contact::new(actor, 0.0)));
                pick.as_ref().inspect(|most| keep_at_random(found, most, scope, site));
            }
            Method::Chain { radius, jumps, includes_first } => {
                let Some(first) = centre.and_then(|centre| scope.who(centre)) else { return };
                found.push(Contact::new(first, 0.0));
                let (mut near, reach) = (Found::new(), sphere(radius));
                for _ in 0..count(jumps, scope) {
                    within(reach, view.position(found.last().map(|last| last.actor)), &mut near);
                    let is_new =
                        |next: &&Contact| found.iter().all(|done| done.actor != next.actor);
                    let Some(&next) = near.iter().find(is_new) else { break };
                    found.push(next);
                }
                if !(*includes_first && self.accepts(scope, first, None)) {
                    found.remove(0);
                }
            }
            Method::Native(native) => {
                native.select(scope, &mut |actor| found.push(Contact::new(actor, 0.0)));
                found.retain(|contact| self.accepts(scope, contact.actor, origin));
            }
        }
    }

    /// Looks close by first, so that a wide radius costs nothing in a crowd.
    fn nearest(
        &self,
        scope: &Scope<'_>,
        origin: Vec3,
        radius: f32,
        most: usize,
        found: &mut Vec<Contact>,
    ) {
        // A condition with chance in it must be asked once of each.
        let is_pure = self.when.as_ref().is_none_or(|when| when.number().is_pure());
        let mut reach = if is_pure { FIRST_REACH } else { radius };
        loop {
            let (is_last, mut wanted) = (reach * 2.0 >= radius, most);
            let figure = Figure::Sphere { radius: if is_last { radius } else { reach } };
            scope.view.overlap(&Area::new(figure, origin, Vec3::FORWARD), 0, found);
            found.retain(|it| {
                let is_kept = wanted > 0
                    && (is_last || it.distance <= reach)
                    && self.accepts(scope, it.actor, Some(origin));
                wanted -= usize::from(is_kept);
                is_kept
            });
            if is_last || wanted == 0 {
                return;
            }
            reach *= 3.0;
        }
    }

    fn accepts(&self, scope: &Scope<'_>, actor: ActorId, origin: Option<Vec3>) -> bool {
        let (view, doer, cast) = (scope.view, scope.agent(), &scope.frame.cast);
        (view.is_alive(actor) || (self.includes_dead && view.exists(actor)))
            && (self.includes_self || doer != Some(actor))
            && view.passes_for(doer.or(cast.direct), cast.on_behalf_of(), actor, self.filter)
            && view.matches(actor, &self.tags)
            && (!self.requires_sight || view.is_in_sight(origin, actor))
            && (matches!(self.method, Method::InShape { .. } | Method::Everyone { pick: None })
                || view.can_target(doer, actor))
            && view.scope(&scope.frame.aimed_at(Some(actor))).allows(&self.when)
    }
}
