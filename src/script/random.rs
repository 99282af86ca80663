//! `math.random` and `math.randomseed`, on a generator whose whole state is one number.

use mlua::Value;

use super::args::{Arg, Args, Read};
use crate::fault::Fault;

/// The next number of the SplitMix64 sequence.
fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// The state that the arguments of `math.randomseed` ask for.
pub fn seed(args: &mut Args) -> Read<u64> {
    Ok(args.next("seed").maybe(Arg::number)?.unwrap_or_default().to_bits())
}

/// The number that the arguments of `math.random` ask for.
pub fn draw(state: &mut u64, args: &mut Args) -> Read<Value> {
    let bound = |arg: Arg| arg.maybe(|arg| arg.value.as_integer().map_or_else(|| arg.whole(-(1 << 53), 1 << 53), Ok));
    let bounds = (bound(args.next("low"))?, bound(args.next("high"))?);
    let bits = next(state);
    let (low, high) = match bounds {
        (None, _) => return Ok(Value::Number((bits >> 11) as f64 / (1_u64 << 53) as f64)),
        (Some(0), None) => (i64::MIN, i64::MAX),
        (Some(high), None) => (1, high),
        (Some(low), Some(high)) => (low, high),
    };
    if low > high {
        return Err(Fault::new("the interval is empty"));
    }
    Ok(Value::Integer(low.wrapping_add(((u128::from(bits) * (u128::from(high.abs_diff(low)) + 1)) >> 64) as i64)))
}
