//! The node that holds the whole pattern.

use super::{node::Id, store::Store};
use crate::pattern::{BLOCK_LEVEL, Point};

/// Padding and trimming keep the centre, so that nodes keep their alignment from step to step.
#[derive(Clone)]
pub struct Root {
    pub id: Id,
    /// Above the leaves.
    pub level: u32,
    pub centre: Point,
}

impl Root {
    pub fn corner(&self) -> Point {
        &self.centre - &Point::new(1, 1).map(|n| n << (self.level - 1))
    }

    /// Pads until all that the pattern can become in 2^`exponent` generations is within the result.
    pub fn padded_for(mut self, exponent: u32, store: &mut Store) -> Self {
        let level = (self.level + 2).max(exponent + 3);
        while self.level < level {
            let quarters = store.quarters(self.level, self.id);
            let wrapped = std::array::from_fn(|i| {
                let mut outer = [0; 4];
                outer[3 - i] = quarters[i];
                store.node(self.level, outer)
            });
            self.level += 1;
            self.id = store.node(self.level, wrapped);
        }
        self
    }

    pub fn trimmed(mut self, store: &mut Store) -> Self {
        while self.level > BLOCK_LEVEL + 1 {
            let below =
                store.quarters(self.level, self.id).map(|id| store.quarters(self.level - 1, id));
            if (0..16).any(|i| i % 4 != 3 - i / 4 && below[i / 4][i % 4] != 0) {
                break;
            }
            self.level -= 1;
            self.id = store.node(self.level, std::array::from_fn(|i| below[i][3 - i]));
        }
        self
    }
}
