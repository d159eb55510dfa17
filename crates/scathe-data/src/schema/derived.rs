//! How the derive macro makes shapes, which can gain fields. Nothing else should call these.

use super::{Body, Bounds, ChoiceShape, FieldShape, RecordShape, Shape, VariantShape};

type Text = &'static str;

impl RecordShape {
    #[doc(hidden)]
    pub const fn derived(
        name: Text,
        doc: Text,
        fields: &'static [FieldShape],
        rest: Option<fn() -> Shape>,
    ) -> Self {
        Self { name, doc, fields, rest }
    }
}

impl FieldShape {
    #[doc(hidden)]
    pub const fn derived(
        name: Text,
        doc: Text,
        shape: fn() -> Shape,
        required: bool,
        default: Option<Text>,
        context: Option<Text>,
        bounds: Bounds,
    ) -> Self {
        Self { name, doc, shape, required, default, context, bounds }
    }
}

impl Bounds {
    #[doc(hidden)]
    pub const fn derived(min: Option<f64>, above: Option<f64>, max: Option<f64>) -> Self {
        Self { min, above, max }
    }
}

impl ChoiceShape {
    #[doc(hidden)]
    pub const fn derived(name: Text, doc: Text, variants: &'static [VariantShape]) -> Self {
        Self { name, doc, variants }
    }
}

impl VariantShape {
    #[doc(hidden)]
    pub const fn derived(name: Text, doc: Text, body: Body) -> Self {
        Self { name, doc, body }
    }
}
