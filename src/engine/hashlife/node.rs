//! What the tables hold: leaves of cells, and above them nodes of four quarters.

use fearless_simd::{mask32x16, prelude::*, u32x16};

use super::index::Address;
use crate::pattern::Block;

/// An index into one level, in order of age. Zero is the empty node at every level.
pub type Id = u32;

/// Marks in place of a result.
pub const UNKNOWN: Id = Id::MAX;
pub const PENDING: Id = Id::MAX - 1;

/// North-west, north-east, south-west and south-east.
pub type Quarters = [Id; 4];

pub trait Entry: Copy + 'static {
    type Key: PartialEq;
    const EMPTY: Self;

    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn address(key: &Self::Key) -> Address;
}

#[derive(Clone, Copy)]
pub struct Node {
    pub quarters: Quarters,
    /// The node's centre, one level down, after the generations that its level is set to.
    pub result: Id,
}

/// A family is the nodes whose newest quarters are in one run of 2^this ids.
const FAMILY_SHIFT: u32 = 8;
/// Large primes, one for each quarter.
const WEIGHTS: [u32; 4] = [0x9E37_79B1, 0x85EB_CA77, 0xC2B2_AE3D, 0x27D4_EB2F];

impl Entry for Node {
    type Key = Quarters;
    const EMPTY: Self = Self { quarters: [0; 4], result: 0 };

    #[inline(always)]
    fn new(quarters: &Quarters) -> Self {
        Self { quarters: *quarters, result: UNKNOWN }
    }

    #[inline(always)]
    fn key(&self) -> &Quarters {
        &self.quarters
    }

    #[inline(always)]
    fn address(quarters: &Quarters) -> Address {
        let products = quarters.iter().zip(WEIGHTS).map(|(id, weight)| id.wrapping_mul(weight));
        let sum = products.fold(0, u32::wrapping_add);
        let newest = quarters.iter().copied().fold(0, u32::max);
        Address { family: newest >> FAMILY_SHIFT, hash: sum ^ sum >> 16 }
    }
}

impl Node {
    /// [`Entry::address`] of sixteen at once, as families and hashes, and which are not empty.
    #[inline(always)]
    pub fn addresses<S: Simd>(
        simd: S,
        keys: &[Quarters; 16],
    ) -> (u32x16<S>, u32x16<S>, mask32x16<S>) {
        let ids: &[[Id; 16]; 4] = bytemuck::cast_ref(keys);
        let load = |part: usize| u32x16::load_array_ref(simd, &ids[part]);
        let (first, second) = (load(0).deinterleave(load(1)), load(2).deinterleave(load(3)));
        let ((nw, sw), (ne, se)) = (first.0.deinterleave(second.0), first.1.deinterleave(second.1));
        let sum = nw * WEIGHTS[0] + ne * WEIGHTS[1] + sw * WEIGHTS[2] + se * WEIGHTS[3];
        let newest = nw.max(ne).max(sw.max(se));
        (newest >> FAMILY_SHIFT, sum ^ sum >> 16, newest.simd_ne(0))
    }
}

/// A block with its rows in the order that the base case wants: 0, 8, 16, 24, 1, 9 and so on.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Leaf(pub [[u32; 4]; 8]);

impl Leaf {
    pub fn of(block: &Block) -> Self {
        Self(std::array::from_fn(|row| std::array::from_fn(|strip| block[8 * strip + row])))
    }

    pub fn block(&self) -> Block {
        std::array::from_fn(|y| self.0[y % 8][y / 8])
    }
}

impl Entry for Leaf {
    type Key = Self;
    const EMPTY: Self = Self([[0; 4]; 8]);

    #[inline(always)]
    fn new(leaf: &Self) -> Self {
        *leaf
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn address(leaf: &Self) -> Address {
        let pairs: [[u64; 2]; 8] = bytemuck::cast(leaf.0);
        let sum = (0..).zip(pairs).fold(0_u64, |sum, (i, [a, b])| sum.wrapping_add(fold(a, b, i)));
        // Leaves have no kin. Families only keep the pauses for growth short.
        let hash = sum.wrapping_mul(SALT);
        Address { family: (hash >> 56) as u32, hash: (hash >> 24) as u32 }
    }
}

/// 2^64 over the golden ratio.
const SALT: u64 = 0x9E37_79B9_7F4A_7C15;

/// Mixes two words, differently for each `place`.
#[inline(always)]
fn fold(a: u64, b: u64, place: u64) -> u64 {
    let salt = |n: u64| SALT.wrapping_mul(n).rotate_left(29).wrapping_mul(SALT);
    let product = u128::from(a ^ salt(2 * place + 1)) * u128::from(b ^ salt(2 * place + 2));
    product as u64 ^ (product >> 64) as u64
}
