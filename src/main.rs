use std::process::ExitCode;

use herschel::{app, cli, editor::stored::Folders};

fn main() -> ExitCode {
    quiet_mesa();
    // Drivers report harmless things as errors, so the log is off unless RUST_LOG asks for it.
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("off"));
    match start(cli::Arguments::read()) {
        Err(error) if !cli::is_closed_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Without a desktop session, Mesa's layer for choosing a card prints errors that mean nothing.
#[allow(unsafe_code, reason = "the layer has no other switch")]
fn quiet_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

fn start(arguments: cli::Arguments) -> anyhow::Result<()> {
    if let Some(subcommand) = arguments.subcommand {
        let workers = herschel::engine::workers()?;
        // It reads several files, which another core can do while the pattern loads.
        workers.spawn(|| _ = herschel::device::safe_memory());
        return workers.install(|| subcommand.execute());
    }
    let setup = &arguments.setup;
    let (input, options) = (arguments.input()?, setup.reading.options()?);
    app::run(app::Launch {
        input,
        options,
        engine: setup.engine,
        machine: setup.reading.machine(),
        folders: Folders::usual(),
    })
}
