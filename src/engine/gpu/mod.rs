//! Tiles in GPU textures, stepped, painted, counted and drawn by compute shaders.

mod atlas;
mod circuit;
mod kernel;
mod passes;
mod recorder;
mod rule;
mod stepping;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use wgpu::BufferUsages as Usage;

pub use kernel::Kernel;
pub use passes::shaders;

use super::{
    Counts, EngineError, Kind,
    tiles::{
        Bitmap, Interleaved, Links, Placement, Sample, Slot, Step, Store, Summary, TILE_SIDE,
        deinterleave, interleave,
    },
};
use crate::{
    device::{Gpu, Readback},
    pattern::{BLOCK_LEVEL, Ink},
    rule::Rule,
};
use atlas::Atlas;
use passes::{Pass, Passes, io_group};
use recorder::{Dispatch, Params, Recorder};
use stepping::Progress;

/// The most workgroups along one axis that every adapter allows.
const MAX_GROUPS: usize = 65_535;
/// Tiles uploaded or read at once. A device that cannot stage an upload is lost.
const TRANSFER_CHUNK: usize = 1024;

/// How the engine uses an adapter.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub kernel: Kernel,
    /// One texture holds 2^this tiles.
    pub page_shift: u32,
    /// Tiles in a submission, instead of as many as take a few milliseconds.
    pub slice: Option<u32>,
    /// The most bytes to use.
    pub memory: u64,
}

impl Tuning {
    pub fn of(gpu: &Gpu) -> Self {
        Self {
            kernel: Kernel::likely_best(gpu),
            page_shift: atlas::largest_page_shift(&gpu.device.limits()),
            slice: None,
            // A card refuses what does not fit; the host would rather kill the process.
            memory: if gpu.has_own_memory() { u64::MAX } else { crate::device::safe_memory() },
        }
    }
}

pub struct GpuStore {
    gpu: Gpu,
    passes: Passes,
    atlas: Atlas,
    recorder: Recorder,
    /// The step under way.
    progress: Option<Progress>,
    /// How many tiles the next step is likely to run, at most.
    expected_awake: usize,
    sample: Option<Readback>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Brush {
    slot: [Slot; 4],
    rows: [Interleaved; TILE_SIDE],
}

impl GpuStore {
    pub fn new(gpu: &Gpu, rule: Rule, tuning: Tuning) -> Result<Self, EngineError> {
        if !passes::fit(&gpu.device.limits()) {
            return Err(EngineError::GpuTooLimited);
        }
        let recorder = Recorder::new(gpu, tuning.slice)?;
        Ok(Self {
            gpu: gpu.clone(),
            passes: Passes::new(gpu, rule, tuning),
            atlas: Atlas::new(gpu, tuning, &recorder)?,
            recorder,
            progress: None,
            expected_awake: usize::MAX,
            sample: None,
        })
    }

    fn dispatch(&mut self, pass: Pass, dispatch: Dispatch<'_>) -> Result<(), EngineError> {
        let pipeline = self.passes.pipeline(pass, self.atlas.pages());
        let atlas = self.atlas.bind_group(dispatch.page);
        Ok(self.recorder.dispatch(pipeline, atlas, &dispatch)?)
    }

    /// A buffer for a pass to read, holding `contents`.
    fn upload<T: Pod>(&self, contents: &[T]) -> Result<wgpu::Buffer, EngineError> {
        let bytes = bytemuck::cast_slice(contents);
        let buffer = self.gpu.buffer("upload", bytes.len(), Usage::STORAGE | Usage::COPY_DST)?;
        self.gpu.queue().write_buffer(&buffer, 0, bytes);
        Ok(buffer)
    }

    fn read_back(&mut self, source: &wgpu::Buffer, size: usize) -> Result<Readback, EngineError> {
        Ok(Readback::start(&self.gpu, self.recorder.take_encoder(), source, size)?)
    }

    /// Brings the summaries and block counts up to date.
    fn take_census(&mut self) -> Result<(), EngineError> {
        let tables = &self.atlas.tables;
        let io = io_group(&self.gpu, Pass::Census, [&tables.summaries, &tables.block_counts]);
        // Half-way through a step the flags already speak of the next generation.
        let may_mark = u32::from(self.progress.is_none());
        for (first, count) in chunks(self.atlas.slots(), 8 * MAX_GROUPS) {
            let params = Params { first, count, a: may_mark, ..Params::default() };
            self.dispatch(Pass::Census, Dispatch::direct(params, Some(&io), count.div_ceil(8)))?;
        }
        Ok(())
    }
}

/// The start and length of each piece when `total` is cut into pieces of `size`.
fn chunks(total: usize, size: usize) -> impl Iterator<Item = (u32, u32)> {
    (0..total).step_by(size).map(move |first| (first as u32, size.min(total - first) as u32))
}

impl Store for GpuStore {
    const KIND: Kind = Kind::Gpu;

    fn check_room(&self, slots: u128) -> Result<(), EngineError> {
        if slots <= self.atlas.max_slots() as u128 {
            Ok(())
        } else {
            Err(EngineError::OutOfGpuMemory)
        }
    }

    fn resize(&mut self, slots: usize) -> Result<(), EngineError> {
        self.check_room(slots as u128)?;
        Ok(self.atlas.resize(slots, &mut self.recorder)?)
    }

    fn link(&mut self, links: &[(Slot, Links)]) {
        if !links.is_empty() {
            // A write goes ahead of everything not yet submitted.
            self.recorder.submit();
        }
        for run in links.chunk_by(|a, b| a.0 + 1 == b.0) {
            let offset = u64::from(run[0].0) * size_of::<Links>() as u64;
            let run: Vec<_> = run.iter().map(|(_, links)| *links).collect();
            self.gpu.queue().write_buffer(
                &self.atlas.tables.links,
                offset,
                bytemuck::cast_slice(&run),
            );
        }
    }

