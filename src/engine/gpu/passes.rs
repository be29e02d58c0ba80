//! Composing and compiling the shaders.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use wgpu::{BindingType, BufferBindingType};

use super::{
    Tuning,
    atlas::{FIRST_ROWS, MAX_PAGES, TILES_ACROSS},
};
use crate::{
    device::Gpu,
    engine::tiles::{TILE_SIDE, Wake, flags},
    rule::Rule,
};

pub const TILE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

macro_rules! wgsl {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),+) };
}

pub(super) use wgsl;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    Wake,
    Step,
    Paint,
    Read,
    Census,
    DrawCells,
    DrawBlocks,
}

impl Pass {
    /// For each buffer of bind group 1, whether the pass only reads it.
    fn buffers(self) -> &'static [bool] {
        match self {
            Self::Step => &[],
            Self::Paint => &[true],
            Self::Read | Self::DrawCells => &[true, false],
            Self::Wake | Self::Census => &[false, false],
            Self::DrawBlocks => &[true, false, false],
        }
    }

    fn source(self, rule: Rule, tuning: Tuning, pages: usize) -> String {
        let mut source = prelude(tuning.page_shift, pages) + wgsl!("shared/atlas");
        source += match self {
            Self::Wake => wgsl!("wake"),
            Self::Step => wgsl!("shared/window", "step"),
            Self::Paint => wgsl!("paint"),
            Self::Read => wgsl!("read"),
            Self::Census => wgsl!("shared/summary", "census"),
            Self::DrawCells => wgsl!("shared/summary", "shared/image", "draw_cells"),
            Self::DrawBlocks => wgsl!("shared/summary", "shared/image", "draw_blocks"),
        };
        if self == Self::Step {
            source += &tuning.kernel.source();
            source += &super::rule::source(rule, tuning.kernel.uses_subgroups());
        }
        source
    }
}

/// Each pass's name and whole WGSL, for tools that inspect shaders.
pub fn shaders(rule: Rule, tuning: Tuning) -> impl Iterator<Item = (String, String)> {
    use Pass::{Census, DrawBlocks, DrawCells, Paint, Read, Step};
    let passes = [Pass::Wake, Step, Paint, Read, Census, DrawCells, DrawBlocks];
    passes
        .into_iter()
        .map(move |pass| (format!("{pass:?}").to_lowercase(), pass.source(rule, tuning, 1)))
}

/// The constants that shaders share with Rust, and access to however many pages there are.
fn prelude(page_shift: u32, pages: usize) -> String {
    let mut text = String::new();
    for (name, value) in [
        ("PAGE_SHIFT", page_shift),
        ("TILES_ACROSS", TILES_ACROSS as u32),
        ("FIRST_ROWS", FIRST_ROWS as u32),
        ("MAX_PAGES", MAX_PAGES as u32),
        ("WHOLE", flags::WHOLE),
        ("ALL_REGIONS", flags::ALL_REGIONS),
        ("CHANGED", flags::CHANGED),
        ("OCCUPIED", flags::OCCUPIED),
        ("STALE", flags::STALE),
        ("PAINTED", flags::PAINTED),
        ("WAKE_OCCUPIED", Wake::Occupied as u32),
        ("WAKE_ALL", Wake::All as u32),
    ] {
        _ = writeln!(text, "const {name} = {value}u;");
    }
    let load = |page| {
        format!(
            "return Row(textureLoad(page{page}, at, 0), textureLoad(page{page}, at + vec2u(0, 1), 0));"
        )
    };
    let mut cases = String::new();
    for page in 0..pages {
        _ = writeln!(text, "@group(0) @binding({}) var page{page}: texture_2d<u32>;", 5 + page);
        if page > 0 {
            _ = writeln!(cases, "if page == {page}u {{ {} }}", load(page));
        }
    }
    text + &format!("fn load_texels(page: u32, at: vec2u) -> Row {{\n{cases}{}\n}}\n", load(0))
}

fn layout(gpu: &Gpu, types: impl IntoIterator<Item = BindingType>) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::COMPUTE;
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

/// GL ES and DX12's lowest tier may bind less than WebGPU's defaults.
pub fn fit(limits: &wgpu::Limits) -> bool {
    const ATLAS_BUFFERS: usize = 3;
    let buffers = ATLAS_BUFFERS + Pass::DrawBlocks.buffers().len();
    limits.max_storage_buffers_per_shader_stage as usize >= buffers
        && limits.max_storage_textures_per_shader_stage >= 1
        && limits.max_compute_invocations_per_workgroup as usize >= TILE_SIDE
}

fn storage(read_only: bool) -> BindingType {
    let ty = BufferBindingType::Storage { read_only };
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// Bind group 0, as declared in shaders/shared/atlas.wgsl.
pub fn atlas_layout(gpu: &Gpu, pages: usize) -> wgpu::BindGroupLayout {
    let view_dimension = wgpu::TextureViewDimension::D2;
    let ty = BufferBindingType::Uniform;
    let params = BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: None };
    let access = wgpu::StorageTextureAccess::WriteOnly;
    let destination = BindingType::StorageTexture { access, format: TILE_FORMAT, view_dimension };
    let sample_type = wgpu::TextureSampleType::Uint;
    let page = BindingType::Texture { sample_type, view_dimension, multisampled: false };
    let fixed = [params, storage(true), storage(false), storage(false), destination];
    layout(gpu, fixed.into_iter().chain(std::iter::repeat_n(page, pages)))
}

fn io_layout(gpu: &Gpu, pass: Pass) -> wgpu::BindGroupLayout {
    layout(gpu, pass.buffers().iter().copied().map(storage))
}

/// Bind group 1: the pass's own buffers.
pub fn io_group<const N: usize>(
    gpu: &Gpu,
    pass: Pass,
    buffers: [&wgpu::Buffer; N],
) -> wgpu::BindGroup {
    gpu.bind_group(&io_layout(gpu, pass), buffers.map(wgpu::Buffer::as_entire_binding))
}

/// Pipelines, compiled when first needed.
pub struct Passes {
    gpu: Gpu,
    rule: Rule,
    tuning: Tuning,
    /// By pass and number of pages.
    compiled: FxHashMap<(Pass, usize), wgpu::ComputePipeline>,
}

impl Passes {
    pub fn new(gpu: &Gpu, rule: Rule, tuning: Tuning) -> Self {
        Self { gpu: gpu.clone(), rule, tuning, compiled: FxHashMap::default() }
    }

    pub fn pipeline(&mut self, pass: Pass, pages: usize) -> &wgpu::ComputePipeline {
        self.compiled.entry((pass, pages)).or_insert_with(|| {
            let layouts = [atlas_layout(&self.gpu, pages), io_layout(&self.gpu, pass)];
            let used = if pass.buffers().is_empty() { 1 } else { 2 };
            let source = pass.source(self.rule, self.tuning, pages);
            self.gpu.compute_pipeline(
                &format!("{pass:?}"),
                source,
                &layouts.each_ref().map(Some)[..used],
            )
        })
    }
}
