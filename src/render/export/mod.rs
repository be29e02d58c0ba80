//! Pictures and animations, drawn on the processor so that they need no display or driver.

mod animation;
mod frames;
mod plan;
mod raster;

use std::{
    io::{self, BufWriter},
    path::Path,
};

use num_bigint::BigUint;

pub use plan::Plan;
pub use raster::Zoom;

use super::Look;
use crate::{
    engine::{EngineError, Machine},
    pattern::{Document, Rect},
};
use frames::{Frames, Run};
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
    let mut frames = Frames::new(Run::new(&machine, document, watch)?, &plan, raster)?;
    if let Some(film) = picture.film {
        animation::write(&mut file, frames, &palette, film)?;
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
