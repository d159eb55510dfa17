//! Daily routines.

use scathe_core::TagQuery;
use scathe_data::{Decoder, Id, Node, Record, Schema};

use crate::time::DAY;
use crate::{Minute, TimeOfDay};

/// Where somebody is at each time of day.
#[derive(Clone, Debug, Schema)]
#[schema(check = Self::check)]
pub struct RoutineDef {
    /// In order of time. The last runs on through midnight.
    #[schema(required)]
    stops: Vec<Stop>,
    /// Each person runs up to this many minutes late, always by the same amount.
    #[schema(default = "15", max = 1440)]
    stagger: u16,
}

/// A routine's id.
pub type RoutineId = Id<RoutineDef>;

impl Record for RoutineDef {
    const REGISTRY: &'static str = "routines";
    const NOUN: &'static str = "routine";
}

/// One part of a day.
#[derive(Clone, Debug, Schema)]
pub(super) struct Stop {
    /// When it starts.
    from: TimeOfDay,
    /// They go to one of their haunts whose tags match. Left out, or with none, they go home.
    pub at: Option<TagQuery>,
}

impl RoutineDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if self.stops.is_empty() {
            cx.invalid(node.at("stops"), "this routine has no stops", "add one");
        }
        if let Some(n) = self.stops.windows(2).position(|pair| pair[0].from >= pair[1].from) {
            let message = "this stop is no later than the one before it";
            cx.invalid(node.at("stops").item(n + 1), message, "list them in order from midnight");
        }
    }

    /// The stop that the person with the durable id `who` is at, and when it ends.
    pub(super) fn stop(&self, now: Minute, who: u64) -> (&Stop, Minute) {
        let late = (who % (u64::from(self.stagger) + 1)) as u32;
        let clock = (now.0 % DAY + DAY - late) % DAY;
        let (next, count) = (self.stops.partition_point(|it| it.from.0 <= clock), self.stops.len());
        let ends = self.stops.get(next).map_or(self.stops[0].from.0 + DAY, |stop| stop.from.0);
        (&self.stops[(next + count - 1) % count], now.after(ends - clock))
    }
}
