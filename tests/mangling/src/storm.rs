//! Commands for any rules.

use scathe_core::data::Record;
use scathe_core::*;

use crate::fight::Fight;

impl Fight {
    pub(crate) fn any<T: Record>(&mut self) -> Option<Id<T>> {
        let declared: Vec<_> = self.world.rules().declared().map(|(id, _)| id).collect();
        self.chance.choice(declared)
    }

    pub(crate) fn actor(&mut self) -> ActorId {
        let actors: Vec<_> = self.world.actors().take(16).map(|it| it.id()).collect();
        self.chance.choice(actors).unwrap_or(ActorId::NOBODY)
    }

    pub(crate) fn point(&mut self) -> Vec3 {
        Vec3::new(self.chance.f32() * 4.0 - 2.0, 0.0, self.chance.f32() * 4.0 - 2.0)
    }

    /// `None` stands for a step, as does a command for which the rules have no record.
    pub(crate) fn next_command(&mut self) -> Option<Command> {
        let (actor, other) = (self.actor(), self.actor());
        match self.chance.u8(..16) {
            0..4 => None,
            4..8 => self.about_abilities(actor, other),
            8..12 => self.about_numbers(actor, other),
            12..14 => self.about_lives(actor, other),
            _ => self.about_items(actor, other),
        }
    }

    fn about_abilities(&mut self, actor: ActorId, other: ActorId) -> Option<Command> {
        let found = self.world.actor(actor).ok()?;
        let running = found.running().map(|it| it.ability);
        let own: Vec<_> = found.abilities().chain(running).collect();
        let ability = self.chance.choice(own).or_else(|| self.any())?;
        let frame = InputFrame::new(actor, self.world.tick());
        Some(match self.chance.u8(..20) {
            0..5 => Activation::new(actor, ability).at(other).held_for(self.chance.u32(..9)).into(),
            5 | 6 => Activation::new(actor, ability).at_point(self.point()).into(),
            7..10 => frame.holding(self.any()?).rewound(self.chance.u32(..4)).into(),
            10 => frame.into(),
            11 | 12 => Command::GrantAbility { actor, ability: self.any()?, level: 2.0 },
            13 => Command::RevokeAbility { actor, ability },
            14 => Command::Release { actor, ability },
            15 => Command::Interrupt { actor, ability },
            16 => Command::RefundCooldown { actor, ability, ticks: self.chance.u32(..99) },
            17 => Command::ReportWall { actor },
            18 => Command::Deliver { payload: actor, contact: Contact::new(other, 1.0) },
            _ => {
                Command::Raise { actor, event: self.any()?, by: Some(other), values: Values::new() }
            }
        })
    }

    fn about_numbers(&mut self, actor: ActorId, other: ActorId) -> Option<Command> {
        let (value, ticks) = (self.chance.f32() * 30.0, self.chance.u32(..40));
        let held: Vec<_> = self.world.actor(actor).ok()?.effects().map(|it| it.effect).collect();
        let effect = self.chance.choice(held).or_else(|| self.any())?;
        Some(match self.chance.u8(..21) {
            0..5 => Hit::new(actor, self.any()?, value).by(other).into(),
            5..9 => Application::new(actor, self.any()?).by(other).into(),
            9 | 10 => Application::new(actor, effect).by(other).into(),
            11 => Command::RemoveEffect { actor, which: effect.into(), stacks: Some(1) },
            12 => Command::Shorten { actor, which: effect.into(), ticks },
            13 => Command::Lengthen { actor, which: effect.into(), ticks },
            14 => Heal::new(actor, value).by(other).into(),
            15 => Command::GrantTag { actor, tag: self.any()? },
            16 => Command::AddModifier { actor, stat: self.any()?, op: ModOp::Flat, value },
            17 => Command::ChangeResource { actor, stat: self.any()?, change: -value, by: None },
            18 => Command::ChangeScore { actor, score: self.any()?, towards: other, change: value },
            19 => Explosion::new(self.any()?, self.point()).by(other).into(),
            _ => Command::AdvanceClock { actor, clock: self.any()? },
        })
    }

    fn about_lives(&mut self, actor: ActorId, other: ActorId) -> Option<Command> {
        Some(match self.chance.u8(..12) {
            0 => Command::Revive { actor, fraction: 1.0 },
            1 => Command::Respawn { actor, at: Some(self.point()) },
            2 => Command::SetOwner { actor, owner: Some(other) },
            3 => Command::SetPlayer { actor, player: Some(PlayerId(self.chance.u64(..3))) },
            4 => Command::SetFaction { actor, faction: self.any() },
            5 => Spawn::new(self.any()?).at(self.point()).into(),
            6 => Spawn::new(self.any()?).owned_by(other).lasting(20).at(self.point()).into(),
            7 => Spawn::from_record(self.world.actor(actor).ok()?.record()).into(),
            8 => Command::Despawn { actor },
            9 => Command::Kill { actor, by: Some(other) },
            _ => Placing::new(self.any()?, self.point()).by(actor).into(),
        })
    }

    fn about_items(&mut self, actor: ActorId, other: ActorId) -> Option<Command> {
        let (stack, slot) = (ItemStack::new(self.any()?, 2), self.any());
        Some(match self.chance.u8(..12) {
            0..3 => Command::Equip { actor, slot: slot?, stack },
            3 => Command::Equip { actor, slot: slot?, stack: stack.enchanted(self.any()?, 1) },
            4 => Command::Unequip { actor, slot: slot? },
            5 => Command::ChangeItemResource {
                actor,
                slot: slot?,
                resource: self.any()?,
                change: -9.0,
            },
            6 => Command::UseItem { actor, item: stack.item(), on: ItemUse::Coat(slot?) },
            7 => Command::UseItem { actor, item: stack.item(), on: ItemUse::Set(self.point()) },
            8 => Command::DropStack { stack, at: self.point(), ticks: Some(30) },
            9 => Command::DropLoot { table: self.any()?, from: actor, by: Some(other) },
            10 => Command::PickUp { actor, drop: other },
            _ => Command::Open { actor, container: other },
        })
    }
}
