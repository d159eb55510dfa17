//! Edits to bytes in postcard's encoding.

use std::ops::Range;

use scathe_core::Rules;

use super::{Edit, nth};

const WIDTHS: [u32; 12] = [1, 7, 8, 15, 16, 22, 31, 32, 47, 48, 63, 64];
const FLOATS: [f32; 10] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e19, 1e7, 1e-40, 0.0, -1.0];

impl Edit {
    /// Changes a number, a key or a stretch of `bytes`. The letters of keys are left alone.
    pub(crate) fn change_bytes(self, bytes: &mut Vec<u8>, rules: &Rules) {
        let keys = keys(bytes);
        let starts = [0].into_iter().chain(keys.iter().map(|key| key.end));
        let ends = keys.iter().map(|key| key.start).chain([bytes.len()]);
        let plain = starts.zip(ends).flat_map(|(start, end)| start..end);
        let at = nth(plain, self.at).unwrap_or(0);
        let up_to = |length: usize| at..bytes.len().min(at + length);
        let [low, high] = self.value.to_le_bytes();
        let (range, new) = match self.kind % 16 {
            0 => (up_to(1), vec![low]),
            1 | 2 => (up_to(1), vec![low % 6]),
            3 => (up_to(1), vec![bytes.get(at).map_or(0, |it| it ^ (1 << (low % 8)))]),
            4..8 => {
                let length = bytes[at..].iter().take_while(|&&it| it >= 0x80).count() + 1;
                let most = u64::MAX >> (64 - WIDTHS[usize::from(low) % WIDTHS.len()]);
                (up_to(length), spelt(&most.saturating_sub(u64::from(high % 4).pow(2))))
            }
            8..11 => (up_to(4), spelt(&FLOATS[usize::from(low) % FLOATS.len()])),
            // `None` becomes an actor.
            11 => (up_to(1), vec![1, low % 8, 1 + high % 2]),
            12 => (up_to(1 + usize::from(low % 32)), Vec::new()),
            // Rows come twice, or from elsewhere.
            13 if low < 128 => (0..0, bytes.clone()),
            13 => {
                (at..at, bytes.iter().copied().cycle().skip(low.into()).take(high.into()).collect())
            }
            _ => {
                let Some(key) = nth(keys, self.at) else { return };
                let other = spelt(&self.other_key(&bytes[key.start + 1..key.end], rules));
                (key, other)
            }
        };
        bytes.splice(range, new);
    }

    /// Another key of the registry that `key` is in.
    fn other_key<'r>(self, key: &[u8], rules: &'r Rules) -> &'r str {
        let homes = rules.fingerprints().filter(|it| it.1.as_bytes() == key);
        let home = nth(homes, self.cell).map(|it| it.0);
        let others = rules.fingerprints().filter(|it| Some(it.0) == home);
        nth(others, self.value.into()).map_or("no:such", |it| it.1)
    }
}

fn spelt(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap()
}

/// Where the keys are, each with the length that comes before it.
fn keys(bytes: &[u8]) -> Vec<Range<usize>> {
    let is_letter = |it: &u8| matches!(it, b'a'..=b'z' | b'0'..=b':' | b'_' | b'-'..=b'/' | b'#');
    let is_key = |text: &[u8]| text.iter().all(is_letter) && text.contains(&b':');
    let (mut keys, mut at) = (Vec::new(), 0);
    while let Some(&length) = bytes.get(at) {
        let key = at..at + 1 + usize::from(length);
        let is_here = bytes.get(at + 1..key.end).is_some_and(is_key);
        at = if is_here { key.end } else { at + 1 };
        keys.extend(is_here.then_some(key));
    }
    keys
}
