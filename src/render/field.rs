//! Draws the field from images that stay in GPU memory.

use std::time::Instant;

use bytemuck::{Pod, Zeroable};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use wgpu::BindingResource;

use super::{Camera, Colour, Colours, Theme};
use crate::{
    device::{DeviceError, Gpu, begin_drawing},
    engine::{Image, Viewport},
    pattern::Point,
    rule::{Axis, Grid},
};

const SHADES_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// What is left of a trail from one image to the next.
pub(super) const TRAIL_FADE: f32 = 0.86;
/// In calm mode, the seconds in which a cell goes 63% of the way to its new state.
const CALM_TIME: f32 = 0.35;
/// Further off screen than any edge can show, in pixels.
const FAR: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub theme: Theme,
    pub grid_lines: bool,
    pub trails: bool,
    /// While it runs, each cell shows its recent average, so that nothing flashes.
    pub calm: bool,
}

/// `Shading` in shaders/shade.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Shading {
    offset: [i32; 2],
    full: f32,
    shift: u32,
    advanced: f32,
    fade: f32,
    trails: f32,
    blend: f32,
}

/// `Field` in shaders/field.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Field {
    colours: [[f32; 4]; 9],
    world: [f32; 4],
    /// The cells, the envelope, the marks and the ghost: each one's corner, the size of its pixels, and
    /// whether it is there.
    layers: [[f32; 4]; 4],
    grid_corner: [f32; 2],
    cell_size: f32,
    grid_strength: f32,
    single_cells: u32,
}

pub struct FieldRenderer {
    gpu: Gpu,
    shade: Stage,
    field: Stage,
    sampler: wgpu::Sampler,
    /// Stands in for a layer that is not there.
    blank: wgpu::TextureView,
    /// With its generation.
    cells: Option<(Layer, BigUint)>,
    shown_at: Instant,
    marks: [Option<Layer>; 2],
    ghost: Option<Layer>,
}

struct Layer {
    shades: wgpu::TextureView,
    viewport: Viewport,
}

/// What an image takes from the one before.
#[derive(Clone, Copy)]
struct Past<'a> {
    layer: &'a Layer,
    /// Whether generations have passed since.
    advanced: bool,
    trails: bool,
    /// How much of the new image replaces it.
    blend: f32,
}

/// A full-screen pass and its uniform.
struct Stage {
    pipeline: wgpu::RenderPipeline,
    uniform: wgpu::Buffer,
}

/// Draws one frame's field into a render pass whose viewport is the field.
pub struct FieldPainter {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl FieldPainter {
    pub fn paint(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}

impl FieldRenderer {
    /// `target` is the format drawn to, which takes sRGB values as they are.
    pub fn new(gpu: &Gpu, target: wgpu::TextureFormat) -> Result<Self, DeviceError> {
        let filter = wgpu::FilterMode::Linear;
        let sampler = wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        };
        Ok(Self {
            gpu: gpu.clone(),
            shade: Stage::new::<Shading>(
                gpu,
                include_str!("../../shaders/shade.wgsl"),
                SHADES_FORMAT,
            )?,
            field: Stage::new::<Field>(gpu, include_str!("../../shaders/field.wgsl"), target)?,
            sampler: gpu.device.create_sampler(&sampler),
            blank: new_shades(gpu, [1, 1])?,
            cells: None,
            shown_at: Instant::now(),
            marks: [None, None],
            ghost: None,
        })
    }

    /// A second one, for another view. It shares the compiled shaders.
    pub fn another(&self) -> Result<Self, DeviceError> {
        Ok(Self {
            gpu: self.gpu.clone(),
            shade: Stage::with_pipeline::<Shading>(&self.gpu, self.shade.pipeline.clone())?,
            field: Stage::with_pipeline::<Field>(&self.gpu, self.field.pipeline.clone())?,
            sampler: self.sampler.clone(),
            blank: self.blank.clone(),
            cells: None,
            shown_at: Instant::now(),
            marks: [None, None],
            ghost: None,
        })
    }

    /// Forgets the image, and its trails, when another pattern takes its place.
    pub fn clear(&mut self) {
        (self.cells, self.marks) = (None, [None, None]);
    }

    pub fn show(
        &mut self,
        image: &Image,
        generation: &BigUint,
        running: bool,
        look: Look,
    ) -> Result<(), DeviceError> {
        let earlier = self.cells.as_ref().filter(|(layer, shown)| {
            // After a jump, the last image says nothing of where cells have just been.
            let follows = shown <= generation && (running || generation - shown <= BigUint::ONE);
            layer.viewport.shift == image.viewport.shift && follows
        });
        let seconds = std::mem::replace(&mut self.shown_at, Instant::now()).elapsed().as_secs_f32();
        let is_calm = look.calm && running;
        let past = earlier.map(|(layer, shown)| Past {
            layer,
            advanced: shown != generation,
            trails: look.trails && !look.calm,
            blend: if is_calm { 1.0 - (-seconds / CALM_TIME).exp() } else { 1.0 },
        });
        let layer = self.shaded(image, past)?;
        self.cells = Some((layer, generation.clone()));
        Ok(())
    }

    /// The envelope and the marked cells.
    pub fn show_marks(&mut self, images: Option<&[Image; 2]>) -> Result<(), DeviceError> {
        for index in 0..2 {
            self.marks[index] =
                images.map(|images| self.shaded(&images[index], None)).transpose()?;
        }
        Ok(())
    }

    /// Cells that float over the others.
    pub fn show_ghost(&mut self, image: &Image) -> Result<(), DeviceError> {
        self.ghost = Some(self.shaded(image, None)?);
        Ok(())
    }

    pub fn hide_ghost(&mut self) {
        self.ghost = None;
    }

