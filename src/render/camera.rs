//! Which cells are where on the screen.
//!
//! Positions are big integers, so that a cell 10^300 from the origin is as sharp as one beside it.
//! Pixels are physical ones, counted from the top-left of the field.

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, ToPrimitive};

use crate::{
    analysis::Motion,
    engine::Viewport,
    pattern::{Point, Rect},
};

/// 64 pixels a cell.
const MAX_ZOOM: f64 = 6.0;
/// Enough to fit what light would cross in 10^1000 generations.
const MIN_ZOOM: f64 = -3400.0;
/// Fitting a small pattern stops at 16 pixels a cell.
const MAX_FITTED_ZOOM: f64 = 4.0;
const FRACTION_BITS: u32 = 24;
/// Pixels drawn beyond each edge, so that a pan has something to show before the next image.
const MARGIN: f64 = 48.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// In cells, with [`FRACTION_BITS`] after the point.
    centre: Point,
    /// log2 of the pixels in a cell.
    zoom: f64,
    pub size: [f64; 2],
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Point::default(), zoom: MAX_FITTED_ZOOM, size: [1.0; 2] }
    }
}

impl Camera {
    pub fn new(size: [f64; 2]) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    pub fn cell_at(&self, pixel: [f64; 2]) -> Point {
        (&self.centre + &self.distance(self.off_centre(pixel))).map(|n| n >> FRACTION_BITS)
    }

    /// Where the top-left corner of `cell` is. Far off screen it is only roughly right.
    pub fn pixel_of(&self, cell: &Point) -> [f64; 2] {
        let [x, y] = self.pixels(&(&cell.map(|n| n << FRACTION_BITS) - &self.centre));
        [x + self.middle()[0], y + self.middle()[1]]
    }

