//! How much memory the machine has.

use sysinfo::{MemoryRefreshKind, System};

/// In bytes; inside a container, its limit.
pub fn host_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
}
