//! The world: it owns the state and the order of things, and holds no rule itself.

mod actor_ref;
mod command;
mod event;
mod execute;
mod hud;
mod life;
mod reading;
mod record;
mod refusal;
mod reports;
mod sim;
mod spawn;
mod state;
mod step;
mod summons;

pub use actor_ref::ActorRef;
pub use command::{Command, Outcome};
pub use event::{Cause, Event, EventKind};
pub use hud::{Described, StatChange, Tooltip};
pub(crate) use life::{despawn, despawn_at, fill_resources, kill_if_spent, spawn_placed};
pub use record::ActorRecord;
pub(crate) use refusal::Denial;
pub use refusal::Refusal;
pub(crate) use reports::Reports;
pub use reports::{Attempt, Why};
pub(crate) use sim::{Sim, View};
pub use spawn::Spawn;
pub(crate) use state::State;
pub(crate) use step::set_alarm;
pub(crate) use summons::{SummonDef, match_pet_grant};

use crate::actions::Work;
use crate::grants::GrantId;
use crate::keeping::Recorder;
use crate::{
    Activated, Activation, ActorId, Application, Applied, ArchetypeId, Heal, Healed, Hit,
    HitReport, Host, InputFrame, ItemStack, ModOp, Press, Rules, SlotId, StatId, abilities, damage,
    effects, items, loot,
};

/// Everything that changes in a fight.
///
/// A tick is: the game's commands, the host's movement, and then [`World::step`]. Each command is
/// carried out at once, with all that it sets off. One that is refused changes nothing.
#[derive(Debug)]
pub struct World {
    pub(crate) rules: Rules,
    pub(crate) state: State,
    pub(crate) work: Work,
    pub(crate) recorder: Option<Box<Recorder>>,
    /// The actors that have something due in the step under way.
    woken: step::Woken,
}

impl World {
    /// An empty world at tick 0. All its chance derives from `seed`.
    pub fn new(rules: &Rules, seed: u64) -> Self {
        Self {
            rules: rules.clone(),
            state: State::new(rules, seed),
            work: Work::default(),
            recorder: None,
            woken: step::Woken::default(),
        }
    }

    #[inline]
    pub(crate) fn sim<'a>(&'a mut self, host: &'a dyn Host) -> Sim<'a> {
        Sim::new(&self.rules, &mut self.state, host, &mut self.work)
    }

