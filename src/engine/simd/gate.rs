//! Three-input gates, which AVX-512 does in one instruction.

use fearless_simd::prelude::*;

/// A formula in three vectors. Left to itself, the compiler regroups a circuit into more gates.
macro_rules! gate {
    ($a:ident, $b:ident, $c:ident => $formula:expr) => {{
        const TABLE: i32 = {
            let ($a, $b, $c) = (0xf0, 0xcc, 0xaa);
            $formula & 0xff
        };
        match $crate::engine::simd::gate::ternary::<TABLE, _, _>($a, $b, $c) {
            Some(result) => result,
            None => $formula,
        }
    }};
}

pub(super) use gate;

/// Whether a vector is a whole register of AVX-512.
#[inline(always)]
#[allow(unused_variables, reason = "only x86-64 has it")]
pub fn is_avx512<S: Simd, V: SimdInt<S>>(vector: V) -> bool {
    #[cfg(target_arch = "x86_64")]
    return size_of::<V>() == 64 && vector.token().level().as_avx512().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// The gate with this truth table, if the processor has an instruction for it.
#[inline(always)]
#[allow(unsafe_code, unused_variables, reason = "no safe wrapper takes the table as a constant")]
pub fn ternary<const TABLE: i32, S: Simd, V: SimdInt<S>>(a: V, b: V, c: V) -> Option<V> {
    #[cfg(target_arch = "x86_64")]
    if is_avx512(a) {
        use std::{arch::x86_64::_mm512_ternarylogic_epi32, mem::transmute_copy as cast};
        // SAFETY: the token proves that the processor has AVX-512. A vector of this size is 64
        // bytes of integers and that token, which takes no room.
        return Some(unsafe {
            cast(&_mm512_ternarylogic_epi32::<TABLE>(cast(&a), cast(&b), cast(&c)))
        });
    }
    None
}

#[inline(always)]
pub fn select<S: Simd, V: SimdInt<S>>(by: V, if_clear: V, if_set: V) -> V {
    gate!(by, if_clear, if_set => if_clear ^ (by & (if_clear ^ if_set)))
}

/// A vector of the same type as `like`, with every bit equal to `bit`.
#[inline(always)]
pub fn uniform<S: Simd, V: SimdInt<S>>(like: V, bit: bool) -> V {
    bytes_of(like, if bit { u8::MAX } else { 0 })
}

/// A vector of the same type as `like`, with every byte equal to `byte`.
#[inline(always)]
pub fn bytes_of<S: Simd, V: SimdInt<S>>(like: V, byte: u8) -> V {
    V::from_bytes(V::ByteVector::splat(like.token(), byte))
}
