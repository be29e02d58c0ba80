//! Another core, standing by for a microsecond's work.
//!
//! `rayon::join` would wake a sleeping thread for each piece, if the pool has any, and that takes
//! longer than the piece. So one of the pool's threads watches a single word instead.

#![allow(unsafe_code, reason = "work that borrows from the stack is lent to another thread")]

use std::{
    ptr,
    sync::{
        Arc,
        atomic::{
            AtomicBool, AtomicPtr,
            Ordering::{Acquire, Relaxed, Release},
        },
    },
    time::{Duration, Instant},
};

/// How long it stays after its last piece.
const VIGIL: Duration = Duration::from_millis(1);
/// Looks at the word between chances for other work and other programs to have the core.
const SPINS: u32 = 256;

type Work<'a> = &'a mut (dyn FnMut() + Send);

/// In place of an offer, while the helper works on it.
const TAKEN: *mut () = ptr::without_provenance_mut(1);

#[derive(Default)]
pub struct Helper(Arc<Desk>);

#[derive(Default)]
#[repr(align(128))]
struct Desk {
    /// Null, [`TAKEN`], or the address of a [`Work`].
    offer: AtomicPtr<()>,
    is_staffed: AtomicBool,
}

impl Helper {
    /// Runs both, at once if the helper is there in time.
    #[inline(always)]
    pub fn join(&mut self, own: impl FnOnce(), mut lent: impl FnMut() + Send) {
        if !self.0.is_staffed.load(Relaxed) {
            self.call();
        }
        let mut is_untouched = false;
        {
            let mut work: Work<'_> = &mut lent;
            let address = ptr::from_mut(&mut work).cast();
            self.0.offer.store(address, Release);
            let _loan = Loan { desk: &self.0, address, is_untouched: &mut is_untouched };
            own();
        }
        if is_untouched {
            lent();
        }
    }

    #[cold]
    fn call(&self) {
        self.0.is_staffed.store(true, Relaxed);
        let (desk, caller) = (self.0.clone(), rayon::current_thread_index());
        rayon::spawn(move || {
            let mut last_piece = Instant::now();
            while rayon::current_thread_index() != caller && last_piece.elapsed() < VIGIL {
                if (0..SPINS).any(|_| desk.serve()) {
                    last_piece = Instant::now();
                } else {
                    std::thread::yield_now();
                }
                rayon::yield_now();
            }
            desk.is_staffed.store(false, Relaxed);
        });
    }
}

impl Desk {
    /// Tells whether there was work.
    fn serve(&self) -> bool {
        let address = self.offer.load(Relaxed);
        if address.is_null() || address == TAKEN {
            std::hint::spin_loop();
            return false;
        }
        let Ok(address) = self.offer.compare_exchange(address, TAKEN, Acquire, Relaxed) else {
            return false;
        };
        // SAFETY: this is a `Work` that `join` had on offer, and only one exchange can take it. Its
        // `Loan` keeps `join` from using or leaving it until the word is null again.
        unsafe { (*address.cast::<Work<'_>>())() };
        self.offer.store(ptr::null_mut(), Release);
        true
    }
}

/// Takes an offer back, or waits until it has been done, even during a panic.
struct Loan<'a> {
    desk: &'a Desk,
    address: *mut (),
    is_untouched: &'a mut bool,
}

impl Drop for Loan<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        let offer = &self.desk.offer;
        *self.is_untouched = offer.load(Relaxed) == self.address
            && offer.compare_exchange(self.address, ptr::null_mut(), Relaxed, Relaxed).is_ok();
        while !(0..SPINS).any(|_| offer.load(Acquire).is_null()) {
            std::thread::yield_now();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lent_work_is_done_exactly_once_whether_or_not_the_helper_comes() {
        for threads in [1, 4] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let (mut helper, mut done) = (Helper::default(), 0);
                for round in 1..=100_000 {
                    helper.join(
                        || (0..round % 50).for_each(|_| std::hint::spin_loop()),
                        || done += 1,
                    );
                    assert_eq!(done, round);
                }
            });
        }
    }
}
