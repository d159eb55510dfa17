//! The border with the game: the host owns bodies, the world asks about them and sends requests.

mod area;
mod found;
mod host;
mod request;
mod search;
mod shape;
mod vector;

pub use area::{Area, Figure, GROUND_REACH};
pub(crate) use found::Found;
pub use host::{Contact, FactDef, FactId, Host, Permit, Pose, Ray};
pub use request::{Affinity, Request, RequestDef, RequestId, RequestKind};
pub(crate) use search::Placement;
pub(crate) use shape::{Shape, extent};
pub use vector::Vec3;
