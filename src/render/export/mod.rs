//! Pictures and animations, drawn on the processor so that they need no display or driver.

mod plan;
mod raster;

use std::{
    io::{self, BufWriter},
    ops::ControlFlow,
    path::Path,
    time::Duration,
};

use num_bigint::BigUint;

pub use plan::Plan;
pub use raster::Zoom;

use super::Look;
use crate::{
    engine::{Choice, Engine, EngineError, Machine},
    pattern::{Document, Rect},
};
use raster::Raster;

/// How much of an animation is held, twice over, before it is compressed.
const BATCH_BYTES: u64 = 32 << 20;

/// What is not given is chosen to suit the pattern.
#[derive(Clone)]
pub struct Picture {
    pub look: Look,
    pub area: Option<Rect>,
    pub size: Option<[u32; 2]>,
    pub zoom: Option<Zoom>,
    /// Generations before the picture, or before an animation's first frame.
    pub start: BigUint,
    /// `None` for a still picture.
    pub film: Option<Film>,
}

#[derive(Clone, Copy)]
pub struct Film {
    pub generations: Option<u64>,
    /// Generations from one frame to the next.
    pub step: u64,
    pub frames_per_second: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("a picture can be at most {side} pixels each way, and {pixels} million in all", side = plan::MAX_SIDE, pixels = plan::MAX_PIXELS / 1_000_000)]
    TooLarge,
    #[error("an animation can have at most {} frames", plan::MAX_FRAMES)]
    TooLong,
    #[error("it was stopped")]
    Cancelled,
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Png(#[from] png::EncodingError),
    #[error(transparent)]
    Gif(#[from] gif::EncodingError),
}

/// Is told the share that is done, and says whether to go on.
pub type Watcher<'a> = dyn Fn(f64) -> bool + 'a;

/// Writes a PNG, or for a film a GIF. If that fails, a file already there is left whole.
pub fn export(
    machine: &Machine,
    document: &Document,
    picture: &Picture,
    path: &Path,
    watch: &Watcher,
) -> Result<Plan, ExportError> {
    let mut file = BufWriter::new(crate::format::replacement(path)?);
    let machine = machine.without_gpu();
    let plan = Plan::new(&machine, document, picture, watch)?;
    let raster = Raster::new(picture.look, plan.size, plan.zoom);
    let ([width, height], palette) = (plan.size, raster.palette());
    let mut frames = Frames::new(Run::new(&machine, document, watch)?, &plan, raster)?;
    if let Some(film) = picture.film {
        write_gif(&mut file, frames, &palette, film)?;
    } else {
        let mut png = png::Encoder::new(&mut file, width, height);
        png.set_color(png::ColorType::Indexed);
        png.set_palette(palette);
        let mut png = png.write_header()?;
        png.write_image_data(&frames.next_pixels()?)?;
        png.finish()?;
    }
    file.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?;
    Ok(plan)
}

/// Compressing takes longer than drawing, so the cores share one batch while the next is drawn.
fn write_gif(
    file: impl io::Write,
    mut frames: Frames,
    palette: &[u8],
    film: Film,
) -> Result<(), ExportError> {
    let [width, height] = frames.plan.size.map(|side| side as u16);
    let mut gif = gif::Encoder::new(file, width, height, palette)?;
    gif.set_repeat(gif::Repeat::Infinite)?;
    // Browsers slow anything quicker than two hundredths of a second right down.
    let delay = (100.0 / f64::from(film.frames_per_second)).round().max(2.0) as u16;
    let most = (BATCH_BYTES / (u64::from(width) * u64::from(height))).clamp(1, 64);
    let (mut left, mut batch) = (frames.plan.count, Vec::<gif::Frame>::new());
    while left > 0 || !batch.is_empty() {
        let count = left.min(most);
        let drawn = rayon::in_place_scope(|scope| {
            batch.iter_mut().for_each(|frame| scope.spawn(|_| frame.make_lzw_pre_encoded()));
            (0..count).map(|_| frames.next_pixels()).collect::<Result<Vec<_>, _>>()
        })?;
        batch.iter().try_for_each(|frame| gif.write_lzw_pre_encoded_frame(frame))?;
        let frame = |pixels: Vec<u8>| gif::Frame {
            width,
            height,
            delay,
            buffer: pixels.into(),
            ..Default::default()
        };
        (left, batch) = (left - count, drawn.into_iter().map(frame).collect());
    }
    gif.into_inner()?;
    Ok(())
}

struct Frames<'a> {
    run: Run<'a>,
    plan: &'a Plan,
    raster: Raster,
    /// Frames that are not written come first, to lay down the trails.
    unwritten: u64,
    taken: u64,
}

impl<'a> Frames<'a> {
    fn new(run: Run<'a>, plan: &'a Plan, raster: Raster) -> Result<Self, ExportError> {
        let unwritten =
            u64::try_from(&plan.start / plan.step).unwrap_or(u64::MAX).min(raster.memory());
        let mut frames = Self { run, plan, raster, unwritten, taken: 0 };
        (0..unwritten).try_for_each(|_| frames.take())?;
        Ok(frames)
    }

    fn take(&mut self) -> Result<(), ExportError> {
        let Plan { start, step, count, .. } = self.plan;
        let time = start + BigUint::from(self.taken) * step - BigUint::from(self.unwritten) * step;
        self.run.go_to(&time, self.taken as f64 / (self.unwritten + count) as f64)?;
        self.taken += 1;
        Ok(self.raster.take(&mut *self.run.engine, self.plan, &time)?)
    }

    fn next_pixels(&mut self) -> Result<Vec<u8>, ExportError> {
        self.take().map(|()| self.raster.pixels())
    }
}

/// An engine that stops when the watcher says so.
struct Run<'a> {
    engine: Box<dyn Engine>,
    first: &'a BigUint,
    watch: &'a Watcher<'a>,
}

impl<'a> Run<'a> {
    fn new(
        machine: &Machine,
        document: &'a Document,
        watch: &'a Watcher<'a>,
    ) -> Result<Self, EngineError> {
        Ok(Self {
            engine: machine.start(Choice::Auto, document)?,
            first: &document.generation,
            watch,
        })
    }

    fn go_to(&mut self, time: &BigUint, done: f64) -> Result<(), ExportError> {
        let (target, watch) = (self.first + time, self.watch);
        self.engine.advance(&target, Duration::MAX, &mut |_| {
            if watch(done) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if *self.engine.generation() == target && watch(done) {
            Ok(())
        } else {
            Err(ExportError::Cancelled)
        }
    }
}
