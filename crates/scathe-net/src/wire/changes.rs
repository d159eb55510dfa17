//! The body of an update: small numbers, packed into bits, beside plain bytes.
//!
//! Most of an update is bodies that have moved a little, where a byte for each number would be mostly waste.
//! A number is zigzagged and written in an exponential Golomb code, whose `order` is how many bits
//! it usually has. The body is how many bytes those take, then they, and then the plain bytes.

use super::{put, take};

#[derive(Default)]
pub(crate) struct ChangeWriter {
    /// Each code, which follows as many zeros as bring it to this many bits.
    codes: Vec<(u64, u32)>,
    bits: usize,
    pub bytes: Vec<u8>,
}

/// A length to cut back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark([usize; 3]);

impl ChangeWriter {
    pub(crate) fn number(&mut self, number: i32, order: u32) {
        let code = u64::from(((number << 1) ^ (number >> 31)).cast_unsigned()) + (1 << order);
        let width = 2 * code.ilog2() + 1 - order;
        self.codes.push((code, width));
        self.bits += width as usize;
    }

    pub(crate) fn flag(&mut self, is_set: bool) {
        self.codes.push((is_set.into(), 1));
        self.bits += 1;
    }

    /// The most bytes that it takes.
    pub(crate) fn len(&self) -> usize {
        3 + self.bits.div_ceil(8) + self.bytes.len()
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark([self.codes.len(), self.bits, self.bytes.len()])
    }

    pub(crate) fn cut_back(&mut self, Mark([codes, bits, bytes]): Mark) {
        self.codes.truncate(codes);
        self.bytes.truncate(bytes);
        self.bits = bits;
    }

    pub(crate) fn finish(self, out: &mut Vec<u8>) {
        put(out, &self.bits.div_ceil(8));
        let (mut waiting, mut count) = (0_u128, 0);
        for (code, width) in self.codes.into_iter().chain([(0, 7)]) {
            (waiting, count) = (waiting << width | u128::from(code), count + width);
            while count >= 8 {
                count -= 8;
                out.push((waiting >> count) as u8);
            }
        }
        out.extend(self.bytes);
    }
}

pub(crate) struct ChangeReader<'a> {
    bits: &'a [u8],
    at: usize,
    pub bytes: &'a [u8],
}

impl<'a> ChangeReader<'a> {
    pub(crate) fn new(mut bytes: &'a [u8]) -> Option<Self> {
        Some(Self { bits: take(&mut bytes)?, at: 0, bytes })
    }

    pub(crate) fn number(&mut self, order: u32) -> Option<i32> {
        let mut digits = order;
        while !self.flag()? {
            digits = Some(digits + 1).filter(|&digits| digits <= 32)?;
        }
        let code = (0..digits).try_fold(1, |code, _| Some(code << 1 | u64::from(self.flag()?)))?;
        let zigzag = u32::try_from(code - (1 << order)).ok()?;
        Some((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
    }

    pub(crate) fn flag(&mut self) -> Option<bool> {
        let bit = self.bits.get(self.at / 8)? << (self.at % 8) & 0x80;
        self.at += 1;
        Some(bit != 0)
    }

    /// Whether only the zeros that fill the last byte are left. Every number has a one in it.
    pub(crate) fn is_done(&self) -> bool {
        let rest = &self.bits[self.at / 8..];
        rest.is_empty() || matches!(rest, [last] if last << (self.at % 8) == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_and_not_cut_is_read_back() {
        let mut chance = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let any = |_| {
                let small = chance.i32(..) >> chance.u32(..32);
                (chance.choice([small, small, i32::MIN, i32::MAX]).unwrap(), chance.u32(..7))
            };
            let numbers: Vec<_> = (0..9).map(any).collect();
            let (mut writer, mut out) = (ChangeWriter::default(), Vec::new());
            for &(number, order) in &numbers {
                writer.number(number, order);
                writer.flag(number > 0);
                writer.bytes.push(order as u8);
                let mark = writer.mark();
                writer.number(5, 0);
                writer.bytes.push(5);
                writer.cut_back(mark);
            }
            let most = writer.len();
            writer.finish(&mut out);
            assert!(out.len() <= most);

            let mut reader = ChangeReader::new(&out).unwrap();
            for &(number, order) in &numbers {
                assert!(!reader.is_done());
                assert_eq!((reader.number(order), reader.flag()), (Some(number), Some(number > 0)));
                assert_eq!(reader.bytes.split_off_first(), Some(&(order as u8)));
            }
            assert!(reader.is_done() && reader.bytes.is_empty());
        }
    }

    #[test]
    fn a_number_that_is_cut_short_or_too_long_is_refused() {
        let too_big = [9, 0, 0, 0, 0, 255, 255, 255, 255, 255];
        for bytes in [&[0][..], &[1, 1], &[6, 0, 0, 0, 0, 0, 255], &too_big] {
            assert_eq!(ChangeReader::new(bytes).unwrap().number(0), None);
        }
    }
}
