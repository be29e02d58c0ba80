//! Sharing a few microseconds of work among the cores.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// Fewer nodes than this take no longer than handing them to another core does.
const SMALLEST_PIECE: usize = 40;
/// What cannot be shared would outweigh any more.
const MOST_PIECES: usize = 4;
/// How long a helper stays awake after its last piece.
const VIGIL: Duration = Duration::from_millis(1);

/// Only a pool's own thread can share work without going to sleep.
#[inline(always)]
pub fn piece_size(nodes: usize) -> usize {
    if nodes < 2 * SMALLEST_PIECE || rayon::current_thread_index().is_none() {
        return nodes.max(1);
    }
    nodes.div_ceil((nodes / SMALLEST_PIECE).min(rayon::current_num_threads()).min(MOST_PIECES))
}

/// The pieces must be of at least [`piece_size`].
#[inline(always)]
pub fn share<T: Send>(mut pieces: impl ExactSizeIterator<Item = T>, work: impl Fn(T) + Sync) {
    fn halve<T: Send>(pieces: &mut [Option<T>], work: &(impl Fn(T) + Sync)) {
        match pieces {
            [only] => only.take().into_iter().for_each(work),
            _ => {
                let (first, second) = pieces.split_at_mut(pieces.len() / 2);
                rayon::join(|| halve(first, work), || halve(second, work));
            }
        }
    }
    match pieces.len() {
        ..=1 => pieces.for_each(work),
        count => {
            keep_awake(count - 1);
            halve(&mut std::array::from_fn::<_, MOST_PIECES, _>(|_| pieces.next())[..count], &work)
        }
    }
}

/// Rayon's threads doze off between batches, and waking one takes longer than a piece does.
fn keep_awake(helpers: usize) {
    thread_local!(static AWAKE: Arc<AtomicUsize> = Arc::default());
    AWAKE.with(|awake| {
        if awake.load(Relaxed) < helpers {
            awake.fetch_add(1, Relaxed);
            let (awake, sharer) = (awake.clone(), rayon::current_thread_index());
            rayon::spawn(move || {
                let mut last_piece = Instant::now();
                while rayon::current_thread_index() != sharer && last_piece.elapsed() < VIGIL {
                    match rayon::yield_now() {
                        Some(rayon::Yield::Executed) => last_piece = Instant::now(),
                        // Any other program that wants the core gets it.
                        _ => std::thread::yield_now(),
                    }
                }
                awake.fetch_sub(1, Relaxed);
            });
        }
    });
}
