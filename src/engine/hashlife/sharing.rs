//! Sharing a few microseconds of work among the cores.
//!
//! What one core writes the other must fetch, so it pays only between cores that are close. Across
//! the sockets of a server it makes HashLife a quarter slower.

use std::{
    cell::{Cell, RefCell},
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::helper::Helper;

/// Fewer nodes than this take no longer than handing them to another core does.
const SMALLEST_PIECE: usize = 40;
/// What cannot be shared would outweigh any more.
pub const MOST_PIECES: usize = 4;
/// The squares that the sharer does while a helper is still starting.
const HEAD_START: usize = 2;

/// The longest that a write may take to reach a helper and be answered, and how often that is
/// measured: threads move.
const NEAR: Duration = Duration::from_nanos(260);
const MEASURING_INTERVAL: Duration = Duration::from_millis(40);

thread_local!(static HELPERS: RefCell<[Helper; MOST_PIECES - 1]> = RefCell::default());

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
    // Helpers come from the pool that this thread is in.
    if items < 2 * smallest || rayon::current_thread_index().is_none() {
        return items.max(1);
    }
    items.div_ceil((items / smallest).min(1 + near_helpers()))
}

/// The pieces must be of at least [`piece_size`].
#[inline(always)]
pub fn share<T: Send>(mut pieces: impl ExactSizeIterator<Item = T>, work: impl Fn(T) + Sync) {
    fn lend<T: Send>(pieces: &mut [Option<T>], helpers: &mut [Helper], work: &(impl Fn(T) + Sync)) {
        match (pieces, helpers) {
            ([rest @ .., last], [helper, others @ ..]) if !rest.is_empty() => {
                helper.join(|| lend(rest, others, work), || last.take().into_iter().for_each(work))
            }
            (pieces, _) => pieces.iter_mut().filter_map(Option::take).for_each(work),
        }
    }
    match pieces.len() {
        ..=1 => pieces.for_each(work),
        count => {
            let mut pieces: [_; MOST_PIECES] = std::array::from_fn(|_| pieces.next());
            HELPERS.with_borrow_mut(|helpers| lend(&mut pieces[..count], helpers, &work))
        }
    }
}

/// How many of the helpers, from the first, are worth sharing with.
fn near_helpers() -> usize {
    thread_local!(static LAST: Cell<Option<(Instant, usize)>> = const { Cell::new(None) });
    if cfg!(debug_assertions) {
        // So that tests cover sharing on any machine.
        return MOST_PIECES - 1;
    }
    match LAST.get() {
        Some((when, near)) if when.elapsed() < MEASURING_INTERVAL => near,
        last => {
            // A helper that is busy is probably where it was.
            let were_near = last.map_or(0, |(_, near)| near);
            let near = HELPERS.with_borrow_mut(|helpers| {
                let helpers = helpers.iter_mut().take(most_threads() - 1).enumerate();
                let verdicts = helpers.map(|(index, helper)| {
                    round_trip(helper).map_or(index < were_near, |time| time < NEAR)
                });
                verdicts.take_while(|&is_near| is_near).count()
            });
            LAST.set(Some((Instant::now(), near)));
            near
        }
    }
}

/// `None` if the helper is not free.
fn round_trip(helper: &mut Helper) -> Option<Duration> {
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
    let mut time = None;
    helper.join(|| time = play(0), || _ = play(1));
    time
}