    /// The one way in. `carry_out` does what `command` says, which is made only if somebody needs it.
    #[inline]
    fn enter<T>(
        &mut self,
        host: &dyn Host,
        command: impl Fn() -> Command,
        carry_out: impl FnOnce(&mut Sim<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        Refusal::NotPredicted.unless(!self.state.is_replica || command().is_predicted())?;
        let tape = self.tape(&self.rules, host);
        let result = carry_out(&mut self.sim(tape.as_deref().map_or(host, |it| it)));
        tape.inspect(|tape| self.record_command(&command(), tape));
        result
    }

    /// Carries out any command. The methods below do the same for the commonest, with typed answers.
    ///
    /// # Errors
    /// Why it was refused.
    pub fn run(
        &mut self,
        command: impl Into<Command>,
        host: &dyn Host,
    ) -> Result<Outcome, Refusal> {
        let command = command.into();
        self.enter(
            host,
            || command.clone(),
            |sim| sim.command(command.attempt(), |sim| execute::execute(sim, &command)),
        )
    }

    /// Spawns an actor of an archetype.
    ///
    /// # Errors
    /// If the archetype is from other rules, or the world is full.
    pub fn spawn(&mut self, archetype: ArchetypeId, host: &dyn Host) -> Result<ActorId, Refusal> {
        self.spawn_with(Spawn::new(archetype), host)
    }

    /// Spawns an actor with an owner, a player, a faction or a record.
    ///
    /// # Errors
    /// If anything that it names is unknown, or the world is full.
    pub fn spawn_with(&mut self, spawn: Spawn, host: &dyn Host) -> Result<ActorId, Refusal> {
        self.enter(
            host,
            || spawn.clone().into(),
            |sim| sim.command(None, |sim| Ok(life::spawn(sim, &spawn, None)?)),
        )
    }

    /// Takes an actor out of the world, with no death.
    ///
    /// # Errors
    /// If it is gone already.
    pub fn despawn(&mut self, actor: ActorId, host: &dyn Host) -> Result<(), Refusal> {
        self.run(Command::Despawn { actor }, host).map(drop)
    }

    /// Lands a hit. That its victim refused it is an answer, in [`HitReport::verdict`].
    ///
    /// # Errors
    /// If it names something unknown, or a number in it is not finite.
    #[inline]
    pub fn hit(&mut self, hit: Hit, host: &dyn Host) -> Result<HitReport, Refusal> {
        self.enter(
            host,
            || hit.clone().into(),
            |sim| sim.command(Some(hit.attempt()), |sim| Ok(damage::land(sim, &hit)?)),
        )
    }

    /// Heals.
    ///
    /// # Errors
    /// If its target is dead or has no health, or it names something unknown.
    pub fn heal(&mut self, heal: Heal, host: &dyn Host) -> Result<Healed, Refusal> {
        self.enter(
            host,
            || heal.clone().into(),
            |sim| {
                sim.command(Some((heal.target, Attempt::Heal)), |sim| Ok(damage::heal(sim, &heal)?))
            },
        )
    }

    /// Applies an effect.
    ///
    /// # Errors
    /// Why it was refused, such as [`Refusal::Immune`].
    pub fn apply(&mut self, application: Application, host: &dyn Host) -> Result<Applied, Refusal> {
        let attempt = Some((application.target, Attempt::Effect(application.effect)));
        self.enter(
            host,
            || application.clone().into(),
            |sim| {
                sim.command(attempt, |sim| {
                    Ok(effects::apply(sim, &application, effects::Manner::Plain)?)
                })
            },
        )
    }

    /// Starts an ability, and runs it up to its first wait.
    ///
    /// # Errors
    /// The first reason why it cannot start.
    pub fn activate(
        &mut self,
        activation: Activation,
        host: &dyn Host,
    ) -> Result<Activated, Refusal> {
        let attempt = Some((activation.actor, Attempt::Ability(activation.ability)));
        self.enter(
            host,
            || activation.clone().into(),
            |sim| sim.command(attempt, |sim| abilities::activate(sim, &activation)),
        )
    }

    /// Takes a player's input, and gives what each press in it did.
    ///
    /// # Errors
    /// If the frame is not later than the last, or aims an input that is not declared to be aimed.
    pub fn input(&mut self, frame: InputFrame, host: &dyn Host) -> Result<Vec<Press>, Refusal> {
        self.enter(
            host,
            || frame.clone().into(),
            |sim| {
                sim.command(Some((frame.actor, Attempt::Other)), |sim| {
                    Ok(abilities::take_frame(sim, &frame)?)
                })
            },
        )
    }

    /// Puts a stack in a slot, and gives what was there.
    ///
    /// # Errors
    /// If it does not fit.
    pub fn equip(
        &mut self,
        actor: ActorId,
        slot: SlotId,
        stack: impl Into<ItemStack>,
        host: &dyn Host,
    ) -> Result<Option<ItemStack>, Refusal> {
        let stack = stack.into();
        self.enter(
            host,
            || Command::Equip { actor, slot, stack: stack.clone() },
            |sim| sim.on(actor, |sim| items::equip(sim, actor, slot, &stack)),
        )
    }

    /// Empties a slot, and gives what was there.
    ///
    /// # Errors
    /// If the actor or the slot is unknown.
    pub fn unequip(
        &mut self,
        actor: ActorId,
        slot: SlotId,
        host: &dyn Host,
    ) -> Result<Option<ItemStack>, Refusal> {
        self.enter(
            host,
            || Command::Unequip { actor, slot },
            |sim| sim.on(actor, |sim| items::unequip(sim, actor, slot)),
        )
    }

    /// Adds a modifier that lasts until [`World::revoke`].
    ///
    /// # Errors
    /// If the stat is a resource, or the value is not finite.
    #[inline]
    pub fn add_modifier(
        &mut self,
        actor: ActorId,
        stat: StatId,
        op: ModOp,
        value: f32,
        host: &dyn Host,
    ) -> Result<GrantId, Refusal> {
        self.enter(
            host,
            || Command::AddModifier { actor, stat, op, value },
            |sim| sim.on(actor, |sim| execute::add_modifier(sim, actor, stat, op, value)),
        )
    }

    /// Takes back a modifier or an ability that the game gave.
    ///
    /// # Errors
    /// If the actor has no such grant from the game.
    #[inline]
    pub fn revoke(
        &mut self,
        actor: ActorId,
        grant: GrantId,
        host: &dyn Host,
    ) -> Result<(), Refusal> {
        self.enter(
            host,
            || Command::Revoke { actor, grant },
            |sim| sim.on(actor, |sim| execute::revoke(sim, actor, grant)),
        )
    }

    /// Takes a drop out of the world, and gives its stack for the game's inventory.
    ///
    /// # Errors
    /// If the actor has no right to it.
    pub fn pick_up(
        &mut self,
        actor: ActorId,
        drop: ActorId,
        host: &dyn Host,
    ) -> Result<ItemStack, Refusal> {
        self.enter(
            host,
            || Command::PickUp { actor, drop },
            |sim| sim.on(actor, |sim| loot::pick_up(sim, actor, drop)),
        )
    }

    /// Opens a container, and gives what it holds for this opener.
    ///
    /// # Errors
    /// If it holds nothing more for them.
    pub fn open(
        &mut self,
        actor: ActorId,
        container: ActorId,
        host: &dyn Host,
    ) -> Result<Vec<ItemStack>, Refusal> {
        self.enter(
            host,
            || Command::Open { actor, container },
            |sim| sim.on(actor, |sim| loot::open(sim, container, actor)),
        )
    }
}

/// A copy of the state, with none of the events, requests or logs that wait to be taken.
impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self::new(&self.rules, 0);
        copy.state.copy_from(&self.state);
        copy
    }
}
