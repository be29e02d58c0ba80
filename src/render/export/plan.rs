//! Choosing what a picture shows: which cells, how large, and for an animation, which generations.

use std::{
    fmt,
    time::{Duration, Instant},
};

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{ExportError, Film, Picture, Watcher, Zoom, frames::Run, raster::TRAIL_FRAMES};
use crate::{
    analysis::{Kind, Motion, Question, identify},
    engine::Machine,
    pattern::{Document, Point, Rect},
};

pub const MAX_SIDE: u32 = 16_384;
pub const MAX_PIXELS: u64 = 64_000_000;
pub const MAX_FRAMES: u64 = 10_000;
/// What a picture and an animation fit into, if neither size nor zoom is given.
const USUAL_SIDES: [u32; 2] = [1600, 720];
/// Of an animation that does not loop, and the most of one that does, if its length is not given.
const USUAL_FRAMES: u64 = 200;
const LONGEST_LOOP: u64 = 1500;
const IDENTIFYING_TIME: Duration = Duration::from_secs(4);
/// In cells: round any pattern, and round a gun, to show what it fires.
const MARGIN: u32 = 2;
const GUN_MARGIN: u32 = 12;

pub struct Plan {
    pub size: [u32; 2],
    pub zoom: Zoom,
    /// Whether the frame after the last would be the first again.
    pub loops: bool,
    pub count: u64,
    pub(super) start: BigUint,
    pub(super) step: u64,
    /// In the middle of the picture, at the document's generation. It moves on with `motion`.
    pub(super) area: Rect,
    pub(super) motion: Option<Motion>,
}

