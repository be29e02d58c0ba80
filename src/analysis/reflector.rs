//! Whether a pattern is a reflector with a glider on its way in.

use super::{
    cycle::Isolator,
    lab::{Halt, Lab, Patience},
    objects::CONTACT,
    settlement::Settlement,
    shape::Shape,
};
use crate::{engine::Machine, pattern::Document};

const GLIDER_CELLS: usize = 5;
const MAX_PERIOD: u64 = 1024;

/// The reflector's period, if the glider leaves another way and the rest is as it would have been
/// without it. `end` is how the pattern settles.
pub fn period(
    machine: &Machine,
    document: &Document,
    end: &Settlement,
    patience: &Patience,
) -> Result<Option<u64>, Halt> {
    let lab = Lab::new(machine, document, patience);
    let (Some(before), Some(after)) = (Shape::of(&document.pattern()), Shape::of(&end.cells))
    else {
        return Ok(None);
    };
    let ships = end.census.iter().filter(|row| row.label.velocity.is_some()).map(|row| row.count());
    if ships.sum::<usize>() != 1 {
        return Ok(None);
    }
    let mut isolator = Isolator::new(&lab, 0, MAX_PERIOD);
    for cluster in
        before.clusters(CONTACT).into_iter().filter(|cluster| cluster.len() == GLIDER_CELLS)
    {
        if let Some(arriving) =
            isolator.object(&cluster)?.filter(|glider| glider.cycle.motion.is_moving())
            && let Some(rest) = isolator
                .object(&before.without(&cluster))?
                .filter(|rest| !rest.cycle.motion.is_moving())
            && let undisturbed = rest.cells(end.lifespan as i64)
            && after.len() == undisturbed.len() + GLIDER_CELLS
            && let Some(leaving) = isolator.object(&after.without(&undisturbed))?
            && leaving.cycle.phases[0].len() == GLIDER_CELLS
            && leaving.cycle.motion.is_moving()
            && leaving.cycle.motion != arriving.cycle.motion
        {
            return Ok(Some(rest.cycle.motion.period));
        }
    }
    Ok(None)
}
