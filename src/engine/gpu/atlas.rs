//! The textures that hold the tiles, and the tables beside them.
//!
//! A page is a pair of `rgba32uint` textures, one for each copy. All pages but the last are full,
//! so growing copies at most one page. A pass reads one copy of every page and writes the other
//! copy of one page.

use wgpu::{BindingResource, BufferUsages as Usage, TextureUsages};

use super::{Tuning, passes, recorder::Recorder};
use crate::{
    device::{DeviceError, Gpu},
    engine::tiles::{Links, Summary},
};

/// As many textures as every adapter lets a shader sample.
pub const MAX_PAGES: usize = 16;
pub const TILES_ACROSS: usize = 256;
/// These are filled column by column, so that a small page can grow by less than a row.
pub const FIRST_ROWS: usize = 16;
/// In texels: 28 strips side by side, each of 8 rows of 2 texels.
const TILE_SIZE: [usize; 2] = [28, 16];
const BLOCK_COUNTS_BYTES: usize = 7 * 16;
const BYTES_PER_SLOT: usize = 2 * TILE_SIZE[0] * TILE_SIZE[1] * 16
    + size_of::<Links>()
    + 2 * size_of::<u32>()
    + size_of::<Summary>()
    + BLOCK_COUNTS_BYTES;

/// Textures are kept under 1 GiB, which every back end can allocate in one piece.
pub fn largest_page_shift(limits: &wgpu::Limits) -> u32 {
    (limits.max_texture_dimension_2d.min(8192) as usize / TILE_SIZE[1] * TILES_ACROSS).ilog2()
}

pub struct Atlas {
    gpu: Gpu,
    page_shift: u32,
    max_slots: usize,
    slots: usize,
    capacity: usize,
    pages: Vec<[wgpu::Texture; 2]>,
    /// Which copy holds the present generation.
    source: usize,
    pub tables: Tables,
    /// By source copy, then by page written.
    bind_groups: [Vec<wgpu::BindGroup>; 2],
}

pub struct Tables {
    pub links: wgpu::Buffer,
    pub flags: wgpu::Buffer,
    pub summaries: wgpu::Buffer,
    pub block_counts: wgpu::Buffer,
    listed: wgpu::Buffer,
    /// See shaders/wake.wgsl. The first is the latest, and each has its bind group.
    plans: [(wgpu::Buffer, wgpu::BindGroup); 2],
}

impl Tables {
    fn new(gpu: &Gpu, capacity: usize, smallest_slice: usize) -> Result<Self, DeviceError> {
        let usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
        let table = |label, bytes_per_slot| gpu.buffer(label, capacity * bytes_per_slot, usage);
        // The last page is planned as if it were as large as the others.
        let slices = 2 * capacity / smallest_slice + MAX_PAGES;
        let plan =
            || gpu.buffer("plan", (MAX_PAGES + 3 * slices) * 4, Usage::STORAGE | Usage::INDIRECT);
        let plans = [plan()?, plan()?];
        Ok(Self {
            links: table("links", size_of::<Links>())?,
            flags: table("flags", size_of::<u32>())?,
            summaries: table("summaries", size_of::<Summary>())?,
            block_counts: table("block counts", BLOCK_COUNTS_BYTES)?,
            listed: table("listed", size_of::<u32>())?,
            plans: [0, 1].map(|i| {
                (
                    plans[i].clone(),
                    passes::io_group(gpu, passes::Pass::Wake, [&plans[i], &plans[1 - i]]),
                )
            }),
        })
    }

    /// Those whose contents outlast a step.
    fn lasting(&self) -> [&wgpu::Buffer; 4] {
        [&self.links, &self.flags, &self.summaries, &self.block_counts]
    }
}

