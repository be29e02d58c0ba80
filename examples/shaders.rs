//! Writes each compute shader whole into a folder, for tools that inspect or translate WGSL.
//!
//! `cargo run --release --example shaders -- FOLDER [RULE]`

use std::path::PathBuf;

use anyhow::Context;
use herschel::engine::gpu::{Kernel, Tuning, shaders};

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let folder = PathBuf::from(arguments.next().context("name a folder")?);
    let rule = arguments.next().map(|rule| rule.parse()).transpose()?.unwrap_or_default();
    std::fs::create_dir_all(&folder)?;
    for kernel in Kernel::all() {
        for (pass, source) in
            shaders(rule, Tuning { kernel, page_shift: 17, slice: None, memory: 0 })
        {
            let name = if pass == "step" { format!("step-{kernel}") } else { pass };
            std::fs::write(folder.join(name + ".wgsl"), source)?;
        }
    }
    Ok(())
}
