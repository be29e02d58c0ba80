//! Hints to the processor and the system, against cache and TLB misses.

#![allow(unsafe_code, reason = "the standard library has none of these")]

/// Starts fetching `slice[index]` into the cache.
#[inline(always)]
pub fn prefetch<T>(slice: &[T], index: usize) {
    for line in 0..size_of::<T>().div_ceil(64) {
        prefetch_line(slice.as_ptr().wrapping_add(index).wrapping_byte_add(64 * line));
    }
    if size_of::<T>() < 64 && !size_of::<T>().is_power_of_two() {
        // It may straddle two lines.
        prefetch_line(slice.as_ptr().wrapping_add(index + 1).wrapping_byte_sub(1));
    }
}

#[inline(always)]
#[allow(unused_variables, reason = "some processors have no such instruction")]
fn prefetch_line<T>(address: *const T) {
    // SAFETY: a prefetch has no effect that a program can see, whatever the address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}

/// Gives freed memory back to the system, where the allocator would keep it.
pub fn release_freed_memory() {
    // SAFETY: it has no preconditions, and touches only memory that is free.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Asks for a large vector's memory beyond `skipped` bytes in 2 MiB pages, where the system gives them only on request.
#[allow(unused_variables, clippy::ptr_arg, reason = "it covers the spare capacity, on Linux alone")]
pub fn use_huge_pages<T>(vector: &Vec<T>, skipped: usize) {
    #[cfg(target_os = "linux")]
    if let bytes @ 0x20_0000.. = (vector.capacity() * size_of::<T>()).saturating_sub(skipped) {
        advise(vector.as_ptr().addr() + skipped, bytes, libc::MADV_HUGEPAGE);
    }
}

/// Has another of the pool's threads map the memory for these places of a vector's capacity.
#[allow(unused_variables, clippy::ptr_arg, reason = "it covers the spare capacity, on Linux alone")]
pub fn populate<T>(vector: &Vec<T>, places: std::ops::Range<usize>) {
    #[cfg(target_os = "linux")]
    if let bytes @ 1.. =
        places.end.min(vector.capacity()).saturating_sub(places.start) * size_of::<T>()
        && rayon::current_num_threads() > 1
    {
        let start = vector.as_ptr().wrapping_add(places.start).addr();
        rayon::spawn(move || advise(start, bytes, libc::MADV_POPULATE_WRITE));
    }
}

#[cfg(target_os = "linux")]
fn advise(address: usize, bytes: usize, advice: libc::c_int) {
    let lead = address % 4096;
    // SAFETY: neither advice changes the contents of memory or who may use it, and memory that has
    // been freed meanwhile only makes the call fail.
    unsafe {
        libc::madvise(std::ptr::without_provenance_mut(address - lead), lead + bytes, advice)
    };
}
