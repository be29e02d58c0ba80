//! Choosing an adapter and opening it.

use std::sync::Arc;

use super::{DeviceError, Gpu, Shared};

/// `WGPU_BACKEND` and wgpu's other variables apply.
pub fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    let mut descriptor = descriptor.with_env();
    // It adds a dispatch to each of ours. Our counts never exceed a slice, which is within the limit.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    // Fail an allocation rather than let the system page GPU memory or reset the device.
    descriptor.memory_budget_thresholds.for_resource_creation = Some(95);
    wgpu::Instance::new(descriptor)
}

impl Gpu {
    pub fn open_headless() -> Result<Self, DeviceError> {
        Self::open(&instance(wgpu::InstanceDescriptor::new_without_display_handle()), None)
    }

    /// Opens the fastest adapter that can present to `surface`.
    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, DeviceError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|error| {
            log::info!("{error}");
            DeviceError::NoAdapter
        })?;
        let needed =
            wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
        if !adapter.get_downlevel_capabilities().flags.contains(needed) {
            return Err(DeviceError::NoCompute(adapter.get_info().name));
        }
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::SUBGROUP,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| DeviceError::Refused(error.to_string()))?;

        // Weak, because the device owns these callbacks and `shared` owns pipelines of the device.
        let shared = Arc::new(Shared::default());
        let weak = Arc::downgrade(&shared);
        let fail =
            move |message: String| weak.upgrade().into_iter().for_each(|s| s.fail(message.clone()));
        let lost = fail.clone();
        device.set_device_lost_callback(move |_, why| lost(format!("the device was lost. {why}")));
        device.on_uncaptured_error(Arc::new(move |error| fail(error.to_string())));
        Ok(Self { adapter, device, queue, shared })
    }
}
