//! The real binary in a real window, under Xvfb, worked with xdotool.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use crate::support::*;

/// A process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop {
    display: String,
    folder: tempfile::TempDir,
    _server: Process,
}

impl Desktop {
    fn start() -> Option<Self> {
        (gpu().is_some() && has_program("Xvfb") && has_program("xdotool")).then_some(())?;
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24"]);
        let mut server =
            Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Some(Self {
            display: format!(":{number}"),
            folder: tempfile::tempdir().unwrap(),
            _server: server,
        })
    }

    fn launch(&self, arguments: &[&str]) -> Process {
        let mut command = herschel();
        command.args(arguments).current_dir(self.folder.path()).env("DISPLAY", &self.display);
        // No desktop portal and no zenity, so that paths are typed.
        command
            .env_remove("WAYLAND_DISPLAY")
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("PATH", "");
        Process(command.spawn().unwrap())
    }

    fn xdotool(&self, words: &str) -> bool {
        Command::new("xdotool")
            .args(words.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap()
            .status
            .success()
    }

    #[track_caller]
    fn wait_for_title(&self, pattern: &str) {
        eventually(|| self.xdotool(&format!("search --name {pattern} windowfocus")));
    }
}

#[track_caller]
fn eventually(mut done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !done() {
        assert!(started.elapsed() < Duration::from_secs(90), "the window never got there");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn a_stroke_painted_with_the_mouse_is_stepped_and_saved() {
    let Some(desktop) = Desktop::start() else { return };
    std::fs::write(desktop.folder.path().join("block.txt"), "x = 2, y = 2\n2o$2o!").unwrap();
    let mut app = desktop.launch(&["block.txt", "--engine", "gpu"]);
    desktop.wait_for_title("^block.txt");
    // At 16 pixels a cell this is a line of 21 cells, in one jump of the pointer.
    desktop.xdotool("mousemove 300 200 mousedown 1 mousemove 620 200 mouseup 1");
    desktop.wait_for_title("^[*]block.txt");
    desktop.xdotool("key space key ctrl+s");
    // Ctrl+Enter accepts the dialog once it is there, and until then does nothing.
    let saved = desktop.folder.path().join("block.rle");
    eventually(|| desktop.xdotool("key ctrl+Return") && saved.exists());
    desktop.wait_for_title("^block.rle");

    let document = read_file(&saved);
    let line = &cells_of(&document.pattern()) - &parse("2o$2o!");
    let expected = naive::run(&parse("21o!"), document.rule, 1);
    assert_eq!(document.generation, 1_u32.into());
    assert_eq!(crate::golly::at_origin(&line), crate::golly::at_origin(&expected));

    desktop.xdotool("search --name Herschel windowsize 900 600 key ctrl+q");
    eventually(|| app.0.try_wait().unwrap().is_some());
    assert!(app.0.wait().unwrap().success());
}
