//! The window's own work in a frame, from input to triangles, whatever the simulation is doing.
//! `HERSCHEL_BENCH_FILES` adds patterns to run at Max, in the manner of `PATH`.

use std::{
    io::Write,
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers};
use herschel::{
    app::{App, Launch, SettingsFile},
    device::Gpu,
    engine::Machine,
    library::Input,
};

const FRAMES: usize = 300;
const INTERVAL: Duration = Duration::from_millis(16);

struct Window {
    ctx: egui::Context,
    app: App,
    gpu: Gpu,
}

impl Window {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 800.0)));
        let started = Instant::now();
        let mut output =
            self.ctx.run_ui(egui::RawInput { screen_rect, events, ..Default::default() }, |ui| {
                self.app.show(ui)
            });
        std::hint::black_box(self.ctx.tessellate(output.shapes, 1.0));
        let time = started.elapsed();
        output.textures_delta.clear();
        self.gpu.wait(self.gpu.submit(self.gpu.encoder())).expect("the device works");
        std::thread::sleep(INTERVAL.saturating_sub(started.elapsed()));
        time
    }

    fn press(&mut self, keys: &[(Modifiers, Key)]) {
        for &(modifiers, key) in keys {
            self.frame(vec![Event::Key {
                key,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers,
            }]);
        }
    }
}

fn main() -> anyhow::Result<()> {
    let bare = |key| (Modifiers::NONE, key);
    let at_max = [vec![bare(Key::Plus); 16], vec![bare(Key::Enter)]].concat();
    let mut scenes = vec![
        ("a gun, running", Input::welcome(), vec![bare(Key::Enter)]),
        ("the library", Input::welcome(), vec![bare(Key::Enter), bare(Key::F7)]),
        (
            "the atlas being made",
            Input::welcome(),
            vec![bare(Key::Enter), (Modifiers::SHIFT, Key::F7)],
        ),
        (
            "Explain on a soup",
            Input::parse("soup:64x64".as_ref())?,
            vec![bare(Key::E), bare(Key::Enter)],
        ),
        (
            "a 1024² soup settling",
            Input::parse("soup:1024x1024".as_ref())?,
            vec![(Modifiers::SHIFT, Key::F6)],
        ),
        ("a 16,384² soup at Max", Input::parse("soup:16384x16384".as_ref())?, at_max.clone()),
    ];
    let files = std::env::var_os("HERSCHEL_BENCH_FILES");
    scenes.extend(
        files
            .iter()
            .flat_map(std::env::split_paths)
            .map(|path| ("", Input::File(path), at_max.clone())),
    );
    let gpu = Gpu::open_headless()?;
    for (title, input, keys) in scenes {
        let title = if title.is_empty() { format!("{input} at Max") } else { title.to_owned() };
        let (ctx, machine) = (egui::Context::default(), Machine::default().with_gpu(gpu.clone()));
        let launch = Launch { input: Some(input), machine, ..Launch::default() };
        let app = App::new(&ctx, launch, SettingsFile::default(), wgpu::TextureFormat::Rgba8Unorm)?;
        let mut window = Window { ctx, app, gpu: gpu.clone() };
        while !window.app.editor().is_at_rest() {
            window.frame(Vec::new());
        }
        window.press(&keys);
        let (mut times, mut generations, started) = (Vec::new(), Vec::new(), Instant::now());
        for _ in 0..FRAMES {
            times.push(window.frame(Vec::new()));
            generations.push(window.app.editor().status().generation.clone());
        }
        times.sort();
        generations.dedup();
        let [median, slow] =
            [FRAMES / 2, FRAMES * 95 / 100].map(|rank| times[rank].as_secs_f64() * 1e3);
        let images = generations.len() as f64 / started.elapsed().as_secs_f64();
        writeln!(
            std::io::stdout(),
            "{title}: median {median:.2} ms, 95% within {slow:.2} ms, {images:.1} new generations shown a second"
        )?;
    }
    Ok(())
}
