//! Sharing a few microseconds of work among the cores.
//!
//! What one core writes the other must fetch, so it pays only between cores that are close. Across
//! the sockets of a server it makes HashLife a quarter slower.

use std::{
    cell::Cell,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// Fewer nodes than this take no longer than handing them to another core does.
const SMALLEST_PIECE: usize = 40;
/// What cannot be shared would outweigh any more.
pub const MOST_PIECES: usize = 4;
/// How long a helper stays awake after its last piece.
const VIGIL: Duration = Duration::from_millis(1);
/// How often it looks for a piece between calls to the system, which would make it late for one.
const SPINS: u32 = 64;
/// The squares that the sharer does while a helper is still starting.
const HEAD_START: usize = 2;

/// The longest that a write may take to reach a helper and be answered, and how often that is
/// measured: threads move.
const NEAR: Duration = Duration::from_nanos(260);
const MEASURING_INTERVAL: Duration = Duration::from_millis(40);

pub fn most_threads() -> usize {
    // Helpers spin, so each needs a core of its own.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    rayon::current_num_threads().min(MOST_PIECES).min(*CORES)
}

#[inline(always)]
pub fn piece_size(nodes: usize) -> usize {
    size_of_pieces(nodes, SMALLEST_PIECE)
}

/// Squares of leaves are mostly arithmetic, so they are worth sharing sooner.
#[inline(always)]
pub fn piece_size_of_squares(squares: usize) -> usize {
    size_of_pieces(squares, SMALLEST_PIECE / 6) + HEAD_START
}

#[inline(always)]
fn size_of_pieces(items: usize, smallest: usize) -> usize {
    // Only a pool's own thread can share work without going to sleep.
    if items < 2 * smallest || rayon::current_thread_index().is_none() || !is_helper_near() {
        return items.max(1);
    }
    items.div_ceil((items / smallest).min(most_threads()))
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
                let (mut last_piece, mut idle) = (Instant::now(), 0);
                while rayon::current_thread_index() != sharer && last_piece.elapsed() < VIGIL {
                    match rayon::yield_now() {
                        Some(rayon::Yield::Executed) => last_piece = Instant::now(),
                        _ => idle += 1,
                    }
                    if idle == SPINS {
                        // Any other program that wants the core gets it.
                        std::thread::yield_now();
                        idle = 0;
                    }
                }
                awake.fetch_sub(1, Relaxed);
            });
        }
    });
}

fn is_helper_near() -> bool {
    thread_local!(static LAST: Cell<Option<(Instant, bool)>> = const { Cell::new(None) });
    let is_near = match LAST.get() {
        Some((when, is_near)) if when.elapsed() < MEASURING_INTERVAL => is_near,
        last => {
            // A helper that is busy is probably where it was.
            let was_near = last.is_some_and(|(_, was_near)| was_near);
            let is_near = most_threads() > 1 && round_trip().map_or(was_near, |time| time < NEAR);
            LAST.set(Some((Instant::now(), is_near)));
            is_near
        }
    };
    // So that tests cover sharing on any machine.
    is_near || cfg!(debug_assertions)
}

/// `None` if no helper is free.
fn round_trip() -> Option<Duration> {
    const TRIPS: usize = 16;
    const PATIENCE: Duration = Duration::from_micros(200);
    let (ball, started) = (AtomicUsize::new(0), Instant::now());
    let play = |first: usize| {
        let mut served = None;
        for turn in (first..=2 * TRIPS + 2).step_by(2) {
            let mut spins = 0_u32;
            while ball.load(Relaxed) != turn {
                spins += 1;
                // Reading the clock takes about as long as what is being measured.
                if spins.is_multiple_of(4096) && started.elapsed() > PATIENCE {
                    return None;
                }
            }
            // The first trip includes waking the helper.
            served = served.or_else(|| (turn == 2).then(Instant::now));
            ball.store(turn + 1, Relaxed);
        }
        Some(served?.elapsed() / TRIPS as u32)
    };
    rayon::join(|| play(0), || play(1)).0
}
