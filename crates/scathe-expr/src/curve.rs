//! Tables of points that formulas read between.

use scathe_data::{Decoder, Node, Record, Schema};

use crate::math::finite;

/// A number that follows a table, such as damage by level.
#[derive(Clone, Debug, PartialEq, Schema)]
#[schema(check = Self::check)]
pub struct CurveDef {
    /// The `(input, output)` points, in rising order of input.
    #[schema(required)]
    points: Vec<(f32, f32)>,
    /// How it reads between two points.
    #[schema(default = "Linear")]
    between: Between,
    /// How it reads outside its points.
    #[schema(default = "Hold")]
    beyond: Beyond,
}

impl Record for CurveDef {
    const REGISTRY: &'static str = "curves";
    const NOUN: &'static str = "curve";
}

/// How a curve reads between two points.
#[derive(Clone, Copy, Debug, PartialEq, Schema)]
enum Between {
    /// On the straight line that joins them.
    Linear,
    /// As the earlier point.
    Step,
}

/// How a curve reads outside its points.
#[derive(Clone, Copy, Debug, PartialEq, Schema)]
enum Beyond {
    /// As the nearest point.
    Hold,
    /// On the straight line through the nearest two.
    Extend,
}

impl CurveDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let points = node.at("points");
        if self.points.is_empty() {
            cx.invalid(points, "a curve needs a point", "add one as `(input, output)`");
        }
        if let Some(index) = self.points.windows(2).position(|pair| pair[0].0 >= pair[1].0) {
            let help = "put the points in rising order of input, each input once";
            cx.invalid(
                points.item(index + 1),
                "this point does not come after the one before",
                help,
            );
        }
    }

    pub(crate) fn at(&self, x: f32) -> f32 {
        let points = &self.points;
        let reached = points.partition_point(|point| point.0 <= x);
        let inside = 0 < reached && reached < points.len();
        let on_line =
            if inside { self.between == Between::Linear } else { self.beyond == Beyond::Extend };
        if !on_line || points.len() < 2 {
            return points.get(reached.saturating_sub(1)).map_or(0.0, |point| point.1);
        }
        let right = reached.clamp(1, points.len() - 1);
        let ((x0, y0), (x1, y1)) = (points[right - 1], points[right]);
        let (from_x, from_y) = points[reached.saturating_sub(1)];
        finite(from_y + (y1 - y0) * (x - from_x) / (x1 - x0))
    }
}
