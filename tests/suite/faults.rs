//! Things going wrong under the program: the GPU, the memory, the disk and the output.

use std::{
    path::Path,
    process::{Command, Stdio},
    sync::Arc,
    time::Duration,
};

use herschel::{
    device::Gpu,
    editor::{Edit, Editor, Speed, Update},
    engine::{Choice, Kind, Machine, Viewport},
    library::Input,
    pattern::{Document, Ink, Point},
};

use crate::support::*;

/// An editor, and all the warnings and errors that it has given.
struct Session {
    editor: Editor,
    messages: String,
}

impl Session {
    fn open(machine: &Machine, choice: Choice, input: &str) -> Self {
        let mut editor = Editor::new(machine, choice, None, || {}).unwrap();
        editor.look_at(Viewport { corner: Point::default(), shift: 0, width: 8, height: 8 });
        editor.open(
            if input.ends_with('!') {
                Input::Text(input.into())
            } else {
                Input::parse(input.as_ref()).unwrap()
            },
            Default::default(),
        );
        Self { editor, messages: String::new() }
    }

    fn wait_for(&mut self, done: impl Fn(&Self) -> bool) {
        eventually(|| {
            for update in self.editor.updates() {
                if let Update::Warning(text) | Update::Error(text) = update {
                    self.messages += &text;
                }
            }
            done(self)
        });
    }

    fn saved(&mut self) -> Document {
        let folder = tempfile::tempdir().unwrap();
        self.editor.save(folder.path().join("saved.mc"));
        self.wait_for(|session| session.editor.is_at_rest());
        read_file(&folder.path().join("saved.mc"))
    }
}

/// Or the process would exit with the simulation still in the driver.
#[test]
fn a_closed_editor_has_let_go_of_its_machine_even_in_a_long_jump() {
    let witness = Arc::new(());
    let held = witness.clone();
    let machine = Machine::default().with_kernels(move |_| {
        let _ = &held;
        None
    });
    let mut session = Session::open(&machine, Choice::Pinned(Kind::Cpu), "soup:900x900");
    drop(machine);
    session.editor.go_to(u64::MAX.into());
    session.wait_for(|session| session.editor.status().generation.bits() > 0);
    assert!(Arc::strong_count(&witness) > 1);
    session.editor.close(Duration::MAX);
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn a_lost_device_costs_no_cell_whether_it_was_running_or_being_painted() {
    for is_running in [true, false] {
        // A device of its own, because the other tests share one.
        let Some(gpu) = gpu().map(|_| Gpu::open_headless().unwrap()) else { return };
        let mut session = Session::open(
            &Machine::default().with_gpu(gpu.clone()),
            Choice::Pinned(Kind::Gpu),
            "soup:40x40",
        );
        let [first, second] = [0, 9].map(|x| moved(&parse(R_PENTOMINO), 20 + x, 20));
        session.editor.forward(70);
        session.editor.edit(Edit::Paint(pattern_of(&first), Ink::Alive));
        session.editor.forward(30);
        session.wait_for(|session| session.editor.is_at_rest());
        if is_running {
            session.editor.set_speed(Speed::PerSecond(250));
            session.editor.run();
            session.wait_for(|session| session.editor.status().generation > 110_u32.into());
        }
        gpu.device.destroy();
        if is_running {
            let lost_at = session.editor.status().generation.clone();
            session.wait_for(|session| session.editor.status().generation > &lost_at + 50_u32);
            session.editor.stop();
        }
        session.editor.edit(Edit::Paint(pattern_of(&second), Ink::Alive));

        let saved = session.saved();
        let painted = &naive::run(&soup(40, 40, 1), saved.rule, 70) | &first;
        let expected =
            &naive::run(&painted, saved.rule, u32::try_from(&saved.generation).unwrap() - 70)
                | &second;
        assert!(cells_of(&saved.pattern()) == expected && saved.generation >= 100_u32.into());
        assert!(session.messages.contains("The work carries on"), "{}", session.messages);
    }
}

#[test]
fn a_pattern_that_fills_the_gpu_carries_on_elsewhere() {
    let Some(gpu) = gpu() else { return };
    let mut session = Session::open(
        &Machine::new(Some(1 << 20)).with_gpu(gpu),
        Choice::Pinned(Kind::Gpu),
        "gosper-glider-gun",
    );
    session.editor.forward(30_000);
    // A glider of five cells for every 30 generations.
    assert_eq!(session.saved().pattern().population(), (36 + 5 * 1000_u32).into());
    assert!(session.messages.contains("does not fit in the GPU's memory. The work carries on"));
}

#[test]
fn endless_growth_stops_at_the_memory_limit_and_can_still_be_saved() {
    let exploding = "x = 4, y = 4, rule = B2/S\n2obo$o2bo$b2o$3bo!";
    let mut session = Session::open(&Machine::new(Some(3 << 20)), Choice::Auto, exploding);
    session.editor.set_speed(Speed::Max);
    session.editor.run();
    session.wait_for(|session| !session.editor.is_running());
    assert!(
        session.messages.contains("stopped at generation")
            && session.messages.contains("does not fit")
    );

    let saved = session.saved();
    let mut roomy = Machine::default()
        .start(Choice::Pinned(Kind::Cpu), &Document::new(pattern_of(&parse(exploding)), saved.rule))
        .unwrap();
    roomy.advance_to(&saved.generation).unwrap();
    assert!(saved.generation > 500_u32.into() && saved.pattern() == roomy.pattern().unwrap());
}

#[test]
#[cfg(unix)]
fn a_disk_that_fills_up_leaves_the_old_file_whole_and_nothing_else_behind() {
    for (command, name) in [
        ("run", "old.rle"),
        ("run", "old.mc.gz"),
        ("render", "old.png"),
        ("render -g 3", "old.gif"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), GLIDER).unwrap();
        let script =
            format!(r#"trap "" XFSZ; ulimit -f 2; exec "$0" {command} soup:600x600 -o {name}"#);
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_herschel")])
            .current_dir(folder.path())
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1)
                && message.contains(name)
                && message.contains("too large"),
            "{message}"
        );
        assert_eq!(std::fs::read_to_string(folder.path().join(name)).unwrap(), GLIDER);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1, "{name}");
    }
}

