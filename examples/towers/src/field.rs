//! Where everybody stands. This is all that the game knows of space, and all that the rules need.

use std::collections::BTreeMap;

use scathe::{ActorId, Area, Contact, Host, Pose, Vec3};

/// The road's corners, from the gate to the keep.
const ROAD: [Vec3; 4] = [
    Vec3::new(0.0, 0.0, 30.0),
    Vec3::new(0.0, 0.0, 15.0),
    Vec3::new(10.0, 0.0, 15.0),
    Vec3::new(10.0, 0.0, 0.0),
];

pub(crate) const KEEP: Vec3 = ROAD[ROAD.len() - 1];

/// The point so many metres along the road, unless that is past its end.
pub(crate) fn along_road(mut metres: f32) -> Option<Vec3> {
    for (&from, &to) in ROAD.iter().zip(&ROAD[1..]) {
        let length = from.distance(to);
        if metres <= length {
            return Some(from + (to - from) * (metres / length));
        }
        metres -= length;
    }
    None
}

/// Bodies are points.
#[derive(Default)]
pub(crate) struct Field {
    pub places: BTreeMap<ActorId, Vec3>,
}

impl Host for Field {
    fn pose(&self, actor: ActorId, _rewind: u32) -> Option<Pose> {
        Some(Pose::new(*self.places.get(&actor)?, Vec3::FORWARD))
    }

    fn overlap(&self, area: &Area, _rewind: u32, found: &mut Vec<Contact>) {
        let inside = self.places.iter().filter(|(_, place)| area.touches(**place, 0.0, 0.0));
        found
            .extend(inside.map(|(actor, place)| Contact::new(*actor, place.distance(area.origin))));
    }
}