impl Plan {
    pub(super) fn new(
        machine: &Machine,
        document: &Document,
        picture: &Picture,
        watch: &Watcher,
    ) -> Result<Self, ExportError> {
        let still = Self {
            size: [1; 2],
            zoom: Zoom::default(),
            loops: false,
            count: 1,
            start: picture.start.clone(),
            step: 1,
            area: picture.area.clone().unwrap_or(Rect::new(Point::default(), 1, 1)),
            motion: None,
        };
        let (mut plan, is_gun) = match picture.film {
            Some(film) => still.filmed(machine, document, picture, film, watch)?,
            None => (still, false),
        };
        if picture.area.is_none() {
            let bounds = if is_gun {
                document.pattern().bounds()
            } else {
                plan.all_bounds(machine, document, picture, watch)?
            };
            plan.area =
                bounds.unwrap_or(plan.area).widened(if is_gun { GUN_MARGIN } else { MARGIN });
        }
        plan.zoom = picture.zoom_for(&plan.area);
        let slack = u32::from(plan.may_slip());
        let needed = [&plan.area.width, &plan.area.height]
            .map(|cells| (plan.zoom.pixels_for(cells) + slack).to_u32().unwrap_or(u32::MAX));
        plan.size = picture.size.unwrap_or(needed);
        let [width, height] = plan.size;
        if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(ExportError::TooLarge);
        }
        Ok(plan)
    }

    /// Whether the pixels may lie where the engine's do, up to one off, which is far quicker.
    pub(super) fn may_slip(&self) -> bool {
        self.zoom.is_out() && self.count > 1 && !self.loops && self.motion.is_none()
    }

    /// Also tells whether it is of a gun.
    fn filmed(
        mut self,
        machine: &Machine,
        document: &Document,
        picture: &Picture,
        film: Film,
        watch: &Watcher,
    ) -> Result<(Self, bool), ExportError> {
        let asked = film.generations.map(|generations| generations.div_ceil(film.step));
        if asked.is_some_and(|frames| frames > MAX_FRAMES) {
            return Err(ExportError::TooLong);
        }
        (self.step, self.count) = (film.step, asked.unwrap_or(USUAL_FRAMES));
        let cells = document.pattern();
        let area = picture.area.clone().or_else(|| cells.bounds());
        let pixel = area.map_or(1, |area| picture.zoom_for(&area).cells_in_pixel());
        if pixel > self.count.max(USUAL_FRAMES).saturating_mul(film.step) {
            // Nothing can cross a pixel, so there is no motion to follow or to close.
            return Ok((self, false));
        }
        // A period that is longer than this could not be shown whole.
        let (longest, started) = (LONGEST_LOOP.saturating_mul(film.step), Instant::now());
        let patience = |_| started.elapsed() < IDENTIFYING_TIME && watch(0.0);
        // Or a soup would be made again.
        let generation = document.generation.clone();
        let made = Document { generation, ..Document::new(cells, document.rule) };
        let identity = identify(machine, &made, Question::HasPeriodWithin(longest), &patience)
            .unwrap_or_default();
        let recurs = matches!(
            identity.kind,
            Kind::StillLife | Kind::Oscillator | Kind::Spaceship | Kind::Gun
        );
        let motion = identity.motion.filter(|_| recurs);
        let whole = motion.map(|motion| motion.period / motion.period.gcd(&film.step));
        if let (None, Some(frames @ ..=LONGEST_LOOP)) = (asked, whole) {
            self.count = frames;
        }
        self.loops = whole.is_some_and(|frames| self.count.is_multiple_of(frames));
        self.motion = motion.filter(|motion| motion.is_moving() && document.rule.grid.is_plane());
        self.loops &= motion.is_some_and(|motion| motion.is_moving() == self.motion.is_some());
        if let Some(motion) = motion.filter(|_| self.loops) {
            // By then the trails, and a gun's streams, are as they will always be.
            let settling = if identity.kind == Kind::Gun { identity.generations_seen } else { 0 };
            self.start += (BigUint::from(TRAIL_FRAMES) * film.step + settling)
                .next_multiple_of(&motion.period.into());
        }
        Ok((self, identity.kind == Kind::Gun && motion.is_some()))
    }

    /// What the frames' cells cover, seen while moving along. It may be a pixel too wide each way.
    fn all_bounds(
        &self,
        machine: &Machine,
        document: &Document,
        picture: &Picture,
        watch: &Watcher,
    ) -> Result<Option<Rect>, ExportError> {
        let (mut run, mut all) = (Run::new(machine, document, watch)?, None::<Rect>);
        let mut frame = 0;
        while frame < self.count {
            let time = &self.start + BigUint::from(frame) * self.step;
            run.go_to(&time, 0.0)?;
            frame += 1;
            let Some(bounds) = run.engine.extent()?.bounds else { continue };
            let flown = self.motion.map_or_else(Point::default, |motion| motion.distance(&time, 0));
            let bounds = Rect { corner: &bounds.corner - &flown, ..bounds };
            // Cells spread at most one a generation, and the view moves no faster. So the frames
            // until they could have spread by a pixel need not be run, unless there is a seam.
            let spread = self.step.saturating_mul(if self.motion.is_some() { 2 } else { 1 });
            let skipped = match document.rule.grid.is_plane() {
                true => (picture.zoom_for(&bounds).cells_in_pixel() - 1) / spread,
                false => 0,
            };
            let skipped = skipped.min(self.count - frame);
            let bounds = bounds.widened((skipped * spread) as u32);
            all = Some(all.map_or(bounds.clone(), |all| all.union(&bounds)));
            frame += skipped;
        }
        Ok(all)
    }
}

impl Picture {
    fn zoom_for(&self, area: &Rect) -> Zoom {
        let room = self.size.unwrap_or([USUAL_SIDES[usize::from(self.film.is_some())]; 2]);
        self.zoom.unwrap_or_else(|| Zoom::fitting(area, room, self.size.is_some()))
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {} pixels at {}", self.size[0], self.size[1], self.zoom)?;
        match (self.count, self.loops) {
            (1, _) => Ok(()),
            (frames, true) => write!(f, ", {frames} frames that loop exactly"),
            (frames, false) => write!(f, ", {frames} frames"),
        }
    }
}
