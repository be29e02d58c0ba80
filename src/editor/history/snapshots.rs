//! Copies of the cells along the way, so that going back replays little. They are only a cache.
//!
//! Time here is the time spent working, since that is what a replay costs.

use std::time::Duration;

use super::Story;
use crate::pattern::Document;

/// Work between snapshots: at least this long, and this many times what the last one cost.
const LEAST_INTERVAL: Duration = Duration::from_millis(25);
const WORK_PER_COST: u32 = 40;
/// A snapshot holds up the view, so one that would take longer is not made.
pub const LONGEST: Duration = Duration::from_millis(400);
const MAX_COUNT: usize = 200;

#[derive(Clone)]
pub struct Snapshot {
    /// The edits that it has.
    pub story: Story,
    pub document: Document,
}

struct Kept {
    snapshot: Snapshot,
    bytes: u64,
    taken: Duration,
}

pub struct Snapshots {
    /// Oldest first.
    kept: Vec<Kept>,
    budget: u64,
    worked: Duration,
    /// Since the present was last a snapshot.
    unsaved_work: Duration,
}

impl Snapshots {
    /// `budget` is in bytes.
    pub fn new(budget: u64) -> Self {
        Self { kept: Vec::new(), budget, worked: Duration::ZERO, unsaved_work: Duration::ZERO }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Snapshot> {
        self.kept.iter().map(|kept| &kept.snapshot)
    }

    pub fn note_work(&mut self, time: Duration) {
        self.worked += time;
        self.unsaved_work += time;
    }

    pub fn note_return(&mut self) {
        self.unsaved_work = Duration::ZERO;
    }

    /// Whether one is due in the middle of work.
    pub fn is_due(&self, cost: Duration) -> bool {
        cost < LONGEST && self.unsaved_work > LEAST_INTERVAL.max(WORK_PER_COST * cost)
    }

    /// Whether one would pay at a moment that the user is likely to come back to.
    pub fn is_worthwhile(&self, cost: Duration) -> bool {
        cost < LONGEST / 4 && self.unsaved_work > 2 * cost + Duration::from_millis(2)
    }

    pub fn add(&mut self, snapshot: Snapshot, bytes: u64) {
        self.note_return();
        self.kept.push(Kept { snapshot, bytes, taken: self.worked });
        while self.kept.len() > MAX_COUNT
            || self.kept.iter().map(|kept| kept.bytes).sum::<u64>() > self.budget
        {
            // The one that leaves the smallest gap for its age, so that they thin out into the past.
            let loss = |&i: &usize| {
                let before = i.checked_sub(1).map_or(Duration::ZERO, |i| self.kept[i].taken);
                let gap = self.kept[i + 1].taken - before;
                (gap.div_duration_f64(self.worked - self.kept[i].taken + LEAST_INTERVAL) * 1e9)
                    as u64
            };
            let least_missed = (0..self.kept.len() - 1).min_by_key(loss);
            self.kept.remove(least_missed.unwrap_or(0));
        }
    }

    pub fn retain(&mut self, wanted: impl Fn(&Snapshot) -> bool) {
        self.kept.retain(|kept| wanted(&kept.snapshot));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_thin_out_with_age_within_the_budget() {
        let mut snapshots = Snapshots::new(30 * 1000);
        for generation in 1..=10_000_u32 {
            snapshots.note_work(LEAST_INTERVAL);
            let document = Document { generation: generation.into(), ..Document::default() };
            snapshots.add(Snapshot { story: Story::default(), document }, 1000);
        }
        let ages: Vec<u32> = snapshots
            .iter()
            .map(|s| 10_000 - u32::try_from(&s.document.generation).unwrap())
            .collect();
        assert_eq!((ages.len(), ages.last()), (30, Some(&0)));
        // Going back any distance replays no more than about that distance again.
        assert!(
            ages[0] > 4000 && ages.windows(2).all(|pair| pair[0] - pair[1] <= pair[1] + 2),
            "{ages:?}"
        );
    }
}
