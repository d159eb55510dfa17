//! A file as its author saved it, so that an edit changes nothing else.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use scathe::data::Source;

use super::renames::Rename;

pub(super) struct Saved {
    encoding: &'static Encoding,
    mark: Vec<u8>,
    /// With its own line ends.
    text: String,
}

impl Saved {
    /// `bytes` must be text that [`Source::decode`] accepts.
    pub(super) fn new(bytes: &[u8]) -> Self {
        let (encoding, length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (mark, rest) = bytes.split_at(length);
        let text = encoding.decode_without_bom_handling(rest).0.into_owned();
        Self { encoding, mark: mark.to_vec(), text }
    }

    /// Its text for parsing, in which every byte keeps its place.
    pub(super) fn source(&self, name: &str) -> Source {
        Source::new(name, &self.text.replace("\r\n", " \n"))
    }

    /// Its bytes with `renames` made, whose places are in [`Saved::source`] and in order.
    pub(super) fn edited(self, renames: &[Rename]) -> Vec<u8> {
        let (mut text, mut done) = (String::new(), 0);
        for Rename { span, new } in renames {
            text.extend([&self.text[done..span.bytes().start], new.as_str()]);
            done = span.bytes().end;
        }
        text += &self.text[done..];

        let mut bytes = self.mark;
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(text.bytes());
        }
        bytes
    }
}
