//! The graphics device: opening it, sharing its one queue between threads, and its failures.

mod host;
mod open;
mod readback;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use rustc_hash::FxHashMap;

pub use host::{processor_name, safe_memory};
pub use open::instance;
pub use readback::Readback;

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    queue_lock: Mutex<()>,
    /// The first error that nothing caught. Results after it cannot be trusted.
    fault: OnceLock<String>,
    /// By shader source.
    pipelines: Mutex<FxHashMap<String, wgpu::ComputePipeline>>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum DeviceError {
    #[error("no usable graphics adapter was found. {INSTALL_ADVICE}")]
    NoAdapter,
    #[error("the graphics adapter {0} cannot run compute shaders. {INSTALL_ADVICE}")]
    NoCompute(String),
    #[error("the graphics adapter could not be opened: {0}")]
    Refused(String),
    #[error("the GPU is out of memory")]
    OutOfMemory,
    #[error("the GPU failed: {0}")]
    Failed(String),
}

const INSTALL_ADVICE: &str = if cfg!(target_os = "linux") {
    "Install your card's Vulkan driver, or Mesa's: sudo apt install mesa-vulkan-drivers libvulkan1"
} else {
    "Install the newest driver for your graphics card."
};

impl Gpu {
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Whether the adapter is really the processor, as lavapipe and WARP are.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn has_own_memory(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu
    }

    /// For writes. Submit through [`Self::submit`].
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Keeps other threads from submitting. `Surface::configure` panics if one does while it waits.
    pub fn lock_queue(&self) -> MutexGuard<'_, ()> {
        self.shared.queue_lock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        let commands = encoder.finish();
        let _lock = self.lock_queue();
        self.queue.submit([commands])
    }

    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<(), DeviceError> {
        let until = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        // A driver error makes `poll` panic, bypassing the error handler.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(until))) {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => self.shared.fail(error.to_string()),
            Err(_) => self.shared.fail("the driver reported an error".into()),
        }
        self.health()
    }

    pub fn health(&self) -> Result<(), DeviceError> {
        self.shared.fault.get().map_or(Ok(()), |fault| Err(DeviceError::Failed(fault.clone())))
    }

    /// Creates textures or buffers. If they do not fit, the device stays usable.
    pub fn allocate<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T, DeviceError> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let created = create(&self.device);
        match pollster::block_on(scope.pop()) {
            Some(_) => Err(DeviceError::OutOfMemory),
            None => self.health().map(|()| created),
        }
    }

    pub fn buffer(
        &self,
        label: &str,
        size: usize,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer, DeviceError> {
        let (label, size) = (Some(label), size as u64);
        let descriptor = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false };
        self.allocate(|device| device.create_buffer(&descriptor))
    }

    pub fn texture(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Result<wgpu::Texture, DeviceError> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        };
        self.allocate(|device| device.create_texture(&descriptor))
    }

    /// Binds `resources` to the numbers 0, 1, 2 and so on.
    pub fn bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    pub fn shader(&self, label: &str, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    /// Compiles a compute shader with one entry point, the first time that this source is seen.
    pub fn compute_pipeline(
        &self,
        label: &str,
        source: String,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::ComputePipeline {
        let compile = |source: &String| {
            let layout =
                wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(label),
                layout: Some(&self.device.create_pipeline_layout(&layout)),
                module: &self.shader(label, source),
                entry_point: None,
                // Our shaders write workgroup memory before they read it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        };
        let mut pipelines = self.shared.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        pipelines.entry(source).or_insert_with_key(compile).clone()
    }
}

/// A render pass that clears `view` and draws on it.
pub fn begin_drawing(
    encoder: &mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'static> {
    let target = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let pass =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
    encoder.begin_render_pass(&pass).forget_lifetime()
}

impl Shared {
    fn fail(&self, message: String) {
        self.fault.get_or_init(|| message);
    }
}
