//! Numbers as people type and read them.

use std::fmt::Display;

use num_bigint::BigUint;

/// The largest count is 10^this.
pub const MAX_EXPONENT: u32 = 1000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CountError {
    #[error("{0:?} is not a whole number such as 1000, 1,000,000, 1e6, 10^30 or 2^40")]
    Malformed(String),
    #[error("{0:?} is beyond the limit of 10^{MAX_EXPONENT}")]
    TooLarge(String),
}

/// Reads `1000`, `1,000,000`, `2.5e6`, `10^30` or `2^40`.
pub fn parse_count(text: &str) -> Result<BigUint, CountError> {
    let malformed = || CountError::Malformed(text.to_owned());
    let too_large = || CountError::TooLarge(text.to_owned());
    let whole = |digits: &str| {
        // Separators count only between groups of three, because 1,5 may mean one and a half.
        let groups: Vec<_> =
            digits.trim().split(|c: char| c == ',' || c == '_' || c.is_whitespace()).collect();
        let grouped = groups[1..].iter().all(|group| group.len() == 3) && !groups[0].is_empty();
        let digits = groups.concat();
        if digits.len() > MAX_EXPONENT as usize + 1 {
            return Err(too_large());
        }
        let plain = grouped && digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse::<BigUint>().ok().filter(|_| plain).ok_or_else(malformed)
    };
    let power = |base: BigUint, exponent: BigUint| {
        let small = |n: &u32| u64::from(*n) * base.bits() <= 8 * u64::from(MAX_EXPONENT);
        u32::try_from(exponent).ok().filter(small).map(|n| base.pow(n)).ok_or_else(too_large)
    };
    let ten = || BigUint::from(10_u32);
    let count = if let Some((base, exponent)) = text.split_once('^') {
        power(whole(base)?, whole(exponent)?)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let decimals = decimals.trim_end_matches('0');
        let (exponent, places) = (whole(exponent)?, BigUint::from(decimals.len()));
        if exponent < places {
            return Err(malformed());
        }
        whole(&format!("{units}{decimals}"))? * power(ten(), exponent - places)?
    } else {
        whole(text)?
    };
    if count > ten().pow(MAX_EXPONENT) { Err(too_large()) } else { Ok(count) }
}

/// How far `at` is along the way from `from` to `to`, from 0 to 1.
pub fn fraction(from: &BigUint, at: &BigUint, to: &BigUint) -> f64 {
    if from >= to {
        return 1.0;
    }
    let millionths = (at.clamp(from, to) - from) * 1_000_000_u32 / (to - from);
    f64::from(u32::try_from(millionths).unwrap_or(0)) / 1e6
}

/// An integer with commas: `-1,234,567`.
pub fn grouped(integer: impl Display) -> String {
    let plain = integer.to_string();
    let digits = plain.trim_start_matches('-');
    let mut text = plain[..plain.len() - digits.len()].to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// An integer in at most `width` characters: with commas if that fits, else as `1.234e30`.
pub fn brief(integer: impl Display, width: usize) -> String {
    let (plain, long) = (integer.to_string(), grouped(&integer));
    let digits = plain.trim_start_matches('-');
    if long.len() <= width || digits.len() < 5 {
        return long;
    }
    let sign = &plain[..plain.len() - digits.len()];
    format!("{sign}{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
}

/// A rate or size to about three figures: `15.0`, `2.40 k`, `21.3 T`.
pub fn metric(value: f64) -> String {
    let thousands = ((value * 1.0005).log10() / 3.0).floor().max(0.0);
    let Some(prefix) = ["", " k", " M", " G", " T", " P"].get(thousands as usize) else {
        return format!("{value:.2e}");
    };
    let scaled = value / 1000_f64.powf(thousands);
    let decimals = usize::from(scaled < 99.95) + usize::from(scaled < 9.995);
    format!("{scaled:.decimals$}{prefix}")
}

pub fn bytes(count: u64) -> String {
    if count < 1000 { format!("{count} B") } else { metric(count as f64) + "B" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_in_each_notation() {
        for (text, value) in [
            ("0", 0_u128),
            (" 1,000,000 ", 1_000_000),
            ("1 000", 1000),
            ("1e6", 1_000_000),
            ("2.50E3", 2500),
            ("10^30", 10_u128.pow(30)),
            ("2^40", 1 << 40),
        ] {
            assert_eq!(parse_count(text), Ok(value.into()), "{text}");
        }
    }

    #[test]
    fn doubtful_and_endless_counts_are_refused() {
        for text in ["", "-1", "1.5", "1,5", "1.000", "1.25e1", "2^", "ten", "+", ",100"] {
            assert_eq!(parse_count(text), Err(CountError::Malformed(text.into())));
        }
        for text in ["9^9999999999999", "1e1001", "2^4000"] {
            assert_eq!(parse_count(text), Err(CountError::TooLarge(text.into())));
        }
    }

    #[test]
    fn numbers_are_written_for_reading() {
        assert_eq!(grouped(-1_234_567), "-1,234,567");
        assert_eq!(grouped(123), "123");
        assert_eq!(brief(-1_234_567, 9), "-1.234e6");
        assert_eq!(
            [0.0, 15.0, 999.9, 2.13e13, 1e30].map(metric),
            ["0.00", "15.0", "1.00 k", "21.3 T", "1.00e30"]
        );
    }
}