/// Not even root can write in /proc.
#[test]
#[cfg(target_os = "linux")]
fn a_save_to_a_read_only_folder_fails_and_the_work_stays_unsaved() {
    let mut session = Session::open(&Machine::default(), Choice::Auto, GLIDER);
    session.editor.edit(Edit::Paint(pattern_of(&[(9, 9)].into()), Ink::Alive));
    session.editor.save(Path::new("/proc/glider.rle").into());
    session.wait_for(|session| session.editor.is_at_rest());
    assert!(
        session.messages.contains("cannot save /proc/glider.rle")
            && session.editor.has_unsaved_edits()
    );
    assert_eq!(session.saved().pattern().population(), 6_u32.into());
}

#[test]
fn output_that_nobody_reads_ends_the_program_quietly() {
    for arguments in [
        "run soup:900x900 -o -",
        "run glider",
        "identify acorn",
        "bench glider -e cpu",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = herschel()
            .args(arguments.split(' '))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()),
            (Some(0), ""),
            "{arguments}"
        );
    }
}

#[test]
fn an_adapter_below_the_engines_limits_is_refused_and_stays_usable() {
    let Some(mut gpu) = gpu() else { return };
    let required_limits = wgpu::Limits::downlevel_defaults();
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    gpu.device = pollster::block_on(gpu.adapter.request_device(&descriptor)).unwrap().0;
    let started = Machine::default()
        .with_gpu(gpu.clone())
        .start(Choice::Pinned(Kind::Gpu), &Document::default());
    assert!(matches!(started, Err(herschel::engine::EngineError::GpuTooLimited)));
    assert!(gpu.health().is_ok());
}
