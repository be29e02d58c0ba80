//! The real binary in a real window, under Xvfb, worked with xdotool.

mod faults;

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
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
        (gpu().is_some() && has_program("Xvfb") && has_program("xdotool") && has_program("xclip"))
            .then_some(())?;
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
        Process(self.command(arguments).spawn().unwrap())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = herschel();
        command.args(arguments).current_dir(self.folder.path()).env("DISPLAY", &self.display);
        command.envs(
            ["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"]
                .map(|name| (name, self.folder.path().join(name))),
        );
        // No desktop portal and no zenity, so that paths are typed.
        command
            .env_remove("WAYLAND_DISPLAY")
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("PATH", "");
        command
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

    fn xclip(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("xclip");
        command.args(["-selection", "clipboard"]).args(arguments).env("DISPLAY", &self.display);
        command.current_dir(self.folder.path()).stderr(Stdio::null());
        command
    }

    fn clipboard(&self) -> String {
        String::from_utf8(self.xclip(&["-out"]).output().unwrap().stdout).unwrap()
    }

    /// Whether any file of kept work holds this.
    fn has_kept(&self, text: &str) -> bool {
        self.kept().iter().any(|work| work.contains(text))
    }

    fn kept(&self) -> Vec<String> {
        let files = std::fs::read_dir(self.folder.path().join("XDG_STATE_HOME/herschel/work"))
            .into_iter()
            .flatten();
        let kept = files
            .map(|file| file.unwrap().path())
            .filter(|path| path.extension() == Some("json".as_ref()));
        kept.filter_map(|path| std::fs::read_to_string(path).ok()).collect()
    }

    #[track_caller]
    fn wait_for_title(&self, pattern: &str) {
        eventually(|| self.xdotool(&format!("search --name {pattern} windowfocus")));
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

#[test]
fn a_paste_from_another_program_is_copied_back_and_survives_a_kill() {
    let Some(desktop) = Desktop::start() else { return };
    let [glider, next_phase] =
        ["bo$2bo$3o!", "obo$b2o$bo!"].map(|body| format!("x = 3, y = 3, rule = B3/S23\n{body}\n"));
    std::fs::write(desktop.folder.path().join("empty.rle"), "x = 0, y = 0\n!").unwrap();
    std::fs::write(desktop.folder.path().join("post"), format!("#N Traveller\n{glider}")).unwrap();
    let offer =
        || Process(desktop.xclip(&["-quiet", "post"]).stdout(Stdio::null()).spawn().unwrap());
    let copy_all = |expected: &str| {
        eventually(|| {
            desktop.xdotool("key ctrl+a key ctrl+c sleep 0.2") && desktop.clipboard() == expected
        })
    };

    let (app, _owner) = (desktop.launch(&["empty.rle"]), offer());
    desktop.wait_for_title("^empty.rle");
    eventually(|| desktop.clipboard().contains("Traveller"));
    // With the pan tool, a click does nothing until there is a paste to put down.
    desktop.xdotool("mousemove 600 400 key F5 key ctrl+v");
    eventually(|| desktop.xdotool("click 1 sleep 0.2 search --name ^[*]Traveller"));
    copy_all(&glider);
    desktop.xdotool("key space");
    eventually(|| desktop.has_kept(r#""generation":"1""#));
    drop(app);

    let (_app, _owner) = (desktop.launch(&[]), offer());
    desktop.wait_for_title("^[*]Traveller");
    copy_all(&next_phase);
}

/// A software driver may compile a shader anew for each frame, and keep every copy.
#[test]
#[cfg(target_os = "linux")]
fn frames_leave_no_compiled_code_behind() {
    let Some(desktop) = Desktop::start() else { return };
    let app = desktop.launch(&["soup:500x500", "--engine", "gpu"]);
    desktop.wait_for_title("^soup");
    let mut generation = 0;
    let mut mappings_after_a_tour = || {
        for keys in ["bracketleft", "bracketright"] {
            for _ in 0..6 {
                generation += 1;
                desktop.xdotool(&format!("key {keys} key space"));
                eventually(|| desktop.has_kept(&format!(r#""generation":"{generation}""#)));
            }
        }
        std::fs::read_to_string(format!("/proc/{}/maps", app.0.id()))
            .unwrap()
            .matches("r-xp")
            .count()
    };
    let (first, second) = (mappings_after_a_tour(), mappings_after_a_tour());
    assert!(second < first + 6, "{first} grew to {second}");
}