    fn shaded(&self, image: &Image, past: Option<Past<'_>>) -> Result<Layer, DeviceError> {
        let viewport = image.viewport.clone();
        let offset = past.and_then(|past| {
            let Point { x, y } =
                (&viewport.corner - &past.layer.viewport.corner).map(|n| n >> viewport.shift);
            Some([x.to_i16()?.into(), y.to_i16()?.into()])
        });
        let shading = Shading {
            offset: offset.unwrap_or([i32::MIN / 2; 2]),
            full: image.full,
            shift: viewport.shift,
            advanced: past.is_some_and(|past| past.advanced).into(),
            trails: past.is_some_and(|past| past.trails).into(),
            blend: past.map_or(1.0, |past| past.blend),
            fade: TRAIL_FADE,
        };
        let counts = image.texture(&self.gpu)?.create_view(&Default::default());
        let inputs = [&counts, past.map_or(&self.blank, |past| &past.layer.shades)];
        let painter =
            self.shade.painter(&self.gpu, &shading, inputs.map(BindingResource::TextureView));

        let shades = new_shades(&self.gpu, [viewport.width, viewport.height])?;
        let mut encoder = self.gpu.encoder();
        painter.paint(&mut begin_drawing(&mut encoder, &shades));
        self.gpu.submit(encoder);
        Ok(Layer { shades, viewport })
    }

    /// `origin` is the pixel of the target at which the field starts.
    pub fn painter(
        &self,
        camera: &Camera,
        origin: [f64; 2],
        grid: Grid,
        look: Look,
    ) -> FieldPainter {
        let place = |cell: &Point| {
            let pixel = camera.pixel_of(cell);
            [0, 1].map(|i| (origin[i] + pixel[i]).clamp(-FAR, FAR) as f32)
        };
        let ends = |axis: Axis| axis.cells().map_or((0, 0), |cells| (cells.start, cells.end));
        let ((left, right), (top, bottom)) = (ends(grid.x), ends(grid.y));
        let (start, end) = (place(&Point::new(left, top)), place(&Point::new(right, bottom)));
        let edge = |axis, pixel, far: f64| if axis == Axis::Unbounded { far as f32 } else { pixel };

        let cell_size = camera.zoom().max(-20.0).exp2() as f32;
        let ten = BigInt::from(10);
        let Colours {
            background,
            live,
            newborn,
            trail,
            grid: lines,
            sparse,
            envelope,
            mark,
            ghost,
        } = look.theme.colours();
        let layers = [
            self.cells.as_ref().map(|(layer, _)| layer),
            self.marks[0].as_ref(),
            self.marks[1].as_ref(),
            self.ghost.as_ref(),
        ];
        let describe = |Layer { viewport, .. }: &Layer| {
            let [x, y] = place(&viewport.corner);
            [
                x,
                y,
                (camera.zoom() + f64::from(viewport.shift)).clamp(-20.0, 12.0).exp2() as f32,
                1.0,
            ]
        };
        let field = Field {
            colours: [background, live, newborn, trail, lines, sparse, envelope, mark, ghost]
                .map(to_floats),
            world: [
                edge(grid.x, start[0], -FAR),
                edge(grid.y, start[1], -FAR),
                edge(grid.x, end[0], FAR),
                edge(grid.y, end[1], FAR),
            ],
            layers: layers.map(|layer| layer.map_or([0.0, 0.0, 1.0, 0.0], describe)),
            grid_corner: place(&camera.cell_at([0.0; 2]).map(|n| n - n % &ten)),
            cell_size,
            grid_strength: if look.grid_lines {
                ((cell_size - 3.0) / 5.0).clamp(0.0, 1.0)
            } else {
                0.0
            },
            single_cells: layers[0].is_none_or(|layer| layer.viewport.shift == 0).into(),
        };
        let shades = layers.map(|layer| {
            BindingResource::TextureView(layer.map_or(&self.blank, |layer| &layer.shades))
        });
        let inputs = [BindingResource::Sampler(&self.sampler)].into_iter().chain(shades);
        self.field.painter(&self.gpu, &field, inputs)
    }
}

impl Stage {
    fn new<Uniform>(
        gpu: &Gpu,
        fragment: &str,
        format: wgpu::TextureFormat,
    ) -> Result<Self, DeviceError> {
        let source = [include_str!("../../shaders/shared/screen.wgsl"), fragment].concat();
        let module = &gpu.shader("field", &source);
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("field"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self::with_pipeline::<Uniform>(gpu, pipeline)
    }

    fn with_pipeline<Uniform>(
        gpu: &Gpu,
        pipeline: wgpu::RenderPipeline,
    ) -> Result<Self, DeviceError> {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let size = size_of::<Uniform>().next_multiple_of(16);
        Ok(Self { pipeline, uniform: gpu.buffer("field", size, usage)? })
    }

    fn painter<'a>(
        &'a self,
        gpu: &Gpu,
        uniform: &impl Pod,
        inputs: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> FieldPainter {
        gpu.queue().write_buffer(&self.uniform, 0, bytemuck::bytes_of(uniform));
        let resources = [self.uniform.as_entire_binding()].into_iter().chain(inputs);
        let bind_group = gpu.bind_group(&self.pipeline.get_bind_group_layout(0), resources);
        FieldPainter { pipeline: self.pipeline.clone(), bind_group }
    }
}

fn new_shades(gpu: &Gpu, size: [u32; 2]) -> Result<wgpu::TextureView, DeviceError> {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    Ok(gpu.texture("shades", size, SHADES_FORMAT, usage)?.create_view(&Default::default()))
}

fn to_floats(colour: Colour) -> [f32; 4] {
    let [red, green, blue] = colour.rgb().map(|channel| f32::from(channel) / 255.0);
    [red, green, blue, 1.0]
}
