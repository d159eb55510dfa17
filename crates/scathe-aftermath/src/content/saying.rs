//! Content's own sentences for a chronicle.

use scathe_data::{Code, Decoder, Node, Schema, Shape, hint};

const BLANKS: [&str; 3] = ["{who}", "{target}", "{place}"];

/// A sentence with blanks for names, such as `"{who} limps home."`.
#[derive(Clone, Debug)]
pub(crate) struct Saying(String);

impl Saying {
    /// Fills the blanks in one pass, so that a name which looks like a blank stays as it is.
    pub(crate) fn filled(&self, names: [&str; 3]) -> String {
        let fill = |piece: &str| {
            let mut blanks = BLANKS.into_iter().zip(names);
            let filled = blanks.find_map(|(blank, name)| Some([piece.strip_suffix(blank)?, name]));
            filled.unwrap_or([piece, ""]).concat()
        };
        self.0.split_inclusive('}').map(fill).collect()
    }

    pub(crate) fn names_a_target(&self) -> bool {
        self.0.contains(BLANKS[1])
    }
}

impl Schema for Saying {
    fn shape() -> Shape {
        Shape::Text
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let text = String::decode(node, cx)?;
        let mut blanks = (text.match_indices('{'))
            .filter_map(|(start, _)| text[start..].split_inclusive('}').next());
        match blanks.find(|blank| !BLANKS.contains(blank)) {
            Some(blank) => {
                let message = format!("nothing fills `{blank}`");
                cx.fail(Code::UnknownName, node, message, hint(blank, BLANKS))
            }
            None => Some(Self(text)),
        }
    }
}
