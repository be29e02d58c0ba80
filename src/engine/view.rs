//! What an engine is asked to draw, and what it gives back.

use crate::{
    device::{DeviceError, Gpu},
    pattern::Point,
};

/// A grid of pixels over the plane, each 2^`shift` cells wide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The top-left cell of the top-left pixel.
    pub corner: Point,
    pub shift: u32,
    pub width: u32,
    pub height: u32,
}

impl Viewport {
    /// A viewport that covers this one, with a pixel's corner on `anchor`. Engines draw such
    /// viewports, whose pixels do not split their blocks.
    pub fn aligned_to(&self, anchor: &Point) -> Self {
        let offset = (&self.corner - anchor).map(|n| n >> self.shift << self.shift);
        let (width, height) = (self.width + 1, self.height + 1);
        Self { corner: anchor + &offset, shift: self.shift, width, height }
    }
}

/// How many live cells lie in each pixel of a viewport.
pub struct Image {
    pub viewport: Viewport,
    pub counts: Counts,
    /// The count of a pixel whose cells are all alive.
    pub full: f32,
}

pub enum Counts {
    /// An `r32uint` texture.
    Gpu(wgpu::Texture),
    /// Row by row.
    Host(Vec<u32>),
}

impl Image {
    /// The counts as a texture, uploading them if need be.
    pub fn texture(&self, gpu: &Gpu) -> Result<wgpu::Texture, DeviceError> {
        let counts = match &self.counts {
            Counts::Gpu(texture) => return Ok(texture.clone()),
            Counts::Host(counts) => bytemuck::cast_slice(counts),
        };
        let texture = Counts::texture(gpu, [self.viewport.width, self.viewport.height])?;
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * texture.width()),
            ..Default::default()
        };
        gpu.queue().write_texture(texture.as_image_copy(), counts, layout, texture.size());
        Ok(texture)
    }
}

impl Counts {
    pub fn texture(gpu: &Gpu, size: [u32; 2]) -> Result<wgpu::Texture, DeviceError> {
        use wgpu::TextureUsages as Usage;
        let usage = Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::COPY_SRC;
        gpu.texture("counts", size, wgpu::TextureFormat::R32Uint, usage)
    }
}
