//! Cells as pixels of a small palette: the twin of shaders/shade.wgsl and field.wgsl.

use std::{fmt, str::FromStr};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::Plan;
use crate::{
    engine::{Counts, Engine, EngineError, Image, Viewport, draw_pattern},
    pattern::{BLOCK_LEVEL, Pattern, Point, Rect},
    render::{Colour, Look, field::TRAIL_FADE},
};

pub const TRAIL_FRAMES: u8 = 16;
const MAX_PIXELS_PER_CELL: u32 = 256;
/// Left to itself, a picture has no larger cells than this.
const USUAL_PIXELS_PER_CELL: u32 = 24;
const LEAST_PIXELS_FOR_GRID: u32 = 6;

/// The palette. A trail's colours follow [`TRAIL`] by age, and the densities follow [`DENSITY`].
const BACKGROUND: u8 = 0;
const GRID: u8 = 1;
const LIVE: u8 = 2;
const NEWBORN: u8 = 3;
const TRAIL: u8 = 4;
const LAST_TRAIL: u8 = DENSITY - 1;
const DENSITY: u8 = TRAIL + TRAIL_FRAMES;
const DENSITIES: u8 = 44;

/// A unit of 2^`shift` cells is `pixels` wide. One of the two is always at its least.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    pixels: u32,
    shift: u32,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { pixels: 1, shift: 0 }
    }
}

impl Zoom {
    /// The nearest to a camera's.
    pub fn near(doublings: f64) -> Self {
        Self {
            pixels: doublings.exp2().round().max(1.0) as u32,
            shift: (-doublings).round().max(0.0) as u32,
        }
    }

    pub(super) fn fitting(area: &Rect, [width, height]: [u32; 2], must_fill: bool) -> Self {
        let most = if must_fill { MAX_PIXELS_PER_CELL } else { USUAL_PIXELS_PER_CELL };
        let sides = [(&area.width, width), (&area.height, height)];
        let pixels = sides
            .map(|(cells, pixels)| (pixels / cells).to_u32().unwrap_or(0))
            .into_iter()
            .fold(most, u32::min);
        let shifts = sides.map(|(cells, pixels)| ((cells - 1_u32) / pixels).bits() as u32);
        Self { pixels: pixels.max(1), shift: shifts[0].max(shifts[1]) }
    }

    /// Whether a pixel is more than one cell.
    pub(super) fn is_out(self) -> bool {
        self.shift > 0
    }

    /// Across one, but at least 1 and at most 2^30.
    pub(super) fn cells_in_pixel(self) -> u64 {
        1 << self.shift.min(30)
    }

    pub(super) fn pixels_for(self, cells: &BigInt) -> BigInt {
        (((cells - 1) >> self.shift) + 1) * self.pixels
    }
}

impl FromStr for Zoom {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (pixels, cells) = text.split_once([':', '/']).unwrap_or((text, "1"));
        match (pixels.trim().parse(), crate::numbers::parse_count(cells)) {
            (Ok(pixels @ 1..=MAX_PIXELS_PER_CELL), Ok(cells))
                if cells.count_ones() == 1 && (pixels == 1 || cells.bits() == 1) =>
            {
                Ok(Self { pixels, shift: cells.bits() as u32 - 1 })
            }
            _ => Err(format!(
                "give pixels a cell, from 1 to {MAX_PIXELS_PER_CELL}, or one pixel to a power of two, as in 1:16"
            )),
        }
    }
}

impl fmt::Display for Zoom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.pixels, crate::numbers::brief(BigUint::ONE << self.shift, 15))
    }
}

pub struct Raster {
    look: Look,
    size: [usize; 2],
    zoom: Zoom,
    /// The last frame: its viewport, each unit's colour, and the pixels cut from its first units.
    viewport: Option<Viewport>,
    units: Vec<u8>,
    hidden: [usize; 2],
    /// The colours of the smaller counts.
    densities: Vec<u8>,
}

