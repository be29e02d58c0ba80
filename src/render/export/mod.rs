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
    let frames = Frames { machine: &machine, document, plan: &plan, raster, watch };
    if let Some(film) = picture.film {
        let mut gif = gif::Encoder::new(&mut file, width as u16, height as u16, &palette)?;
        gif.set_repeat(gif::Repeat::Infinite)?;
        // Browsers slow anything quicker than two hundredths of a second right down.
        let delay = (100.0 / f64::from(film.frames_per_second)).round().max(2.0) as u16;
        frames.for_each(|pixels| {
            let frame = gif::Frame {
                width: width as u16,
                height: height as u16,
                delay,
                buffer: pixels.into(),
                ..Default::default()
            };
            Ok(gif.write_frame(&frame)?)
        })?;
        gif.into_inner()?;
    } else {
        let mut png = png::Encoder::new(&mut file, width, height);
        png.set_color(png::ColorType::Indexed);
        png.set_palette(palette);
        let mut png = png.write_header()?;
        frames.for_each(|pixels| Ok(png.write_image_data(pixels)?))?;
        png.finish()?;
    }
    file.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?;
    Ok(plan)
}

struct Frames<'a> {
    machine: &'a Machine,
    document: &'a Document,
    plan: &'a Plan,
    raster: Raster,
    watch: &'a Watcher<'a>,
}

impl Frames<'_> {
    fn for_each(
        mut self,
        mut write: impl FnMut(&[u8]) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        let Plan { start, step, count, area, motion, .. } = self.plan;
        // Frames that are not written come first, to lay down the trails.
        let unwritten = u64::try_from(start / step).unwrap_or(u64::MAX).min(self.raster.memory());
        let mut run = Run::new(self.machine, self.document, self.watch)?;
        for index in 0..unwritten + count {
            let time = start + index * step - unwritten * step;
            run.go_to(&time, index as f64 / (unwritten + count) as f64)?;
            self.raster.take(&mut *run.engine, area, *motion, &time)?;
            if index >= unwritten {
                write(self.raster.pixels())?;
            }
        }
        Ok(())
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