impl Atlas {
    pub fn new(gpu: &Gpu, tuning: Tuning, recorder: &Recorder) -> Result<Self, DeviceError> {
        let limits = gpu.device.limits();
        let largest_table = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let max_slots = (tuning.memory / BYTES_PER_SLOT as u64)
            .min(largest_table / BLOCK_COUNTS_BYTES as u64)
            .min((MAX_PAGES as u64) << tuning.page_shift) as usize;
        let mut atlas = Self {
            gpu: gpu.clone(),
            page_shift: tuning.page_shift,
            max_slots,
            slots: 1,
            capacity: 1,
            pages: vec![new_page(gpu, 1)?],
            source: 0,
            tables: Tables::new(gpu, 1, recorder.smallest_quota())?,
            bind_groups: Default::default(),
        };
        atlas.bind(recorder);
        Ok(atlas)
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    pub fn max_slots(&self) -> usize {
        self.max_slots
    }

    pub fn pages(&self) -> usize {
        self.pages.len()
    }

    pub fn page_shift(&self) -> u32 {
        self.page_shift
    }

    pub fn bytes(&self) -> u64 {
        (self.capacity * BYTES_PER_SLOT) as u64
    }

    pub fn swap_copies(&mut self) {
        self.source ^= 1;
    }

    pub fn bind_group(&self, page_written: usize) -> &wgpu::BindGroup {
        &self.bind_groups[self.source][page_written]
    }

    /// Turns to the other plan, which is clear, and gives what to fill it through.
    pub fn start_plan(&mut self) -> wgpu::BindGroup {
        self.tables.plans.reverse();
        self.tables.plans[0].1.clone()
    }

    pub fn plan(&self) -> wgpu::Buffer {
        self.tables.plans[0].0.clone()
    }

    /// If it fails, nothing has changed.
    pub fn resize(&mut self, slots: usize, recorder: &mut Recorder) -> Result<(), DeviceError> {
        // Room to spare makes growth rare; an eighth keeps a cell under three bits.
        let roomy = whole_rows((slots + slots / 8).min(self.max_slots));
        if slots > self.capacity {
            self.reallocate(roomy, recorder)
                .or_else(|_| self.reallocate(whole_rows(slots), recorder))?;
        } else if roomy < self.capacity / 2 {
            // Without room for the smaller atlas, the larger one still serves.
            self.reallocate(roomy, recorder).or_else(|_| self.gpu.health())?;
        }
        self.slots = slots;
        Ok(())
    }

    fn reallocate(&mut self, capacity: usize, recorder: &mut Recorder) -> Result<(), DeviceError> {
        let page_tiles = 1 << self.page_shift;
        let capacity = capacity.min(MAX_PAGES * page_tiles);
        let tables = Tables::new(&self.gpu, capacity, recorder.smallest_quota())?;
        let mut pages = Vec::new();
        for (index, first) in (0..capacity).step_by(page_tiles).enumerate() {
            let tiles = page_tiles.min(capacity - first);
            let fits = |page: &&[wgpu::Texture; 2]| {
                [page[0].width(), page[0].height()] == page_size(tiles)
            };
            let kept = self.pages.get(index).filter(fits).cloned();
            pages.push(kept.map_or_else(|| new_page(&self.gpu, tiles), Ok)?);
        }

        let encoder = recorder.encoder();
        for (old, new) in self.tables.lasting().into_iter().zip(tables.lasting()) {
            encoder.copy_buffer_to_buffer(old, 0, new, 0, old.size().min(new.size()));
        }
        for (old, new) in self.pages.iter().flatten().zip(pages.iter().flatten()) {
            if old != new {
                let (width, height) =
                    (old.width().min(new.width()), old.height().min(new.height()));
                let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
                encoder.copy_texture_to_texture(old.as_image_copy(), new.as_image_copy(), size);
            }
        }
        // The old textures are freed once this is done.
        recorder.submit();
        (self.pages, self.tables, self.capacity) = (pages, tables, capacity);
        self.bind(recorder);
        Ok(())
    }

    fn bind(&mut self, recorder: &Recorder) {
        let layout = passes::atlas_layout(&self.gpu, self.pages.len());
        let views = [0, 1].map(|copy| -> Vec<_> {
            self.pages.iter().map(|page| page[copy].create_view(&Default::default())).collect()
        });
        let tables = [&self.tables.links, &self.tables.flags, &self.tables.listed];
        self.bind_groups = [0, 1].map(|source| {
            let bind = |destination| {
                let textures = [destination].into_iter().chain(&views[source]);
                let resources = [recorder.params_binding()]
                    .into_iter()
                    .chain(tables.map(wgpu::Buffer::as_entire_binding))
                    .chain(textures.map(BindingResource::TextureView));
                self.gpu.bind_group(&layout, resources)
            };
            views[source ^ 1].iter().map(bind).collect()
        });
    }
}

/// Rounds up to what a texture can hold.
fn whole_rows(tiles: usize) -> usize {
    tiles.next_multiple_of(if tiles > TILES_ACROSS * FIRST_ROWS {
        TILES_ACROSS
    } else {
        FIRST_ROWS.min(tiles)
    })
}

fn page_size(tiles: usize) -> [u32; 2] {
    let [columns, rows] = [
        tiles.div_ceil(FIRST_ROWS).min(TILES_ACROSS),
        tiles.min(FIRST_ROWS).max(tiles.div_ceil(TILES_ACROSS)),
    ];
    [columns * TILE_SIZE[0], rows * TILE_SIZE[1]].map(|texels| texels as u32)
}

fn new_page(gpu: &Gpu, tiles: usize) -> Result<[wgpu::Texture; 2], DeviceError> {
    let usage = TextureUsages::STORAGE_BINDING
        | TextureUsages::TEXTURE_BINDING
        | TextureUsages::COPY_SRC
        | TextureUsages::COPY_DST;
    let copy = || gpu.texture("tiles", page_size(tiles), passes::TILE_FORMAT, usage);
    Ok([copy()?, copy()?])
}