impl Raster {
    pub fn new(look: Look, size: [u32; 2], zoom: Zoom) -> Self {
        let (viewport, units, hidden, densities) = Default::default();
        Self {
            look,
            size: size.map(|side| side as usize),
            zoom,
            viewport,
            units,
            hidden,
            densities,
        }
    }

    /// How many earlier frames show in each.
    pub fn memory(&self) -> u64 {
        if self.look.trails && !self.zoom.is_out() { TRAIL_FRAMES.into() } else { 0 }
    }

    /// As red, green and blue.
    pub fn palette(&self) -> Vec<u8> {
        let colours = self.look.theme.colours();
        let trail = (0..TRAIL_FRAMES)
            .map(|age| mix(colours.background, colours.trail, 0.8 * TRAIL_FADE.powi(age.into())));
        let density =
            (0..DENSITIES).map(|level| match (f32::from(level) + 1.0) / f32::from(DENSITIES) {
                shade @ ..0.65 => {
                    mix(colours.sparse, colours.newborn, ((shade - 0.2) / 0.45).max(0.0))
                }
                shade => mix(colours.newborn, colours.live, (shade - 0.65) / 0.35),
            });
        let plain =
            [colours.background, colours.grid, colours.live, colours.newborn].map(Colour::rgb);
        plain.into_iter().chain(trail).chain(density).flatten().collect()
    }

    /// Takes the next frame: the plan's area in the middle, after `time` generations of its motion.
    pub fn take(
        &mut self,
        engine: &mut dyn Engine,
        plan: &Plan,
        time: &BigUint,
    ) -> Result<(), EngineError> {
        let Plan { area, motion, .. } = plan;
        let Zoom { pixels, shift } = self.zoom;
        // In cells, times `pixels`: a ship is followed to the pixel.
        let flown =
            motion.map_or_else(Point::default, |motion| motion.distance(&(time * pixels), 0));
        let spare =
            |cells: &BigInt, side: usize| ((BigInt::from(side) << shift) - cells * pixels) / 2;
        let spare = Point::new(spare(&area.width, self.size[0]), spare(&area.height, self.size[1]));
        let corner = &(&area.corner.map(|n| n * pixels) + &flown) - &spare;
        self.hidden =
            [&corner.x, &corner.y].map(|n| n.mod_floor(&pixels.into()).to_usize().unwrap_or(0));
        let [width, height] = self.size.map(|side| (side as u32).div_ceil(pixels) + 1);
        let viewport =
            Viewport { corner: corner.map(|n| n.div_floor(&pixels.into())), shift, width, height };

        let image = match self.zoom.is_out() && !plan.may_slip() {
            true => draw_exactly(engine, &viewport)?,
            false => engine.draw(&viewport)?,
        };
        let Counts::Host(counts) = &image.counts else { return Ok(()) };
        let (width, height) = (width as usize, height as usize);
        let rows = counts.chunks(image.viewport.width as usize).take(height);
        let mut units = vec![BACKGROUND; width * height];
        for (y, (units, counts)) in units.chunks_mut(width).zip(rows).enumerate() {
            if self.zoom.is_out() {
                self.colour_densities(units, counts, image.full);
            } else {
                self.colour_cells(units, counts, &viewport, y);
            }
        }
        (self.units, self.viewport) = (units, Some(viewport));
        Ok(())
    }

    fn colour_densities(&mut self, units: &mut [u8], counts: &[u32], full: f32) {
        let colour = |count: u32| density_colour(count as f32 / full, self.zoom.shift);
        if self.densities.is_empty() {
            self.densities = [BACKGROUND].into_iter().chain((1..=1024).map(colour)).collect();
        }
        for (unit, &count) in units.iter_mut().zip(counts) {
            *unit = self.densities.get(count as usize).copied().unwrap_or_else(|| colour(count));
        }
    }

