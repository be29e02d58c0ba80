//! Writing frames as a GIF.

use super::{ExportError, Film, frames::Frames};

/// How much of an animation is held, twice over, before it is compressed.
const BATCH_BYTES: u64 = 32 << 20;

/// Compressing takes longer than drawing, so the cores share one batch while the next is drawn.
pub fn write(
    file: impl std::io::Write,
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
