//! What a game shows and plays: cues, presentation fields and players' text.

mod fields;
mod text;

use scathe_data::{Decoder, Id, Node, Record, Schema};
use scathe_expr::math;
use serde::{Deserialize, Serialize};

pub use fields::{FieldDef, FieldId, FieldKind};
pub(crate) use fields::{FieldValue, bump, reset_field, set_field};
pub use text::Ui;
pub(crate) use text::{MessageKey, Messages};

use crate::chance::Site;
use crate::formulas::{Cast, Declarations, Frame};
use crate::world::{Sim, View};
use crate::{ActorId, Credit, EventKind, PlayerId, Refusal, Tick, Values, Vec3};

/// Something for a game to show or play, such as a sound or a burst of sparks.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub struct CueDef {
    /// How far it carries, in metres.
    #[schema(default = "32", above = 0)]
    max_distance: f32,
    /// Who is to get it.
    #[schema(default = "Everyone")]
    audience: Audience,
    /// The numbers that go with it, each with its default.
    #[schema(context = "constant")]
    values: Declarations,
    /// The namespace whose allowance of far cues it draws on.
    #[schema(skip)]
    namespace: Site,
}

/// A cue's id.
pub type CueId = Id<CueDef>;

impl Record for CueDef {
    const REGISTRY: &'static str = "cues";
    const NOUN: &'static str = "cue";
}

impl CueDef {
    fn check(&mut self, _: &Node, cx: &mut Decoder<'_>) {
        self.namespace = Site::named(cx.record_key().split(':').next().unwrap_or_default());
    }

    /// The names of the values that go with it.
    pub fn value_names(&self) -> impl Iterator<Item = &str> {
        self.values.names()
    }
}

/// Who is to get a cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
enum Audience {
    /// Every player in range.
    Everyone,
    /// The players who answer for its source and its target.
    Involved,
    /// Those, and the members of their parties.
    Party,
    /// The player who answers for its source.
    Source,
    /// The player who answers for its target.
    Target,
}

/// A cue to play, or one that was played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cue {
    /// The cue.
    pub cue: CueId,
    /// Who caused it.
    pub by: Option<ActorId>,
    /// Whom it plays on.
    pub on: Option<ActorId>,
    /// Where it plays, if not on an actor.
    pub point: Option<Vec3>,
    /// How far it carries. One that was played always says.
    pub range: Option<f32>,
    /// Its values. One that was played has all that it declares.
    pub values: Values,
    /// What a client and a server both call it, if a pressed ability played it.
    pub beat: Option<crate::Beat>,
}

impl Cue {
    /// A cue that plays nowhere in particular.
    pub fn new(cue: CueId) -> Self {
        Self {
            cue,
            by: None,
            on: None,
            point: None,
            range: None,
            values: Values::new(),
            beat: None,
        }
    }

    /// Says who caused it.
    #[must_use]
    pub fn by(self, source: impl Into<Option<ActorId>>) -> Self {
        Self { by: source.into(), ..self }
    }

    /// Plays it on an actor.
    #[must_use]
    pub fn on(self, actor: impl Into<Option<ActorId>>) -> Self {
        Self { on: actor.into(), ..self }
    }

    /// Plays it at a point.
    #[must_use]
    pub fn at(self, point: impl Into<Vec3>) -> Self {
        Self { point: Some(point.into()), ..self }
    }

    /// Makes it carry this far, in place of its own range.
    #[must_use]
    pub fn within(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Sets values that the cue declares.
    #[must_use]
    pub fn with_values(self, values: Values) -> Self {
        Self { values, ..self }
    }

    pub(crate) fn check(&self, view: View<'_>) -> Result<(), Refusal> {
        view.rules.check(self.cue)?.values.admit(&self.values)?;
        Refusal::unless_finite(self.range.unwrap_or(0.0))?;
        Refusal::BadNumber.unless(self.point.is_none_or(Vec3::is_sane))
    }
}

/// Whether a cue plays once or for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CuePhase {
    /// It plays once.
    Once,
    /// It starts, and plays until it is stopped.
    Start,
    /// It stops.
    Stop,
}

/// How many far cues one namespace has played in a tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct FarCues {
    namespace: Site,
    tick: Tick,
    count: u16,
}

pub(crate) fn play(sim: &mut Sim<'_>, mut cue: Cue, phase: CuePhase) {
    let (def, settings) = (&sim.rules[cue.cue], sim.rules.settings());
    let mut range = math::clamp(cue.range.unwrap_or(def.max_distance), 1.0, settings.max_cue_range);
    // A stop must reach everybody that the start did.
    if range > settings.near_cue_range
        && phase != CuePhase::Stop
        && !take_far_cue(sim, def.namespace)
    {
        range = settings.near_cue_range;
    }
    cue.range = Some(range);
    cue.values = def.values.complete(&cue.values, &sim.view().scope(&Frame::of(Cast::NOBODY)));
    sim.emit(EventKind::Cue { cue, phase });
}

fn take_far_cue(sim: &mut Sim<'_>, namespace: Site) -> bool {
    let (tick, counts) = (sim.state.tick, &mut sim.state.far_cues);
    counts.retain(|row| row.tick == tick);
    let at = counts.iter().position(|row| row.namespace == namespace).unwrap_or_else(|| {
        counts.push(FarCues { namespace, tick, count: 0 });
        counts.len() - 1
    });
    counts[at].count = counts[at].count.saturating_add(1);
    counts[at].count <= sim.rules.settings().far_cues_per_tick
}

impl View<'_> {
    /// A cue that has only a place, with the range and the values that it would be played with.
    pub(crate) fn with_defaults(&self, cue: Cue) -> Cue {
        let def = &self.rules[cue.cue];
        let range = math::clamp(def.max_distance, 1.0, self.rules.settings().max_cue_range);
        let values = def.values.complete(&cue.values, &self.scope(&Frame::of(Cast::NOBODY)));
        cue.within(range).with_values(values)
    }

    /// Whether `player` is in a cue's audience and, where both have a place, in its range.
    pub(crate) fn reaches(&self, cue: &Cue, player: PlayerId) -> bool {
        let Ok(def) = self.rules.check(cue.cue) else { return false };
        let player_of = |actor: Option<ActorId>| self.credit(self.present(actor)?).player();
        let involved = [player_of(cue.by), player_of(cue.on)];
        let is_meant = match def.audience {
            Audience::Everyone => true,
            Audience::Source => involved[0] == Some(player),
            Audience::Target => involved[1] == Some(player),
            Audience::Involved => involved.contains(&Some(player)),
            Audience::Party => {
                involved.into_iter().flatten().any(|other| self.are_partners(player, other))
            }
        };
        let listener = self.position(self.credited(Credit::Player(player)));
        let ends = cue.point.or_else(|| self.position(cue.on.or(cue.by))).zip(listener);
        is_meant
            && ends
                .is_none_or(|(from, to)| from.distance(to) <= cue.range.unwrap_or(def.max_distance))
    }
}