    /// Row `y` of a new `viewport`.
    fn colour_cells(&self, units: &mut [u8], counts: &[u32], viewport: &Viewport, y: usize) {
        for (unit, &count) in units.iter_mut().zip(counts) {
            *unit = if count > 0 { LIVE } else { BACKGROUND };
        }
        let Some((first, before)) = self.row_before(viewport, y) else { return };
        for (unit, &before) in units.iter_mut().skip(first).zip(before) {
            *unit = match (*unit, before) {
                (LIVE, LIVE | NEWBORN) => LIVE,
                (LIVE, _) => NEWBORN,
                (_, LIVE | NEWBORN) => TRAIL,
                (_, TRAIL..LAST_TRAIL) => before + 1,
                _ => BACKGROUND,
            };
        }
    }

    /// The last frame's units along row `y` of a new `viewport`, and the column where they start.
    fn row_before(&self, viewport: &Viewport, y: usize) -> Option<(usize, &[u8])> {
        let old = self.viewport.as_ref().filter(|_| self.memory() > 0)?;
        let moved = &viewport.corner - &old.corner;
        let (dx, y) = (moved.x.to_isize()?, y.checked_add_signed(moved.y.to_isize()?)?);
        let row = self.units.chunks(old.width as usize).nth(y)?;
        Some((dx.min(0).unsigned_abs(), row.get(dx.max(0) as usize..)?))
    }

    /// Of the last frame, by row.
    pub fn pixels(&self) -> Vec<u8> {
        let (each, [width, height]) = (self.zoom.pixels as usize, self.size);
        let has_grid = self.look.grid_lines && self.zoom.pixels >= LEAST_PIXELS_FOR_GRID;
        let (mut pixels, mut widened) = (Vec::with_capacity(width * height), Vec::new());
        for y in self.hidden[1]..self.hidden[1] + height {
            let across = width.div_ceil(each) + 1;
            let units = &self.units[y / each * across..][..across];
            if each > 1 && (y % each == 0 || y == self.hidden[1]) {
                widened.resize(across * each, GRID);
                for (pixels, &unit) in widened.chunks_mut(each).zip(units) {
                    pixels[..each - usize::from(has_grid)].fill(unit);
                }
            }
            if has_grid && y % each == each - 1 {
                pixels.resize(pixels.len() + width, GRID);
            } else {
                let row = if each > 1 { &widened } else { units };
                pixels.extend_from_slice(&row[self.hidden[0]..][..width]);
            }
        }
        pixels
    }
}

/// An engine's own image is aligned to its blocks, and so does not repeat exactly when the cells do.
fn draw_exactly(engine: &mut dyn Engine, viewport: &Viewport) -> Result<Image, EngineError> {
    let Viewport { corner, shift, width, height } = viewport;
    let cells = engine.pattern_in(&Rect::new(
        corner.clone(),
        BigInt::from(*width) << shift,
        BigInt::from(*height) << shift,
    ))?;
    let level = (width.max(height).ilog2() + 1 + shift).max(BLOCK_LEVEL);
    let cells = if cells.is_empty() {
        cells
    } else {
        Pattern::new(cells.tree_at(corner, level), level, corner.clone())
    };
    Ok(draw_pattern(&cells, viewport))
}

/// Half linear, which gives a soup its texture, and half logarithmic, which does so for machinery.
fn density_colour(share: f32, shift: u32) -> u8 {
    let share = (share / 0.6).min(1.0);
    let logarithmic = (1.0 + share.log2() / (2.0 * shift as f32).min(11.0)).max(0.0);
    let shade = 0.3 + 0.7 * (0.6 * share + 0.4 * logarithmic * logarithmic);
    DENSITY + (shade * f32::from(DENSITIES - 1)) as u8
}

fn mix(from: Colour, to: Colour, share: f32) -> [u8; 3] {
    std::array::from_fn(|i| {
        (f32::from(from.rgb()[i]) * (1.0 - share) + f32::from(to.rgb()[i]) * share).round() as u8
    })
}
