//! Copying a buffer back from the GPU.

use std::sync::mpsc;

use super::{DeviceError, Gpu};

/// A copy on its way, so that other work can be queued behind it before it is awaited.
pub struct Readback {
    staging: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Readback {
    /// Submits `encoder`, followed by a copy of the first `size` bytes of `source`.
    pub fn start(
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        size: usize,
    ) -> Result<Self, DeviceError> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let staging = gpu.buffer("readback", size, usage)?;
        encoder.copy_buffer_to_buffer(source, 0, &staging, 0, size as u64);
        let (sender, mapped) = mpsc::channel();
        let report = move |result| drop(sender.send(result));
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., report);
        Ok(Self { staging, submission: gpu.submit(encoder), mapped })
    }

    pub fn finish<T: bytemuck::Pod>(self, gpu: &Gpu) -> Result<Vec<T>, DeviceError> {
        let failed = |error: &dyn std::error::Error| DeviceError::Failed(error.to_string());
        gpu.wait(self.submission)?;
        // Another thread's poll may be the one that runs the callback, so wait for that too.
        self.mapped.recv().map_err(|e| failed(&e))?.map_err(|e| failed(&e))?;
        let bytes = self.staging.get_mapped_range(..).map_err(|e| failed(&e))?;
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }
}
