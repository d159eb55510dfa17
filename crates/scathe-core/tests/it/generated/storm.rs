//! A game that sends whatever comes to mind: stale ids, absurd numbers and late frames included.

use scathe_core::data::Record;
use scathe_core::*;

use super::content::{PLAIN_STATS, RESOURCES};
use super::{Fight, Turn};

impl Fight {
    /// One of the generated records, whose keys are `letter` and a digit.
    pub(crate) fn any<T: Record>(&mut self, letter: &str) -> Id<T> {
        let is_numbered = |key: &str| {
            let rest = key.strip_prefix("g:").and_then(|name| name.strip_prefix(letter));
            rest.is_some_and(|rest| rest.parse::<u8>().is_ok())
        };
        let known = self.world.rules().declared().filter(|(_, key)| is_numbered(key));
        self.rng.choice(known.map(|(id, _)| id).collect::<Vec<_>>()).unwrap()
    }

    fn stat(&mut self, keys: &[&str]) -> StatId {
        let key = keys[self.rng.usize(..keys.len())];
        self.id(key)
    }

    /// One of the latest bodies, which may be dead or gone, or now and then a summon, a projectile or a zone.
    pub(crate) fn actor(&mut self) -> ActorId {
        match self.rng.u8(..12) {
            0 => self.among(|_| true),
            _ => *self.rng.choice(self.host.0.iter().rev().take(7)).unwrap(),
        }
    }

    /// One that [`Fight::actor`] has left behind.
    pub(crate) fn bystander(&mut self) -> ActorId {
        let latest: Vec<_> = self.host.0.iter().rev().take(7).copied().collect();
        self.among(|it| !latest.contains(&it.id()) && !it.is_placed())
    }

    fn among(&mut self, is_wanted: impl Fn(&ActorRef<'_>) -> bool) -> ActorId {
        let wanted: Vec<_> = self.world.actors().filter(is_wanted).map(|it| it.id()).collect();
        self.rng.choice(wanted).unwrap_or(ActorId::NOBODY)
    }

    fn number(&mut self) -> f32 {
        let absurd = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, -0.0, 1e-40];
        match self.rng.u8(..40) {
            0 => self.rng.choice(absurd).unwrap(),
            _ => self.rng.f32() * 24.0 - 4.0,
        }
    }

    fn ticks(&mut self) -> u32 {
        if self.rng.u8(..40) == 0 { u32::MAX } else { self.rng.u32(..9) }
    }

    pub(crate) fn hit(&mut self) -> Hit {
        let key = self.rng.choice(["g:cut", "g:burn"]).unwrap();
        Hit::new(self.actor(), self.id(key), self.number()).by(self.actor())
    }

    fn stack(&mut self) -> ItemStack {
        let (stack, keen) = (ItemStack::new(self.any("i"), 1), self.id("g:keen"));
        match self.rng.u8(..4) {
            0 => stack.enchanted(keen, 1).with_enchantment_value(keen, "edge", self.number()),
            1 => stack.at_level(self.number()).with_handle(self.rng.u64(..)),
            _ => stack,
        }
    }

    /// One that the actor has, more often than not.
    fn ability(&mut self, actor: ActorId) -> AbilityId {
        let own: Vec<_> = self.world.actor(actor).iter().flat_map(|it| it.abilities()).collect();
        let own = self.rng.choice(own).filter(|_| self.rng.u8(..4) > 0);
        own.unwrap_or_else(|| self.any("a"))
    }

    fn frame(&mut self, actor: ActorId, target: ActorId) -> InputFrame {
        let (late, rewind) = (self.rng.u32(..4), self.ticks());
        let tick = Tick(self.world.tick().0.saturating_sub(late.into()));
        let (frame, aimed) = (InputFrame::new(actor, tick), self.id("g:b1"));
        match self.rng.u8(..4) {
            0 => frame,
            1 => frame.holding(aimed).aiming(aimed, Some(target), None).rewound(rewind),
            _ => frame.holding(self.any("b")).late_by(late),
        }
    }

    pub(crate) fn next_turn(&mut self) -> Turn {
        let (actor, other) = (self.actor(), self.actor());
        Some(match self.rng.u8(..60) {
            0..16 => return None,
            16..20 => self.hit().into(),
            20..25 => {
                Application::new(actor, self.any("e")).by(other).at_level(self.number()).into()
            }
            25..30 => {
                Activation::new(actor, self.ability(actor)).at(other).held_for(self.ticks()).into()
            }
            30..35 => self.frame(actor, other).into(),
            35..41 => self.about_lives(actor, other),
            41..48 => self.about_numbers(actor, other),
            48..54 => self.about_abilities(actor, other),
            _ => self.about_items(actor, other),
        })
    }

