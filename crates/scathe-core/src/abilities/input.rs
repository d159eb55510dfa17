//! Players' input: declared actions, frames of what is held, and the presses between frames.

use scathe_data::{Id, Record, Schema};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{AbilityDef, Activated, Activation, ActivationKey, activate, release};
use crate::world::{Attempt, Sim, View};
use crate::{AbilityId, ActorId, Refusal, Rules, Tick, Vec3};

/// A frame aims at most this many inputs, and presses that aim at nothing are numbered after them.
const AIMS_PER_FRAME: usize = 4;

/// Something that a player can press or move.
#[derive(Debug, Schema)]
pub struct InputDef {
    /// What it is.
    #[schema(default = "Button")]
    kind: InputKind,
    /// What a press of it can aim at.
    command: Option<InputCommand>,
}

/// An input's id.
pub type InputId = Id<InputDef>;

impl Record for InputDef {
    const REGISTRY: &'static str = "inputs";
    const NOUN: &'static str = "input";
}

/// What an input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
enum InputKind {
    /// It is held or not, and can start abilities.
    Button,
    /// It has a position, which only the game reads.
    Axis,
}

/// What a press can aim at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(super) enum InputCommand {
    /// An actor.
    Target,
    /// A point.
    Point,
    /// Either, or both.
    TargetPoint,
}

impl InputDef {
    /// Whether a press of it can aim at an actor.
    pub fn takes_target(&self) -> bool {
        self.carries(InputCommand::Target)
    }

    /// Whether a press of it can aim at a point.
    pub fn takes_point(&self) -> bool {
        self.carries(InputCommand::Point)
    }

    pub(super) fn is_button(&self) -> bool {
        self.kind == InputKind::Button
    }

    pub(crate) fn can_start(&self, ability: Option<&AbilityDef>) -> bool {
        self.is_button() && ability.and_then(AbilityDef::aims_at).is_none_or(|it| self.carries(it))
    }

    pub(super) fn carries(&self, wanted: InputCommand) -> bool {
        self.command
            .is_some_and(|command| command == wanted || command == InputCommand::TargetPoint)
    }
}

/// What a player holds in one of their ticks. What they did not hold in their last frame is pressed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputFrame {
    pub(crate) actor: ActorId,
    tick: Tick,
    rewind: u32,
    late: u32,
    held: SmallVec<[InputId; 4]>,
    aims: SmallVec<[Aim; 1]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Aim {
    input: InputId,
    target: Option<ActorId>,
    point: Option<Vec3>,
}

impl InputFrame {
    /// A frame in which nothing is held. Each of an actor's frames has a later `tick` than the last.
    pub fn new(actor: ActorId, tick: Tick) -> Self {
        Self { actor, tick, rewind: 0, late: 0, held: SmallVec::new(), aims: SmallVec::new() }
    }

    /// Holds an input.
    #[must_use]
    pub fn holding(mut self, input: InputId) -> Self {
        if !self.held.contains(&input) {
            self.held.push(input);
        }
        self
    }

    /// Holds an input, and says what a press of it aims at. A frame can aim four.
    #[must_use]
    pub fn aiming(mut self, input: InputId, target: Option<ActorId>, point: Option<Vec3>) -> Self {
        self.aims.push(Aim { input, target, point });
        self.holding(input)
    }

    /// Says how many ticks behind the world its player sees others.
    #[must_use]
    pub fn rewound(self, ticks: u32) -> Self {
        Self { rewind: ticks, ..self }
    }

    /// Says that it was made this many ticks ago, up to the setting `max_rewind`.
    ///
    /// Its presses are judged, and their cooldowns start, as of then, so lag neither costs a use nor gains one.
    #[must_use]
    pub fn late_by(self, ticks: u32) -> Self {
        Self { late: ticks, ..self }
    }

    fn check(&self, view: View<'_>) -> Result<(), Refusal> {
        view.require(self.actor)?;
        view.rules.check_all(self.held.iter().copied())?;
        for aim in &self.aims {
            let def = view.rules.check(aim.input)?;
            let takes = |is_given: bool, command| !is_given || def.carries(command);
            let is_declared = takes(aim.target.is_some(), InputCommand::Target)
                && takes(aim.point.is_some(), InputCommand::Point);
            Refusal::BadInput.unless(is_declared && self.aims.len() <= AIMS_PER_FRAME)?;
        }
        let is_stale =
            |row: &InputState| matches!(row, InputState::Last(last) if *last >= self.tick);
        Refusal::StaleInput.unless(view.state.inputs.find(self.actor, is_stale).is_none())
    }
}

/// What is known of an actor's last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum InputState {
    Last(Tick),
    Held(InputId),
}

/// An ability that an input starts for one actor, in place of those that declare that input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Binding {
    pub input: InputId,
    pub ability: AbilityId,
}

