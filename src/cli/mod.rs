//! The command line.

mod arguments;
mod atlas;
mod bench;
mod desktop;
mod identify;
mod progress;
mod render;
mod run;
mod tune;

use std::io::{self, Write};

use clap::CommandFactory;

pub use arguments::{Arguments, Subcommand};

use crate::{format::Options, library::Input, pattern::Document};

impl Subcommand {
    pub fn execute(self) -> anyhow::Result<()> {
        let mut out = io::BufWriter::new(io::stdout().lock());
        match self {
            Self::Run(arguments) => run::run(&arguments, &mut out)?,
            Self::Identify(arguments) => identify::identify(&arguments, &mut out)?,
            Self::Atlas(arguments) => atlas::atlas(&arguments, &mut out)?,
            Self::Tune(arguments) => tune::tune(&arguments, &mut out)?,
            Self::Render(arguments) => render::render(&arguments, &mut out)?,
            Self::Completions { shell } => {
                // It would panic if it could not write.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "herschel", &mut script);
                out.write_all(&script)?;
            }
            Self::Desktop => desktop::install(&mut out)?,
            Self::Bench(arguments) => bench::bench(&arguments, &mut out)?,
        }
        Ok(out.flush()?)
    }
}

/// Whether the reader of standard output has had enough, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io = match error.downcast_ref() {
        Some(crate::format::WriteError::Io(io)) => Some(io),
        _ => error.downcast_ref::<io::Error>(),
    };
    io.is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe)
}

fn load(input: &Input, options: &Options) -> anyhow::Result<Document> {
    let loaded = input.load(options)?;
    for warning in loaded.warnings {
        eprintln!("warning: {input}: {warning}");
    }
    Ok(loaded.document)
}

/// An integer as a JSON number with all its digits.
fn json_integer(integer: impl ToString) -> serde_json::Value {
    integer.to_string().parse().unwrap_or_default()
}
