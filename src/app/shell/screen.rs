//! The window's surface, and drawing egui's output on it.

use std::sync::Arc;

use anyhow::Context;
use rustc_hash::FxHashMap;
use wgpu::CurrentSurfaceTexture as Current;
use winit::{event_loop::OwnedDisplayHandle, window::Window};

use crate::device::{self, DeviceError, Gpu};

pub struct Screen {
    pub gpu: Gpu,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    renderer: egui_wgpu::Renderer,
    /// All that was written to egui's textures, for a new device.
    textures: FxHashMap<egui::TextureId, Vec<egui::epaint::ImageDelta>>,
    window: Arc<Window>,
}

impl Screen {
    pub fn new(display: OwnedDisplayHandle, window: Arc<Window>) -> anyhow::Result<Self> {
        let instance =
            device::instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display)));
        // With no driver at all, it is the surface that fails first.
        let surface =
            instance.create_surface(window.clone()).map_err(|_| DeviceError::NoAdapter)?;
        let gpu = Gpu::open(&instance, Some(&surface))?;
        let format = egui_wgpu::preferred_framebuffer_format(
            &surface.get_capabilities(&gpu.adapter).formats,
        )?;
        let config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context("the adapter cannot draw in the window")?;
        let config = wgpu::SurfaceConfiguration {
            format,
            present_mode: wgpu::PresentMode::AutoVsync,
            ..config
        };
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = egui_wgpu::Renderer::new(&gpu.device, format, options);
        Ok(Self {
            gpu,
            instance,
            surface,
            config,
            configured: false,
            renderer,
            textures: Default::default(),
            window,
        })
    }

    /// The same screen on a new device.
    pub fn reopen(self, display: OwnedDisplayHandle) -> anyhow::Result<Self> {
        let (window, textures) = (self.window.clone(), self.textures.clone());
        // A window can have only one surface.
        drop(self);
        let mut screen = Self { textures, ..Self::new(display, window)? };
        for (id, deltas) in &screen.textures {
            deltas.iter().for_each(|delta| {
                screen.renderer.update_texture(&screen.gpu.device, screen.gpu.queue(), *id, delta)
            });
        }
        Ok(screen)
    }

    /// Nothing outside the process can make a device fail.
    #[cfg(debug_assertions)]
    pub fn fail_if_a_test_asks(&self, ctx: &egui::Context) {
        if ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::F12)) {
            self.gpu.device.destroy();
        }
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    pub fn present(
        &mut self,
        shapes: &[egui::ClippedPrimitive],
        mut textures: egui::TexturesDelta,
        pixels_per_point: f32,
    ) -> anyhow::Result<()> {
        let (written, freed): (Vec<_>, _) =
            (textures.set.drain().collect(), std::mem::take(&mut textures.free));
        for (id, delta) in
            written.iter().flat_map(|(id, deltas)| deltas.iter().map(move |delta| (id, delta)))
        {
            let kept = self.textures.entry(*id).or_default();
            kept.retain(|_| !delta.is_whole());
            kept.push(delta.clone());
        }
        self.textures.retain(|id, _| !freed.contains(id));
        for (id, deltas) in written {
            deltas.iter().for_each(|delta| {
                self.renderer.update_texture(&self.gpu.device, self.gpu.queue(), id, delta)
            });
        }
        let frame = self.next_frame();
        if let Ok(Some(frame)) = &frame {
            self.draw(&frame.texture, shapes, pixels_per_point);
        }
        for id in freed {
            self.renderer.free_texture(&id);
        }
        if let Some(frame) = frame? {
            self.window.pre_present_notify();
            self.gpu.queue().present(frame);
        }
        Ok(())
    }

    fn next_frame(&mut self) -> anyhow::Result<Option<wgpu::SurfaceTexture>> {
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(largest));
        if size.contains(&0) {
            return Ok(None);
        } else if !self.configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            let _lock = self.gpu.lock_queue();
            self.surface.configure(&self.gpu.device, &self.config);
            self.configured = true;
        }
        match self.surface.get_current_texture() {
            Current::Success(frame) => return Ok(Some(frame)),
            Current::Suboptimal(frame) => {
                self.configured = false;
                return Ok(Some(frame));
            }
            Current::Occluded | Current::Validation => return Ok(None),
            Current::Timeout | Current::Outdated => {}
            Current::Lost => self.surface = self.instance.create_surface(self.window.clone())?,
        }
        self.configured = false;
        self.window.request_redraw();
        Ok(None)
    }

    fn draw(
        &mut self,
        target: &wgpu::Texture,
        shapes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
    ) {
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.width(), target.height()],
            pixels_per_point,
        };
        let mut encoder = self.gpu.encoder();
        // This returns only what paint callbacks prepare, and the field's prepares nothing.
        self.renderer.update_buffers(
            &self.gpu.device,
            self.gpu.queue(),
            &mut encoder,
            shapes,
            &screen,
        );
        let mut pass =
            device::begin_drawing(&mut encoder, &target.create_view(&Default::default()));
        self.renderer.render(&mut pass, shapes, &screen);
        drop(pass);
        self.gpu.submit(encoder);
    }
}
