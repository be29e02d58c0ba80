//! Writes each compute shader whole into a folder, for tools that inspect or translate WGSL.
//!
//! `cargo run --release --example shaders -- FOLDER [RULE]`

use std::path::PathBuf;

use anyhow::Context;
use herschel::engine::gpu::{Tuning, shaders};

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let folder = PathBuf::from(arguments.next().context("name a folder")?);
    let rule = arguments.next().map(|rule| rule.parse()).transpose()?.unwrap_or_default();
    std::fs::create_dir_all(&folder)?;
    for (subgroups, suffix) in [(true, ""), (false, "-without-subgroups")] {
        let tuning = Tuning { subgroups, page_shift: 17, slice: None, memory: 0 };
        for (name, source) in shaders(rule, tuning).filter(|(name, _)| subgroups || name == "step")
        {
            std::fs::write(folder.join(format!("{name}{suffix}.wgsl")), source)?;
        }
    }
    Ok(())
}
