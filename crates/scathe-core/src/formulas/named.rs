//! Formulas that tools and scenarios ask of a world, about actors that they name themselves.

use scathe_data::{Decoder, Node, Schema, Shape};
use scathe_expr::Environment;

use super::{Cast, Frame, Number, Query};
use crate::world::View;
use crate::{ActorId, Refusal};

/// A formula from outside the packs. [`Rules::formula`](crate::Rules::formula) makes one.
#[derive(Clone, Debug)]
pub struct Formula {
    number: Number,
    rules: u64,
    /// Each thing that it asks, as it was written.
    readings: Vec<(String, Query)>,
}

/// The queries that the [`Formula`] being decoded has used so far.
#[derive(Default)]
pub(super) struct Readings(pub Option<Vec<(String, Query)>>);

impl Schema for Formula {
    fn shape() -> Shape {
        Number::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        *cx.shared() = Readings(Some(Vec::new()));
        let number = cx.in_context("named", |cx| Number::decode(node, cx));
        let readings = cx.shared::<Readings>().0.take().unwrap_or_default();
        Some(Self { number: number?, rules: cx.catalog().hash(), readings })
    }
}

impl Formula {
    /// Its value, if it asks and draws nothing.
    pub fn as_constant(&self) -> Option<f32> {
        self.number.as_constant()
    }

    fn frame<'a>(&self, view: View<'_>, named: &'a [ActorId]) -> Result<Frame<'a>, Refusal> {
        Refusal::ForeignId.unless(self.rules == view.rules.hash())?;
        Ok(Frame { named, ..Frame::of(Cast::NOBODY) })
    }

    #[inline]
    pub(crate) fn evaluate(&self, view: View<'_>, named: &[ActorId]) -> Result<f32, Refusal> {
        Ok(self.number.value(&view.scope(&self.frame(view, named)?)))
    }

    pub(crate) fn readings(
        &self,
        view: View<'_>,
        named: &[ActorId],
    ) -> Result<Vec<(&str, Option<f32>)>, Refusal> {
        let frame = self.frame(view, named)?;
        Ok(self
            .readings
            .iter()
            .map(|(text, query)| (text.as_str(), view.scope(&frame).answer(query)))
            .collect())
    }
}