    /// Moves the cells by this many pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.centre = &self.centre - &self.distance(pixels);
    }

    /// Keeps pace with something that has `motion`, from one generation to another.
    pub fn follow(&mut self, motion: Motion, from: &BigUint, to: &BigUint) {
        let [from, to] = [from, to].map(|generation| motion.distance(generation, FRACTION_BITS));
        self.centre = &self.centre + &(&to - &from);
    }

    pub fn centre_on(&mut self, cell: &Point) {
        self.centre = cell.map(|n| n << FRACTION_BITS);
    }

    /// The cells that are at least partly on screen.
    pub fn visible(&self) -> Rect {
        Rect::between(
            self.cell_at([0.0; 2]),
            &self.cell_at(self.size.map(|pixels| pixels - 0.5)).map(|n| n + 1),
        )
    }

    /// Changes the zoom, holding what is under `pixel` in place.
    pub fn zoom_at(&mut self, zoom: f64, pixel: [f64; 2]) {
        let held = &self.centre + &self.distance(self.off_centre(pixel));
        self.zoom = Self::clamp_zoom(zoom);
        self.centre = &held - &self.distance(self.off_centre(pixel));
    }

    pub fn clamp_zoom(zoom: f64) -> f64 {
        zoom.clamp(MIN_ZOOM, MAX_ZOOM)
    }

    /// A camera that shows all of `rect`, with a margin.
    pub fn fitted(&self, rect: &Rect) -> Self {
        let zoom_for = |cells: &BigInt, pixels: f64| {
            let excess = cells.bits().saturating_sub(64);
            (0.9 * pixels / (cells >> excess).to_f64().unwrap_or(1.0)).log2() - excess as f64
        };
        let zoom = zoom_for(&rect.width, self.size[0]).min(zoom_for(&rect.height, self.size[1]));
        // Cells are crispest at a whole number of pixels.
        let zoom = if zoom >= 2.0 { zoom.min(MAX_FITTED_ZOOM).exp2().floor().log2() } else { zoom };
        let mut centre = (&rect.corner + &rect.end()).map(|n| n << (FRACTION_BITS - 1));
        if zoom >= 2.0 {
            centre = centre.map(|n| n >> FRACTION_BITS << FRACTION_BITS);
        }
        Self { centre, zoom: Self::clamp_zoom(zoom), size: self.size }
    }

    /// Moves this share of the way to `target`, and tells whether it has arrived.
    pub fn approach(&mut self, target: &Self, share: f64) -> bool {
        let gap = self.pixels(&(&target.centre - &self.centre));
        let distance = gap[0].hypot(gap[1]);
        let zoom_gap = (target.zoom - self.zoom).abs();
        // From afar a glide would show nothing but blur.
        let afar = distance > 20.0 * self.size[0] || zoom_gap > 12.0;
        if afar || (distance < 0.5 && zoom_gap < 0.002) {
            (self.centre, self.zoom) = (target.centre.clone(), target.zoom);
            return true;
        }
        self.pan(gap.map(|pixels| -pixels * share));
        self.zoom += (target.zoom - self.zoom) * share;
        false
    }

    /// What to ask an engine for: an image whose pixels are at least as large as the screen's.
    pub fn viewport(&self) -> Viewport {
        let shift = (-self.zoom - 1e-9).ceil().max(0.0);
        let screen_pixels_each = (self.zoom + shift).exp2();
        let count = |pixels: f64| ((pixels + 2.0 * MARGIN) / screen_pixels_each).ceil() as u32 + 1;
        let [width, height] = self.size.map(count);
        Viewport { corner: self.cell_at([-MARGIN; 2]), shift: shift as u32, width, height }
    }

    /// A whole pixel, so that a fitted cell's edges are too.
    fn middle(&self) -> [f64; 2] {
        self.size.map(|pixels| (pixels / 2.0).floor())
    }

    fn off_centre(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x - self.middle()[0], y - self.middle()[1]]
    }

    /// How many bits of a position are too fine to matter, and the units in a pixel without them.
    fn scale(&self) -> (u32, f64) {
        let spare_bits = (-self.zoom).max(0.0).floor();
        (spare_bits as u32, (f64::from(FRACTION_BITS) - self.zoom - spare_bits).exp2())
    }

    fn distance(&self, pixels: [f64; 2]) -> Point {
        let (spare_bits, units) = self.scale();
        let [x, y] = pixels.map(|n| BigInt::from_f64((n * units).round()).unwrap_or_default());
        Point::new(x << spare_bits, y << spare_bits)
    }

    fn pixels(&self, distance: &Point) -> [f64; 2] {
        let (spare_bits, units) = self.scale();
        let convert = |n: &BigInt| (n >> spare_bits).to_f64().unwrap_or(f64::MAX) / units;
        [&distance.x, &distance.y].map(|n| convert(n).clamp(-1e12, 1e12))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looking_at(rect: &Rect) -> Camera {
        Camera { size: [1001.0, 700.0], ..Camera::default() }.fitted(rect)
    }

    #[test]
    fn zooming_holds_the_cell_under_the_pointer_however_far_out_it_is() {
        let far = BigInt::from(10).pow(300);
        let mut camera = looking_at(&Rect::new(Point::new(far.clone(), -far), 30, 30));
        let pointer = [123.5, 456.5];
        let cell = camera.cell_at(pointer);
        for zoom in [6.0, 0.3, -7.7, -900.0, 2.5] {
            camera.zoom_at(zoom, pointer);
            assert_eq!(camera.cell_at(pointer), cell);
        }
    }

    #[test]
    fn a_fitted_rectangle_is_on_screen_and_fills_much_of_it() {
        for width in [BigInt::from(70), BigInt::from(5000), BigInt::from(7).pow(900)] {
            let rect = Rect::new(Point::new(-3, 40), width, 9);
            let camera = looking_at(&rect);
            let (left, right) = (camera.pixel_of(&rect.corner)[0], camera.pixel_of(&rect.end())[0]);
            assert!(0.0 < left && right < 1001.0 && right - left > 750.0, "{left} to {right}");
        }
    }
}
