//! Cell states in LifeHistory and LifeSuper files.

use crate::rule::States;

const BOUNDARY: u32 = 6;

/// The layers that a cell can be in: live cells, the envelope, and marks.
pub const LAYERS: usize = 3;

/// Which layers a cell of this state is in.
pub fn layers_of(state: u32, states: States) -> Result<[bool; LAYERS], String> {
    match state {
        _ if state > states.highest() => Err(format!("the rule has no cell state {state}")),
        BOUNDARY => Err("this is a boundary cell (state 6), which Herschel does not run".into()),
        _ => Ok([state % 2 == 1, state == 2, state > 2]),
    }
}
