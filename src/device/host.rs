//! The machine round the GPU.

use std::sync::LazyLock;

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, System};

/// A third of the machine's memory, or of a container's limit, in bytes. That leaves room for a
/// second engine while a pattern is handed over or replaced.
pub fn safe_memory() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory) / 3
    });
    *BYTES
}

pub fn processor_name() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let mut system = System::new();
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        system.cpus().first().map_or("the processor", |cpu| cpu.brand().trim()).to_owned()
    });
    &NAME
}
