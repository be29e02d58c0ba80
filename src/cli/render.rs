//! `herschel render`.

use std::{cell::RefCell, io::Write};

use anyhow::{Context, bail, ensure};

use super::{arguments::Render, progress::Progress};
use crate::{
    library::Input,
    render::{
        Look,
        export::{Film, Picture, export},
    },
};

pub fn render(arguments: &Render, out: &mut impl Write) -> anyhow::Result<()> {
    let (path, generations) = (&arguments.output, arguments.generations.clone());
    let (start, film) = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "png" => {
            (&arguments.start + generations.unwrap_or_default(), None)
        }
        Some(extension) if extension == "gif" => {
            let generations = generations.map(|count| u64::try_from(count).unwrap_or(u64::MAX));
            ensure!(generations != Some(0), "an animation needs at least one generation");
            (
                arguments.start.clone(),
                Some(Film { generations, step: arguments.step, frames_per_second: arguments.fps }),
            )
        }
        _ => bail!("the output's name must end in .png or .gif"),
    };
    let document = super::load(&Input::parse(&arguments.input)?, &arguments.reading.options()?)?;
    let look = Look {
        theme: arguments.theme,
        grid_lines: !arguments.no_grid,
        trails: !arguments.no_trails,
        calm: false,
    };
    let picture =
        Picture { look, area: None, size: arguments.size, zoom: arguments.zoom, start, film };
    let progress = RefCell::new(Progress::new());
    let watch = |done| {
        progress.borrow_mut().update(|| (done, String::new()));
        true
    };
    let plan = export(&arguments.reading.machine(), &document, &picture, path, &watch);
    drop(progress);
    Ok(writeln!(out, "{}", plan.with_context(|| format!("cannot write {}", path.display()))?)?)
}
