//! Which rows of a tile a step must compute: the twin of shaders/wake.wgsl, but by strips of
//! 8 rows, so that a lone glider does not pay for a whole window.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};

use crate::engine::tiles::{HALO, Links, TILE_SIDE, Wake, flags};

pub const STRIP_ROWS: usize = 8;
const STRIPS: usize = TILE_SIDE / STRIP_ROWS;
const HALO_STRIPS: usize = HALO / STRIP_ROWS;
const ALL: u32 = (1 << STRIPS) - 1;

/// Sets of a tile's strips, from the top: those with some cell of a kind in their western 16
/// columns, anywhere, and in their eastern 16.
#[derive(Clone, Copy, Default)]
pub struct Strips {
    pub west: u32,
    pub whole: u32,
    pub east: u32,
}

impl Strips {
    pub const ALL: Self = Self { west: ALL, whole: ALL, east: ALL };

    /// `words` are the strip's rows ORed together.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, strip: usize, words: u32x16<S>) {
        for (strips, mask) in
            [(&mut self.west, 0xc), (&mut self.whole, u32::MAX), (&mut self.east, 0x3000_0000)]
        {
            *strips =
                *strips & !(1 << strip) | u32::from((words & mask).simd_ne(0).any_true()) << strip;
        }
    }

    /// Whether each neighbour has any of these in its halo.
    pub fn reach(self, links: &Links) -> [bool; 8] {
        if links.at_edge() {
            return [self.whole != 0; 8];
        }
        let (top, bottom) = ((1 << HALO_STRIPS) - 1, ALL << (STRIPS - HALO_STRIPS));
        let Self { west, whole, east } = self;
        [
            west & top,
            whole & top,
            east & top,
            west,
            east,
            west & bottom,
            whole & bottom,
            east & bottom,
        ]
        .map(|s| s != 0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Activity {
    /// In the last step.
    pub changed: Strips,
    pub occupied: Strips,
}

impl Activity {
    pub fn flags(&self) -> u32 {
        let whole = |strips: Strips| if strips.whole == 0 { 0 } else { flags::WHOLE };
        whole(self.changed) << flags::CHANGED | whole(self.occupied) << flags::OCCUPIED
    }
}

/// In rows from the tile's top.
pub struct Job {
    /// The rows to compute, which may include halo.
    pub window: Range<isize>,
    /// The rows to store.
    pub core: Range<usize>,
}

/// What a step must do for the tile in `slot`, if anything.
#[inline(always)]
pub fn plan(activity: &[Activity], slot: usize, links: &Links, wake: Wake) -> Option<Job> {
    let (own, near) = (&activity[slot], links.neighbours.map(|slot| &activity[slot as usize]));
    // The window's 32 strips that the step can carry a cell of this kind to.
    let within_reach = |kind: fn(&Activity) -> Strips| {
        let (own, near) = (kind(own), near.map(kind));
        if links.at_edge() {
            return if near.iter().fold(own.whole, |all, strips| all | strips.whole) == 0 {
                0
            } else {
                u32::MAX
            };
        }
        let above = (near[0].east | near[1].whole | near[2].west) >> (STRIPS - HALO_STRIPS);
        let level = (near[3].east | own.whole | near[4].west) << HALO_STRIPS;
        let below = (near[5].east | near[6].whole | near[7].west) << (STRIPS + HALO_STRIPS);
        widened(above | level | below)
    };
    let [_, top, _, bottom] = links.inside.map(usize::from);
    let on_grid = ((1 << bottom.div_ceil(STRIP_ROWS)) - (1 << (top / STRIP_ROWS))) << HALO_STRIPS;
    let alive =
        if wake == Wake::All { u32::MAX } else { within_reach(|activity| activity.occupied) };
    let stirred =
        if wake == Wake::Changed { within_reach(|activity| activity.changed) } else { u32::MAX };
    // Where it changed in the last step, the other copy is out of date whatever happens now.
    let core = (alive & stirred | own.changed.whole << HALO_STRIPS) & on_grid;
    if core == 0 {
        return None;
    }
    let rows = |strips: u32| {
        let row = |strip: u32| (strip as usize * STRIP_ROWS) as isize - HALO as isize;
        row(strips.trailing_zeros())..row(32 - strips.leading_zeros())
    };
    let (core_rows, live_rows) = (rows(core), rows(alive | core));
    let halo = HALO as isize;
    let window =
        (core_rows.start - halo).max(live_rows.start)..(core_rows.end + halo).min(live_rows.end);
    Some(Job { window, core: core_rows.start as usize..core_rows.end as usize })
}

fn widened(strips: u32) -> u32 {
    (1..=HALO_STRIPS).fold(strips, |all, by| all | strips << by | strips >> by)
}