    fn about_lives(&mut self, actor: ActorId, other: ActorId) -> Command {
        let player = PlayerId(self.rng.u64(..3));
        match self.rng.u8(..14) {
            0..3 => Command::Revive { actor, fraction: 1.0 },
            3 | 4 => Command::Respawn { actor, at: self.rng.bool().then_some(Vec3::FORWARD) },
            5 => Command::SetOwner { actor, owner: self.rng.bool().then_some(other) },
            6 => Command::SetPlayer { actor, player: self.rng.bool().then_some(player) },
            7 => Command::SetFaction { actor, faction: Some(self.any("f")) },
            8 => Spawn::new(self.any("k")).into(),
            9 => Spawn::new(self.any("k")).owned_by(other).lasting(self.ticks()).into(),
            10 => match self.world.actor(actor) {
                Ok(it) => Spawn::from_record(it.record()).into(),
                Err(_) => Spawn::new(self.any("k")).played_by(player).into(),
            },
            11 => Command::Despawn { actor },
            12 => Command::Kill { actor, by: Some(other) },
            _ => Placing::new(self.any("z"), Vec3::FORWARD).by(actor).into(),
        }
    }

    fn about_numbers(&mut self, actor: ActorId, other: ActorId) -> Command {
        let (number, ticks, which) =
            (self.number(), self.ticks(), self.any::<EffectDef>("e").into());
        let (plain, resource) = (self.stat(&PLAIN_STATS[..3]), self.stat(&RESOURCES));
        match self.rng.u8(..13) {
            0 => Heal::new(actor, number).by(other).into(),
            1 => Command::RemoveEffect { actor, which, stacks: None },
            2 => Command::Shorten { actor, which, ticks },
            3 => Command::Lengthen { actor, which, ticks },
            4 => Command::GrantTag { actor, tag: self.any("t.n") },
            5 | 6 => Command::RevokeTag { actor, tag: self.any("t.n") },
            7 => Command::SetBase { actor, stat: plain, value: Some(number) },
            8 => Command::AddModifier { actor, stat: plain, op: ModOp::Flat, value: number },
            9 => {
                Command::ChangeResource { actor, stat: resource, change: -number, by: Some(other) }
            }
            10 => Command::ChangeScore {
                actor,
                score: self.id("g:threat"),
                towards: other,
                change: number,
            },
            11 => Explosion::new(self.id("g:blast"), Vec3::FORWARD * number).into(),
            _ => Command::AdvanceClock { actor, clock: self.id("g:turn") },
        }
    }

    fn about_abilities(&mut self, actor: ActorId, other: ActorId) -> Command {
        let (ability, payload) = (self.ability(actor), self.among(|it| it.is_placed()));
        match self.rng.u8(..12) {
            0 => Command::RefundCooldown { actor, ability, ticks: self.ticks() },
            1 => Command::ReportWall { actor },
            2 => Command::Release { actor, ability },
            3 => Command::Cancel { actor, ability },
            4 => Command::Interrupt { actor, ability },
            5 => Command::GrantAbility { actor, ability: self.any("a"), level: self.number() },
            6 => Command::RevokeAbility { actor, ability },
            7 => Command::Bind { actor, input: self.any("b"), ability: Some(ability) },
            8 => Command::Raise {
                actor,
                event: self.id("g:ping"),
                by: Some(other),
                values: Values::new(),
            },
            9 => Command::StopPayload { payload, at: Vec3::FORWARD * self.number() },
            _ => Command::Deliver { payload, contact: Contact::new(other, self.number()) },
        }
    }

    fn about_items(&mut self, actor: ActorId, other: ActorId) -> Command {
        let (slot, stack) = (self.any("s"), self.stack());
        match self.rng.u8(..12) {
            0..4 => Command::Equip { actor, slot, stack },
            4 => Command::Unequip { actor, slot },
            5 => Command::ChangeItemResource {
                actor,
                slot,
                resource: self.id("g:wear"),
                change: -self.number(),
            },
            6..9 => {
                let uses = [ItemUse::Coat(slot), ItemUse::Dose(other), ItemUse::Set(Vec3::ZERO)];
                Command::UseItem { actor, item: stack.item(), on: self.rng.choice(uses).unwrap() }
            }
            9 => Command::DropStack { stack, at: Vec3::ZERO, ticks: Some(self.rng.u32(..30)) },
            10 => Command::PickUp { actor, drop: self.among(|it| it.as_drop().is_some()) },
            _ => Command::Open { actor, container: other },
        }
    }
}
