//! The difference between two strings of bytes.
//!
//! A patch is a mask, then the new length if the mask's first bit is set, and then each byte whose
//! bit is. What lies past the end of the old string counts as zero.

use super::{put, take};

/// A mask has seven bits in a byte, and this one says that another byte follows.
const MORE: u8 = 0x80;

/// Appends a mask with these bits set. They come in rising order.
pub(crate) fn put_mask(out: &mut Vec<u8>, bits: impl Iterator<Item = usize>) {
    let start = out.len();
    out.push(0);
    for bit in bits {
        for last in out.len() - 1..start + bit / 7 {
            out[last] |= MORE;
            out.push(0);
        }
        out[start + bit / 7] |= 1 << (bit % 7);
    }
}

/// Takes a mask off the front, and gives its set bits in rising order.
pub(crate) fn take_mask<'a>(input: &mut &'a [u8]) -> Option<impl Iterator<Item = usize> + use<'a>> {
    let mask = input.split_off(..=input.iter().position(|byte| byte & MORE == 0)?)?;
    Some((0..mask.len() * 7).filter(move |bit| mask[bit / 7] & (1 << (bit % 7)) != 0))
}

/// Appends what turns `old` into `new`.
pub(crate) fn write(out: &mut Vec<u8>, old: &[u8], new: &[u8]) {
    let is_resized = old.len() != new.len();
    let changed = (0..new.len()).filter(|&at| new[at] != old.get(at).copied().unwrap_or(0));
    put_mask(out, is_resized.then_some(0).into_iter().chain(changed.clone().map(|at| at + 1)));
    if is_resized {
        put(out, &(new.len() as u64));
    }
    out.extend(changed.map(|at| new[at]));
}

/// Takes a patch off the front and applies it, unless it would leave more than `most` bytes.
pub(crate) fn apply(input: &mut &[u8], bytes: &mut Vec<u8>, most: usize) -> Option<()> {
    for bit in take_mask(input)? {
        match bit.checked_sub(1) {
            None => bytes.resize(take::<usize>(input).filter(|&length| length <= most)?, 0),
            Some(at) => *bytes.get_mut(at)? = *input.split_off_first()?,
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn some_bytes(chance: &mut fastrand::Rng) -> Vec<u8> {
        (0..chance.u8(..40)).map(|_| chance.u8(..3) * 127).collect()
    }

    #[test]
    fn a_patch_turns_the_old_into_the_new_and_takes_only_itself() {
        let mut chance = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (mut bytes, new, mut out) =
                (some_bytes(&mut chance), some_bytes(&mut chance), vec![9]);
            write(&mut out, &bytes, &new);
            out.push(7);
            let mut input = &out[1..];
            assert_eq!(apply(&mut input, &mut bytes, 40), Some(()));
            assert_eq!((bytes, input), (new, &[7][..]));
        }
    }

    #[test]
    fn no_patch_grows_a_string_past_its_limit() {
        let mut chance = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let (noise, mut bytes) =
                ((0..12).map(|_| chance.u8(..)).collect::<Vec<_>>(), vec![1; 8]);
            apply(&mut &noise[..], &mut bytes, 16);
            assert!(bytes.len() <= 16);
        }
    }
}
