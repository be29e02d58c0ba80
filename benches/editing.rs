//! Edits, undo, stepping back and changing engine, from the request to the frame that shows it; and
//! what the history and the autosave take from Max. `HERSCHEL_BENCH_FILES` adds patterns, as for
//! drawing.

use std::{
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant},
};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use herschel::{
    editor::{Brush, Clip, Editor, PasteMode, Speed, Stroke, Update},
    engine::{Choice, Kind, Machine, Viewport},
    library::Input,
    pattern::{Ink, Point, Turn},
};

/// An editor with no window. It keeps its work, as a window's does.
struct Session {
    editor: Editor,
    woken: Receiver<()>,
    copied: Option<Box<Clip>>,
    _folder: tempfile::TempDir,
}

impl Session {
    fn open(input: &Input, size: [u32; 2]) -> Self {
        let ((wake, woken), folder) =
            (channel(), tempfile::tempdir().expect("there is a temporary folder"));
        let wake = move || _ = wake.send(());
        let mut editor =
            Editor::new(&Machine::default(), Choice::Auto, Some(folder.path().into()), wake)
                .expect("it starts");
        editor.look_at(Viewport {
            corner: Point::default(),
            shift: 0,
            width: size[0],
            height: size[1],
        });
        let mut session = Self { editor, woken, copied: None, _folder: folder };
        session.time(|editor| editor.open(input.clone(), Default::default()));
        session
    }

    fn wait_until(&mut self, done: impl Fn(&Editor) -> bool) {
        while !done(&self.editor) {
            self.woken.recv().expect("the simulation is running");
            for update in self.editor.updates() {
                match update {
                    Update::Copied(clip, _) => self.copied = Some(clip),
                    Update::Error(error) => panic!("{error}"),
                    _ => {}
                }
            }
        }
    }

    fn time(&mut self, act: impl FnOnce(&mut Editor)) -> Duration {
        let started = Instant::now();
        act(&mut self.editor);
        self.wait_until(Editor::is_at_rest);
        started.elapsed()
    }
}

const WINDOW: [u32; 2] = [1280, 800];

fn input(text: &str) -> Input {
    Input::parse(text.as_ref()).expect("it is an input")
}

fn whole_patterns(criterion: &mut Criterion) {
    let files = std::env::var_os("HERSCHEL_BENCH_FILES");
    for input in [input("soup:2048x2048")]
        .into_iter()
        .chain(files.iter().flat_map(std::env::split_paths).map(Input::File))
    {
        let mut session = Session::open(&input, WINDOW);
        let mut group = criterion.benchmark_group(format!("edit/{}", session.editor.title()));
        session.editor.select(session.editor.status().extent.bounds.clone());
        group.bench_function("copy", |bencher| {
            bencher.iter(|| session.time(|editor| editor.copy_selection(true)))
        });
        session.time(|editor| editor.copy_selection(false));
        let mut clip = *session.copied.take().expect("it was copied");
        clip.move_to(&clip.frame.corner + &Point::new(&clip.frame.width + 7, 3));

        let paste = |editor: &mut Editor| editor.paste(&clip, PasteMode::Or);
        let flip = |editor: &mut Editor| editor.turn_selection(Turn::FlipLeftRight);
        let rotate = |editor: &mut Editor| editor.turn_selection(Turn::Clockwise);
        type Action<'a> = &'a dyn Fn(&mut Editor);
        let actions: [(_, Action<'_>, _); 4] = [
            ("paste", &paste, 0),
            ("flip", &flip, 0),
            ("rotate", &rotate, 0),
            ("undo", &rotate, 1),
        ];
        for (name, act, timed) in actions {
            let mut once = |_| [session.time(act), session.time(Editor::undo)][timed];
            group.bench_function(name, |bencher| {
                bencher.iter_custom(|count| (0..count).map(&mut once).sum())
            });
        }
    }
}

fn stepping_back(criterion: &mut Criterion) {
    for (name, generation) in
        [("gosper-glider-gun", 1_000_000_u32), ("soup:512x512", 5000), ("soup:2048x2048", 3000)]
    {
        let mut session = Session::open(&input(name), WINDOW);
        session.time(|editor| editor.go_to(generation.into()));
        // Each is the first step back after a run, which is the slowest.
        let mut once =
            |_| [session.time(|editor| editor.forward(200)), session.time(Editor::back)][1];
        criterion.bench_function(&format!("back/{name}"), |bencher| {
            bencher.iter_custom(|count| (0..count).map(&mut once).sum())
        });
    }
}

/// With one generation after it, because HashLife takes nothing in until it steps.
fn handing_over(criterion: &mut Criterion) {
    for name in ["soup:2048x2048", "soup:8192x8192"] {
        let mut session = Session::open(&input(name), WINDOW);
        for (from, to) in [
            (Kind::Cpu, Kind::HashLife),
            (Kind::HashLife, Kind::Cpu),
            (Kind::Cpu, Kind::Gpu),
            (Kind::Gpu, Kind::Cpu),
        ] {
            let mut go_on = |kind| {
                session.time(|editor| {
                    editor.choose(Choice::Pinned(kind));
                    editor.forward(1);
                })
            };
            let mut once = |_| [go_on(from), go_on(to)][1];
            criterion.bench_function(&format!("hand over/{name}/{from} to {to}"), |bencher| {
                bencher.iter_custom(|count| (0..count).map(&mut once).sum())
            });
        }
    }
}

/// The window draws a stroke itself at once. This is the wait until the engine's own image has it.
fn painting_while_running(criterion: &mut Criterion) {
    let mut session = Session::open(&input("soup:16384x16384"), WINDOW);
    session.editor.set_speed(Speed::Max);
    session.editor.run();
    let stroke =
        Stroke::through(&[Point::new(0, 0), Point::new(900, 500)], Brush::new(Ink::Alive, 3, 0))
            .expect("it is short");
    criterion.bench_function("stroke/soup:16384x16384", |bencher| {
        bencher.iter(|| {
            session.editor.paint(stroke.clone());
            session.wait_until(|editor| editor.strokes_in_flight().next().is_none());
        });
    });
}

/// The same run with and without the editor. On a torus `auto` stays on tiles in both.
fn cost_of_history(criterion: &mut Criterion) {
    const GENERATIONS: u32 = 30_000;
    let options =
        herschel::format::Options { rule: "B3678/S34678:T2048".parse().ok(), member: None };
    let soup = input("soup:2048x2048");
    let document = soup.load(&options).expect("it is a soup").document;
    let mut group = criterion.benchmark_group("run");
    group.throughput(Throughput::Elements(GENERATIONS.into())).sample_size(10);
    group.bench_function("engine alone", |bencher| {
        bencher.iter(|| {
            Machine::default()
                .start(Choice::Auto, &document)
                .and_then(|mut engine| engine.advance_to(&GENERATIONS.into()))
        });
    });
    let mut session = Session::open(&Input::Empty, [1, 1]);
    group.bench_function("with history and autosave", |bencher| {
        bencher.iter(|| {
            session.time(|editor| {
                editor.open(soup.clone(), options.clone());
                editor.forward(GENERATIONS);
            })
        });
    });
}

criterion_group!(
    benches,
    whole_patterns,
    stepping_back,
    handing_over,
    painting_while_running,
    cost_of_history
);
criterion_main!(benches);