    fn paint(
        &mut self,
        slots: &[Slot],
        brush: &(dyn Fn(usize) -> Bitmap + Sync),
        ink: Ink,
    ) -> Result<(), EngineError> {
        self.expected_awake = self.expected_awake.saturating_add(9 * slots.len());
        let mut order: Vec<usize> = (0..slots.len()).collect();
        order.sort_unstable_by_key(|&index| slots[index]);
        let page_shift = self.atlas.page_shift();
        let pages = order.chunk_by(|&a, &b| slots[a] >> page_shift == slots[b] >> page_shift);
        for chunk in pages.flat_map(|page| page.chunks(TRANSFER_CHUNK)) {
            let make = |&index: &usize| Brush {
                slot: [slots[index]; 4],
                rows: brush(index).each_ref().map(interleave),
            };
            let brushes: Vec<_> = chunk.par_iter().with_min_len(16).map(make).collect();
            let io = io_group(&self.gpu, Pass::Paint, [&self.upload(&brushes)?]);
            let params = Params { a: u32::from(ink == Ink::Alive), ..Params::default() };
            let page = (slots[chunk[0]] >> page_shift) as usize;
            // There and back again paints both copies, without a pass that reads what it writes.
            for _ in 0..2 {
                let dispatch = Dispatch::direct(params, Some(&io), chunk.len() as u32);
                self.dispatch(Pass::Paint, Dispatch { page, ..dispatch })?;
                self.atlas.swap_copies();
            }
            self.recorder.submit_and_keep_pace()?;
        }
        Ok(())
    }

    fn step(&mut self, step: Step) -> Result<bool, EngineError> {
        self.continue_step(step)
    }

    fn finish(&mut self) -> Result<(), EngineError> {
        Ok(self.recorder.finish()?)
    }

    fn request_sample(&mut self) -> Result<(), EngineError> {
        let flags = self.atlas.tables.flags.clone();
        self.sample = Some(self.read_back(&flags, self.atlas.slots() * size_of::<u32>())?);
        Ok(())
    }

    fn take_sample(&mut self) -> Result<Sample, EngineError> {
        if self.sample.is_none() {
            self.request_sample()?;
        }
        // The GPU has this to do while we wait.
        self.recorder.submit();
        let readback = self.sample.take().map(|readback| readback.finish(&self.gpu));
        let mut flags: Vec<u32> = readback.transpose()?.unwrap_or_default();
        let awake = flags.first_mut().map_or(0, std::mem::take);
        self.expected_awake = if awake == 0 { usize::MAX } else { 2 * awake as usize };
        Ok(Sample { flags, awake })
    }

    fn read(&mut self, slots: &[Slot]) -> Result<Vec<Bitmap>, EngineError> {
        type Rows = [Interleaved; TILE_SIDE];
        let mut bitmaps = Vec::with_capacity(slots.len());
        for chunk in slots.chunks(TRANSFER_CHUNK) {
            let size = chunk.len() * size_of::<Rows>();
            let output = self.gpu.buffer("tiles read", size, Usage::STORAGE | Usage::COPY_SRC)?;
            let io = io_group(&self.gpu, Pass::Read, [&self.upload(chunk)?, &output]);
            let dispatch = Dispatch::direct(Params::default(), Some(&io), chunk.len() as u32);
            self.dispatch(Pass::Read, dispatch)?;
            let tiles: Vec<Rows> = self.read_back(&output, size)?.finish(&self.gpu)?;
            bitmaps.par_extend(tiles.par_iter().map(|rows| rows.each_ref().map(deinterleave)));
        }
        Ok(bitmaps)
    }

    fn summaries(&mut self) -> Result<Vec<Summary>, EngineError> {
        self.take_census()?;
        let summaries = self.atlas.tables.summaries.clone();
        let size = self.atlas.slots() * size_of::<Summary>();
        Ok(self.read_back(&summaries, size)?.finish(&self.gpu)?)
    }

    fn draw(
        &mut self,
        tiles: &[Placement],
        shift: u32,
        size @ [width, height]: [u32; 2],
    ) -> Result<Counts, EngineError> {
        let row_bytes = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = row_bytes as usize * height as usize;
        let pixels = self.gpu.buffer("pixels", bytes, Usage::STORAGE | Usage::COPY_SRC)?;
        if !tiles.is_empty() {
            let placements = self.upload(tiles)?;
            let (pass, io, shift, tiles_per_group) = if shift < BLOCK_LEVEL {
                (
                    Pass::DrawCells,
                    io_group(&self.gpu, Pass::DrawCells, [&placements, &pixels]),
                    shift,
                    1,
                )
            } else {
                self.take_census()?;
                let buffers = [&placements, &pixels, &self.atlas.tables.block_counts];
                (
                    Pass::DrawBlocks,
                    io_group(&self.gpu, Pass::DrawBlocks, buffers),
                    shift - BLOCK_LEVEL,
                    8,
                )
            };
            for (first, count) in chunks(tiles.len(), MAX_GROUPS) {
                let params = Params { first, count, a: shift, b: row_bytes / 4, c: height };
                let groups = count.div_ceil(tiles_per_group);
                self.dispatch(pass, Dispatch::direct(params, Some(&io), groups))?;
            }
        }
        let texture = Counts::texture(&self.gpu, size)?;
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let source = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
        self.recorder.encoder().copy_buffer_to_texture(
            source,
            texture.as_image_copy(),
            texture.size(),
        );
        self.recorder.submit();
        Ok(Counts::Gpu(texture))
    }

    fn memory(&self) -> u64 {
        self.atlas.bytes()
    }
}
