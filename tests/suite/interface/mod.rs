//! The interface, driven as a user drives it.

mod editing;
mod field;
mod files;
mod journeys;
mod keeping;
mod looks;
mod running;
mod studying;

use herschel::{
    engine::{Choice, Kind},
    library::Input,
};

use crate::support::driver::Driver;

const GPU: Choice = Choice::Pinned(Kind::Gpu);

fn empty() -> Option<Driver> {
    Driver::launch(Some(Input::Empty), GPU)
}
