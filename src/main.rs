use std::{io::Write, mem::ManuallyDrop};

use herschel::{app, cli, editor::stored::Folders};

fn main() {
    quiet_mesa();
    // Drivers report harmless things as errors, so the log is off unless RUST_LOG asks for it.
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("off"));
    match start(cli::Arguments::read()) {
        Err(error) if !cli::is_closed_pipe(&error) => {
            eprintln!("error: {error:#}");
            exit(1)
        }
        _ => exit(0),
    }
}

/// Without the libraries' exit handlers. A graphics driver's free the state of threads that may be
/// using or freeing it at that moment, which crashes a process whose work is done.
#[allow(unsafe_code, reason = "the standard library has no way to skip them")]
fn exit(status: i32) -> ! {
    _ = std::io::stdout().flush();
    cfg_select! {
        // SAFETY: it has no preconditions.
        unix => unsafe { libc::_exit(status) },
        _ => std::process::exit(status),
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
        // A thread that ended would call into the driver that it used, which is unloaded by then.
        let workers = ManuallyDrop::new(herschel::engine::workers()?);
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
