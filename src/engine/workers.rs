//! The threads that engines run on.

use crate::pattern::STACK_BYTES;

/// A thread for each core. An engine that runs on one of them takes part in the work that it
/// shares, where on any other thread it would sleep and have to be woken for every step.
pub fn workers() -> std::io::Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(std::io::Error::other)
}
