//! A two-state rule as its answer to each of the 512 neighbourhoods.

/// The nine cells, as bits of an index into a [`Table`]: the order of a MAP rule.
pub mod cell {
    pub const NW: usize = 1 << 8;
    pub const N: usize = 1 << 7;
    pub const NE: usize = 1 << 6;
    pub const W: usize = 1 << 5;
    pub const CENTRE: usize = 1 << 4;
    pub const E: usize = 1 << 3;
    pub const SW: usize = 1 << 2;
    pub const S: usize = 1 << 1;
    pub const SE: usize = 1;
    pub const ALL: usize = 511;
    pub const AROUND: usize = ALL ^ CENTRE;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table([u64; 8]);

impl Table {
    pub fn from_fn(lives: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).map(|bit| u64::from(lives(64 * word + bit)) << bit).sum()
        }))
    }

    pub fn lives(&self, cells: usize) -> bool {
        self.0[cells / 64] >> (cells % 64) & 1 == 1
    }

    /// The rule as counts of these neighbours, if nothing else matters to it.
    pub fn counts(&self, neighbours: Neighbours) -> Option<Counts> {
        let mut sets = [0, 0];
        for cells in (0..=cell::ALL).filter(|&cells| self.lives(cells)) {
            sets[usize::from(cells & cell::CENTRE != 0)] |=
                1 << (cells & neighbours.cells()).count_ones();
        }
        let counts = Counts { neighbours, birth: sets[0], survival: sets[1] };
        (counts.table() == *self).then_some(counts)
    }
}

/// Which of the eight cells round a cell count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbours {
    Moore,
    Hexagonal,
    VonNeumann,
}

impl Neighbours {
    pub const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    pub fn cells(self) -> usize {
        match self {
            Self::Moore => cell::AROUND,
            Self::Hexagonal => cell::AROUND ^ cell::NE ^ cell::SW,
            Self::VonNeumann => cell::N | cell::E | cell::S | cell::W,
        }
    }

    pub fn count(self) -> u32 {
        self.cells().count_ones()
    }

    /// In a rule string.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }
}

/// A rule that only counts. Bit `n` of a set is for `n` live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub neighbours: Neighbours,
    pub birth: u16,
    pub survival: u16,
}

impl Counts {
    pub const LIFE: Self =
        Self { neighbours: Neighbours::Moore, birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    pub fn table(self) -> Table {
        Table::from_fn(|cells| {
            let set = if cells & cell::CENTRE == 0 { self.birth } else { self.survival };
            set >> (cells & self.neighbours.cells()).count_ones() & 1 == 1
        })
    }

    /// Whether a cell lives on, given how many of all nine are alive. `None` if that cannot be.
    pub fn lives(self, alive: bool, total: u32) -> Option<bool> {
        let neighbours = total.checked_sub(alive.into()).filter(|&count| count <= 8)?;
        Some(if alive { self.survival } else { self.birth } >> neighbours & 1 == 1)
    }
}
