//! Collects dispatches into submissions of a few milliseconds, at most two of them in flight.

use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};

use crate::device::{DeviceError, Gpu};

/// The largest alignment that an adapter may ask of a uniform's offset.
const PARAMS_STRIDE: usize = 256;
const MAX_DISPATCHES: usize = 256;
const SHORT: Duration = Duration::from_micros(1500);
const LONG: Duration = Duration::from_millis(6);
const MIN_QUOTA: usize = 64;
const MAX_QUOTA: usize = 1 << 20;

/// `Params` in shaders/shared/atlas.wgsl.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub first: u32,
    pub count: u32,
    pub a: u32,
    pub b: u32,
    pub c: u32,
}

pub struct Dispatch<'a> {
    pub params: Params,
    /// The page that the pass may write.
    pub page: usize,
    /// The pass's own buffers.
    pub io: Option<&'a wgpu::BindGroup>,
    pub groups: Groups<'a>,
}

pub enum Groups<'a> {
    Direct(u32),
    Indirect(&'a wgpu::Buffer, u64),
}

impl<'a> Dispatch<'a> {
    pub fn direct(params: Params, io: Option<&'a wgpu::BindGroup>, groups: u32) -> Self {
        Self { params, page: 0, io, groups: Groups::Direct(groups) }
    }
}

pub struct Recorder {
    gpu: Gpu,
    // Declared before the encoder that it must not outlive.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: Option<wgpu::CommandEncoder>,
    params_buffer: wgpu::Buffer,
    params: Vec<u8>,
    /// The likely work recorded, and how much a submission should hold, in tiles stepped.
    cost: usize,
    quota: usize,
    quota_is_fixed: bool,
    in_flight: Option<InFlight>,
}

struct InFlight {
    submission: wgpu::SubmissionIndex,
    started: Instant,
    was_full: bool,
}

impl Recorder {
    pub fn new(gpu: &Gpu, fixed_quota: Option<u32>) -> Result<Self, DeviceError> {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let first_guess = if gpu.is_software() { MIN_QUOTA } else { 4096 };
        Ok(Self {
            gpu: gpu.clone(),
            pass: None,
            encoder: None,
            params_buffer: gpu.buffer("params", MAX_DISPATCHES * PARAMS_STRIDE, usage)?,
            params: Vec::new(),
            cost: 0,
            quota: fixed_quota.map_or(first_guess, |quota| quota as usize),
            quota_is_fixed: fixed_quota.is_some(),
            in_flight: None,
        })
    }

    pub fn params_binding(&self) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(PARAMS_STRIDE as u64);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.params_buffer,
            offset: 0,
            size,
        })
    }

    pub fn quota(&self) -> usize {
        self.quota
    }

    pub fn smallest_quota(&self) -> usize {
        self.quota.min(MIN_QUOTA)
    }

    pub fn add_cost(&mut self, tiles: usize) {
        self.cost += tiles;
    }

    pub fn is_full(&self) -> bool {
        self.cost >= self.quota
    }

    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        atlas: &wgpu::BindGroup,
        dispatch: &Dispatch<'_>,
    ) -> Result<(), DeviceError> {
        if self.params.len() == MAX_DISPATCHES * PARAMS_STRIDE {
            self.submit_and_keep_pace()?;
        }
        let offset = self.params.len();
        self.params.extend(bytemuck::bytes_of(&dispatch.params));
        self.params.resize(offset + PARAMS_STRIDE, 0);

        let encoder = self.encoder.get_or_insert_with(|| self.gpu.encoder());
        let begin = || encoder.begin_compute_pass(&Default::default()).forget_lifetime();
        let pass = self.pass.get_or_insert_with(begin);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, atlas, &[offset as u32]);
        pass.set_bind_group(1, dispatch.io, &[]);
        match dispatch.groups {
            Groups::Direct(groups) => pass.dispatch_workgroups(groups, 1, 1),
            Groups::Indirect(buffer, offset) => pass.dispatch_workgroups_indirect(buffer, offset),
        }
        Ok(())
    }

    /// For copies, which follow the dispatches so far.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        self.encoder.get_or_insert_with(|| self.gpu.encoder())
    }

    /// All that was recorded. It must be submitted before anything else is.
    pub fn take_encoder(&mut self) -> wgpu::CommandEncoder {
        (self.pass, self.cost) = (None, 0);
        if !self.params.is_empty() {
            self.gpu.queue().write_buffer(&self.params_buffer, 0, &self.params);
            self.params.clear();
        }
        self.encoder.take().unwrap_or_else(|| self.gpu.encoder())
    }

    pub fn submit(&mut self) {
        if self.encoder.is_some() {
            let encoder = self.take_encoder();
            self.gpu.submit(encoder);
        }
    }

    /// Submits, waits for the submission before, and sizes the next by how long that one took.
    pub fn submit_and_keep_pace(&mut self) -> Result<(), DeviceError> {
        let was_full = self.is_full();
        let encoder = self.take_encoder();
        let submission = self.gpu.submit(encoder);
        if let Some(earlier) = self.in_flight.take() {
            self.gpu.wait(earlier.submission)?;
            let took = earlier.started.elapsed();
            if earlier.was_full && !self.quota_is_fixed {
                let quota = match took {
                    _ if took < SHORT => self.quota * 2,
                    _ if took > LONG => self.quota / 2,
                    _ => self.quota,
                };
                self.quota = quota.clamp(MIN_QUOTA, MAX_QUOTA);
            }
        }
        self.in_flight = Some(InFlight { submission, started: Instant::now(), was_full });
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), DeviceError> {
        self.in_flight = None;
        let encoder = self.take_encoder();
        self.gpu.wait(self.gpu.submit(encoder))
    }
}
