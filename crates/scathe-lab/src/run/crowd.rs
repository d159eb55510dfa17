//! The living bodies of one tick, arranged so that a fighter finds its nearest enemy among few of them.

use scathe_arena::Arena;
use scathe_core::{ActorId, ActorRef, Area, Host, Pose, Vec3, World, math};

/// The most bodies that are searched one by one.
const FEW: usize = 8;

/// A body as footwork sees it.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub actor: ActorId,
    pub pose: Pose,
    pub radius: f32,
}

impl Body {
    pub(super) fn of(actor: ActorId, arena: &Arena) -> Option<Self> {
        Some(Self { actor, pose: arena.pose(actor, 0)?, radius: arena.radius(actor)? })
    }

    pub(super) fn gap(&self, other: &Self) -> f32 {
        self.gap_to(other.pose.position, other.radius)
    }

    fn gap_to(&self, feet: Vec3, radius: f32) -> f32 {
        (feet - self.pose.position).flat().length() - self.radius - radius
    }

    /// Whether `area` would cover it, with `margin` to spare, once it had moved by `offset`.
    pub(super) fn is_in(&self, area: &Area, offset: Vec3, margin: f32) -> bool {
        let (feet, height) = (self.pose.position, self.pose.eye.y - self.pose.position.y);
        area.touches(feet + offset, self.radius + margin, height)
    }

    fn place(&self) -> [f32; 2] {
        [self.pose.position.x, self.pose.position.z]
    }
}

/// Of two bodies that are as near, the lower rank is chosen.
struct Member {
    body: Body,
    rank: usize,
}

/// The ground that some bodies stand on, as its least and its most x and z.
#[derive(Clone, Copy)]
struct Patch {
    low: [f32; 2],
    high: [f32; 2],
    /// The largest of their radii.
    radius: f32,
}

impl Patch {
    fn under(members: &[Member]) -> Self {
        let mut patch = Self { low: [f32::MAX; 2], high: [f32::MIN; 2], radius: 0.0 };
        for Member { body, .. } in members {
            patch.low = [0, 1].map(|axis| math::min(patch.low[axis], body.place()[axis]));
            patch.high = [0, 1].map(|axis| math::max(patch.high[axis], body.place()[axis]));
            patch.radius = math::max(patch.radius, body.radius);
        }
        patch
    }

    /// No more than the gap from `own` to any body on it.
    fn gap_from(&self, own: &Body) -> f32 {
        let [x, z] = [0, 1].map(|it| math::clamp(own.place()[it], self.low[it], self.high[it]));
        own.gap_to(Vec3::new(x, 0.0, z), self.radius)
    }
}

/// Some members, and the places of the two groups that they split into unless they are few.
struct Group {
    members: std::ops::Range<usize>,
    patch: Patch,
    halves: Option<[usize; 2]>,
}

pub(super) struct Crowd {
    members: Vec<Member>,
    /// The last holds everybody.
    groups: Vec<Group>,
}

impl Crowd {
    pub(super) fn of(world: &World, arena: &Arena) -> Self {
        let bodies =
            world.actors().filter(ActorRef::is_alive).filter_map(|it| Body::of(it.id(), arena));
        let mut members: Vec<_> =
            bodies.enumerate().map(|(rank, body)| Member { body, rank }).collect();
        let mut groups = Vec::new();
        split(&mut members, 0, &mut groups);
        Self { members, groups }
    }

    /// It asks about each friend that is nearer, since content can turn any one against any other.
    pub(super) fn nearest_enemy(
        &self,
        own: &Body,
        is_enemy: impl Fn(ActorId) -> bool,
    ) -> Option<Body> {
        let mut nearest = None;
        self.search(self.groups.last()?, own, &is_enemy, &mut nearest);
        nearest.map(|(_, member)| member.body)
    }

    fn search<'a>(
        &'a self,
        group: &Group,
        own: &Body,
        is_enemy: &impl Fn(ActorId) -> bool,
        nearest: &mut Option<(f32, &'a Member)>,
    ) {
        if nearest.is_some_and(|(least, _)| group.patch.gap_from(own) > least) {
            return;
        }
        if let Some(halves) = group.halves {
            let [a, b] = halves.map(|at| &self.groups[at]);
            let halves =
                if a.patch.gap_from(own) <= b.patch.gap_from(own) { [a, b] } else { [b, a] };
            return halves.into_iter().for_each(|half| self.search(half, own, is_enemy, nearest));
        }
        for member in &self.members[group.members.clone()] {
            let gap = own.gap(&member.body);
            let is_nearer = nearest.is_none_or(|(least, it)| (gap, member.rank) < (least, it.rank));
            if is_nearer && is_enemy(member.body.actor) {
                *nearest = Some((gap, member));
            }
        }
    }
}

/// Halves `members`, which begin at `start`, across their longer way until they are few. Gives their group's place.
fn split(members: &mut [Member], start: usize, groups: &mut Vec<Group>) -> usize {
    let (patch, count) = (Patch::under(members), members.len());
    let halves = (count > FEW).then(|| {
        let axis = usize::from(patch.high[1] - patch.low[1] > patch.high[0] - patch.low[0]);
        let along = |member: &Member| member.body.place()[axis];
        members.select_nth_unstable_by(count / 2, |a, b| along(a).total_cmp(&along(b)));
        let (first, second) = members.split_at_mut(count / 2);
        [split(first, start, groups), split(second, start + count / 2, groups)]
    });
    groups.push(Group { members: start..start + count, patch, halves });
    groups.len() - 1
}