pub(crate) fn bind(
    sim: &mut Sim<'_>,
    actor: ActorId,
    input: InputId,
    ability: Option<AbilityId>,
) -> Result<(), Refusal> {
    check_binding(sim.rules, input, ability)?;
    sim.state.bindings.take(actor, |it| it.input == input);
    ability.inspect(|&ability| sim.state.bindings.push(actor, Binding { input, ability }));
    Ok(())
}

pub(crate) fn check_binding(
    rules: &Rules,
    input: InputId,
    ability: Option<AbilityId>,
) -> Result<(), Refusal> {
    let ability = ability.map(|it| rules.check(it)).transpose()?;
    Refusal::BadInput.unless(rules.check(input)?.can_start(ability))
}

impl View<'_> {
    /// The ability that a press of `input` starts for `actor`. Of several, the first.
    pub(crate) fn bound(&self, actor: ActorId, input: InputId) -> Option<AbilityId> {
        let bound = self.state.bindings.find(actor, |it| it.input == input).map(|it| it.ability);
        let mut declared =
            self.rules.all::<AbilityDef>().iter().filter(|(_, def)| def.input == Some(input));
        bound.or_else(|| {
            declared.find(|&(it, _)| self.ability_level(actor, it).is_some()).map(|(it, _)| it)
        })
    }
}

/// What a press did to one ability that is bound to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Press {
    /// The ability.
    pub ability: AbilityId,
    /// The input.
    pub input: InputId,
    /// What a client and a server both call this press.
    pub key: ActivationKey,
    /// What became of it.
    pub result: Result<Activated, Refusal>,
}

pub(crate) fn take_frame(sim: &mut Sim<'_>, frame: &InputFrame) -> Result<Vec<Press>, Refusal> {
    frame.check(sim.view())?;
    let (actor, rules, rewind) =
        (frame.actor, sim.rules, frame.rewind.min(sim.rules.settings().max_rewind()));
    let was_held = |input| sim.state.inputs.rows(actor).contains(&InputState::Held(input));
    let pressed: SmallVec<[InputId; 4]> =
        frame.held.iter().copied().filter(|&input| !was_held(input)).collect();
    let let_go =
        |row: &InputState| if let InputState::Held(input) = *row { Some(input) } else { None };
    let released: SmallVec<[InputId; 4]> = sim
        .state
        .inputs
        .rows(actor)
        .iter()
        .filter_map(let_go)
        .filter(|input| !frame.held.contains(input))
        .collect();

    sim.state.inputs.set(actor, InputState::Last(frame.tick));
    frame.held.iter().for_each(|&input| sim.state.inputs.push(actor, InputState::Held(input)));
    sim.state
        .runs
        .rows_mut(actor)
        .iter_mut()
        .filter(|run| run.key.is_some())
        .for_each(|run| run.rewind = rewind);
    let late = frame.late.min(rules.settings().max_rewind());
    release(sim, actor, late, |ability, input| {
        input.or(rules[ability].input).is_some_and(|input| released.contains(&input))
    });
    if pressed.is_empty() {
        return Ok(Vec::new());
    }

    // Ordinals count every bound ability, granted or not, so that a client needs no state to agree.
    let declared = rules
        .all::<AbilityDef>()
        .iter()
        .filter_map(|(ability, def)| Some((def.input?, ability, true)));
    let bindings: SmallVec<[_; 4]> = sim.state.bindings.rows(actor).into();
    let bound = declared.chain(bindings.iter().map(|it| (it.input, it.ability, false)));

    let mut presses = Vec::new();
    for (edge, (input, ability, is_declared)) in
        bound.filter(|(input, ..)| pressed.contains(input)).enumerate()
    {
        let is_replaced = is_declared && bindings.iter().any(|it| it.input == input);
        if is_replaced || sim.view().ability_level(actor, ability).is_none() {
            continue;
        }
        let aim = frame.aims.iter().enumerate().find(|(_, aim)| aim.input == input);
        let ordinal = aim.map_or(AIMS_PER_FRAME + edge, |(at, _)| at) as u16;
        let key = ActivationKey { input_tick: frame.tick, ordinal };
        let (target, point) =
            aim.map_or((None, None), |(_, aim)| (sim.view().present(aim.target), aim.point));
        let request = Activation {
            target,
            point,
            rewind,
            late,
            key: Some(key),
            input: Some(input),
            ..Activation::new(actor, ability).held()
        };
        let result = activate(sim, &request)
            .inspect_err(|&it| sim.note(actor, Attempt::Ability(ability), Some(it)));
        presses.push(Press {
            ability,
            input,
            key,
            result: result.map_err(|denial| denial.refusal),
        });
    }
    Ok(presses)
}
