//! Measuring the codebooks of a Vorbis stream before Symphonia builds them. A few bytes of header can
//! ask for terabytes, and a failed allocation ends the process. The layout is that of section 3.2.1
//! of the Vorbis I specification.

use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};

use crate::limits;

/// The identification header, and the signature of the setup header after it.
const BYTES_BEFORE_CODEBOOKS: usize = 30 + 7;

pub(super) fn must_be_small(headers: &[u8]) -> Result<(), String> {
    let mut bits = BitReaderRtl::new(headers.get(BYTES_BEFORE_CODEBOOKS..).unwrap_or_default());
    let numbers = count_numbers(&mut bits).map_err(|_| "the file is damaged (its codebooks are cut short)")?;
    limits::at_most(numbers as usize, limits::CODEBOOK_NUMBERS as usize, "numbers in its codebooks")
}

/// Counts the numbers in all codebooks, but only to one past the limit.
fn count_numbers(bits: &mut BitReaderRtl) -> std::io::Result<u64> {
    let mut numbers = 0;
    for _ in 0..=bits.read_bits_leq32(8)? {
        bits.ignore_bits(24)?;
        let dimensions = bits.read_bits_leq32(16)?;
        let entries = bits.read_bits_leq32(24)?;
        numbers += u64::from(entries) * u64::from(dimensions.max(1));
        if numbers > limits::CODEBOOK_NUMBERS {
            return Ok(limits::CODEBOOK_NUMBERS + 1);
        }
        skip_lengths(bits, entries)?;
        let values = match bits.read_bits_leq32(4)? {
            0 => continue,
            1 => whole_root(entries, dimensions),
            _ => entries * dimensions,
        };
        bits.ignore_bits(64)?;
        let value_bits = bits.read_bits_leq32(4)? + 1;
        bits.ignore_bits(1 + values * value_bits)?;
    }
    Ok(numbers)
}

fn skip_lengths(bits: &mut BitReaderRtl, entries: u32) -> std::io::Result<()> {
    let is_ordered = bits.read_bool()?;
    if is_ordered {
        bits.ignore_bits(5)?;
        let mut left = entries;
        while left > 0 {
            left = left.saturating_sub(bits.read_bits_leq32(left.ilog2() + 1)?);
        }
        return Ok(());
    }
    let is_sparse = bits.read_bool()?;
    for _ in 0..entries {
        if !is_sparse || bits.read_bool()? {
            bits.ignore_bits(5)?;
        }
    }
    Ok(())
}

/// The largest whole number that, to the power of `degree`, is at most `number`.
fn whole_root(number: u32, degree: u32) -> u32 {
    let fits = |root: &u32| root.checked_pow(degree).is_some_and(|power| power <= number);
    (1..=number).take_while(fits).last().unwrap_or(0)
}
