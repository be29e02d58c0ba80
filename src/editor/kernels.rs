//! The fastest kernel of each adapter and driver, remembered from one launch to the next.

use std::{collections::BTreeMap, io, path::PathBuf};

use super::stored::{self, Folders};
use crate::{
    analysis::calibration::{Calibration, fastest},
    device::Gpu,
    engine::{Machine, gpu::Kernel},
};

fn path(folders: &Folders) -> PathBuf {
    folders.cache.join(concat!("kernels-", env!("CARGO_PKG_VERSION"), ".json"))
}

fn read(folders: &Folders) -> BTreeMap<String, Kernel> {
    stored::read(&path(folders)).unwrap_or_default()
}

fn key(gpu: &Gpu) -> String {
    let info = gpu.adapter.get_info();
    format!("{}, {}, {} {}", info.name, info.backend, info.driver, info.driver_info)
}

/// Its GPU engines use what has been remembered by the time that each starts.
pub fn remembering(machine: Machine, folders: Option<Folders>) -> Machine {
    machine.with_kernels(move |gpu| read(folders.as_ref()?).remove(&key(gpu)))
}

pub fn remember(folders: &Folders, gpu: &Gpu, kernel: Kernel) -> io::Result<()> {
    let mut kernels = read(folders);
    kernels.insert(key(gpu), kernel);
    stored::write(&path(folders), &(), &kernels)
}

/// If the machine has a real GPU that has not been measured. It gives up unless it `goes_on`.
pub fn calibrate_if_new(
    machine: &Machine,
    folders: &Folders,
    goes_on: impl Fn() -> bool,
) -> anyhow::Result<()> {
    if let Some(gpu) =
        machine.gpu().ok().filter(|gpu| !gpu.is_software() && machine.measured_kernel().is_none())
    {
        let trials: Vec<_> =
            Calibration::new(machine)?.trials().take_while(|_| goes_on()).collect();
        fastest(&trials)
            .filter(|_| goes_on())
            .map(|kernel| remember(folders, gpu, kernel))
            .transpose()?;
    }
    Ok(())
}
