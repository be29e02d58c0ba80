//! Regularity in a run of populations. It only suggests what to check on the cells.

/// The fewest generations for which a trend must have held.
const EVIDENCE: usize = 24;

/// The last population gains this much in every stride. The others may gain more or less, because
/// what is made may itself swell and shrink.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trend {
    pub stride: u64,
    pub gain: i64,
}

impl Trend {
    /// The shortest that holds for at least the later half of consecutive `populations`.
    pub fn of(populations: &[i64]) -> Option<Self> {
        let (count, last) = (populations.len(), populations.len().checked_sub(1)?);
        let gain = |at: usize, stride: usize| populations[at] - populations[at - stride];
        let holds = |&stride: &usize| {
            let first = (count / 2 + 2 * stride).min(count - EVIDENCE);
            (first..count).rev().all(|at| gain(at, stride) == gain(at - stride, stride))
        };
        let stride = (1..=count.saturating_sub(EVIDENCE) / 2).find(holds)?;
        Some(Self { stride: stride as u64, gain: gain(last, stride) })
    }
}
