use std::process::ExitCode;

use clap::Parser;
use herschel::{app, cli};

fn main() -> ExitCode {
    // Drivers report harmless things as errors, so the log is off unless RUST_LOG asks for it.
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("off"));
    match start(cli::Arguments::parse()) {
        Err(error) if !cli::is_closed_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn start(arguments: cli::Arguments) -> anyhow::Result<()> {
    if let Some(subcommand) = arguments.subcommand {
        return subcommand.execute();
    }
    let setup = &arguments.setup;
    let (input, rule) = (arguments.input()?, setup.rule()?);
    app::run(app::Launch { input, rule, engine: setup.engine, machine: setup.machine() })
}
