//! The variants of the step kernel. They give the same cells, and which is fastest depends on the card.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::passes::wgsl;
use crate::device::Gpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kernel {
    pub strips: Strips,
    pub exchange: Exchange,
    pub gates: Gates,
}

/// How many rows an invocation holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strips {
    Eight,
    Four,
}

/// How invocations pass their edge rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exchange {
    ShuffledSums,
    ShuffledRows,
    WorkgroupMemory,
}

/// The gates that the circuit is spelt for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gates {
    ThreeInputs,
    TwoInputs,
}

impl Kernel {
    pub fn all() -> impl Iterator<Item = Self> {
        let exchanges = [Exchange::ShuffledSums, Exchange::ShuffledRows, Exchange::WorkgroupMemory];
        let shapes = [Strips::Eight, Strips::Four]
            .into_iter()
            .flat_map(move |strips| exchanges.map(|exchange| (strips, exchange)));
        shapes.flat_map(|(strips, exchange)| {
            [Gates::ThreeInputs, Gates::TwoInputs].map(|gates| Self { strips, exchange, gates })
        })
    }

    /// For a card that has not been measured.
    pub fn likely_best(gpu: &Gpu) -> Self {
        const NVIDIA: u32 = 0x10DE;
        let gates = if gpu.adapter.get_info().vendor == NVIDIA {
            Gates::ThreeInputs
        } else {
            Gates::TwoInputs
        };
        let shuffling = Self { strips: Strips::Eight, exchange: Exchange::ShuffledSums, gates };
        if shuffling.runs_on(gpu) {
            shuffling
        } else {
            Self { exchange: Exchange::WorkgroupMemory, ..shuffling }
        }
    }

    pub fn runs_on(self, gpu: &Gpu) -> bool {
        !self.uses_subgroups() || gpu.device.features().contains(wgpu::Features::SUBGROUP)
    }

    pub(super) fn uses_subgroups(self) -> bool {
        self.exchange != Exchange::WorkgroupMemory
    }

    /// What it adds to shaders/step.wgsl.
    pub(super) fn source(self) -> String {
        let strips = match self.strips {
            Strips::Eight => wgsl!("strips/eight"),
            Strips::Four => wgsl!("strips/four"),
        };
        let exchange = match self.uses_subgroups() {
            true => wgsl!("shared/exchange_subgroup"),
            false => wgsl!("shared/exchange_workgroup"),
        };
        let (shuffles_rows, two_inputs) =
            (self.exchange == Exchange::ShuffledRows, self.gates == Gates::TwoInputs);
        format!(
            "{strips}{exchange}const SHUFFLES_ROWS = {shuffles_rows};\nconst TWO_INPUTS = {two_inputs};\n"
        )
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = if self.strips == Strips::Eight { 8 } else { 4 };
        let exchange = match self.exchange {
            Exchange::ShuffledSums => "sums",
            Exchange::ShuffledRows => "rows",
            Exchange::WorkgroupMemory => "memory",
        };
        write!(
            f,
            "{rows}-{exchange}-{}",
            if self.gates == Gates::ThreeInputs { "ternary" } else { "binary" }
        )
    }
}
