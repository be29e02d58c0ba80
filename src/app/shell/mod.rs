//! The winit event loop. It sleeps until something needs a frame.

mod screen;

use std::{sync::Arc, time::Instant};

use anyhow::{Context, anyhow};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Window, WindowId},
};

use super::{App, Launch, SettingsFile, settings::SMALLEST_WINDOW};
use screen::Screen;

const NO_DISPLAY: &str = "there is no display to open a window on. These work without one:
  herschel run gosper-glider-gun --generations 1000
  herschel bench
  herschel --help";

const LIBRARIES: &str = "a library that the window needs is missing. On Debian: sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6";

/// When egui wants its next frame.
struct Repaint(Instant);

pub fn run(launch: Launch) -> anyhow::Result<()> {
    let event_loop = connect_to_display()?;
    let ctx = egui::Context::default();
    let proxy = event_loop.create_proxy();
    ctx.set_request_repaint_callback(move |request| {
        Instant::now().checked_add(request.delay).map(|when| proxy.send_event(Repaint(when)));
    });
    let mut shell =
        Shell { ctx, launch: Some(launch), open: None, next_frame: None, outcome: Ok(()) };
    event_loop.run_app(&mut shell)?;
    shell.outcome
}

fn connect_to_display() -> anyhow::Result<EventLoop<Repaint>> {
    // winit panics if the keyboard library is not installed.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|panic| log::info!("{panic}")));
    let built = std::panic::catch_unwind(|| EventLoop::with_user_event().build());
    std::panic::set_hook(hook);
    built.map_err(|_| anyhow!(LIBRARIES))?.map_err(|error| {
        log::info!("{error}");
        anyhow!("{NO_DISPLAY}\nIf there is one, {LIBRARIES}")
    })
}

struct Shell {
    ctx: egui::Context,
    launch: Option<Launch>,
    open: Option<OpenWindow>,
    next_frame: Option<Instant>,
    outcome: anyhow::Result<()>,
}

struct OpenWindow {
    app: App,
    screen: Screen,
    input: egui_winit::State,
    info: egui::ViewportInfo,
    title: String,
    window: Arc<Window>,
}

impl OpenWindow {
    fn new(
        event_loop: &ActiveEventLoop,
        ctx: &egui::Context,
        launch: Launch,
    ) -> anyhow::Result<Self> {
        let settings = SettingsFile::open(launch.folders.as_ref());
        let attributes = Window::default_attributes()
            .with_title("Herschel")
            .with_inner_size(LogicalSize::<f32>::from(settings.stored.window_size))
            .with_min_inner_size(LogicalSize::<f32>::from(SMALLEST_WINDOW));
        let window =
            Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let screen = Screen::new(event_loop.owned_display_handle(), window.clone())?;
        let machine = launch.machine.with_gpu(screen.gpu.clone());
        let app = App::new(ctx, Launch { machine, ..launch }, settings, screen.format())?;
        let largest_texture = screen.gpu.device.limits().max_texture_dimension_2d as usize;
        let (id, scale) = (egui::ViewportId::ROOT, window.scale_factor() as f32);
        let input = egui_winit::State::new(
            ctx.clone(),
            id,
            &window,
            Some(scale),
            None,
            Some(largest_texture),
        );
        window.request_redraw();
        Ok(Self { app, screen, input, info: Default::default(), title: String::new(), window })
    }

    fn frame(&mut self, ctx: &egui::Context) -> anyhow::Result<()> {
        // egui's renderer panics on a lost device.
        self.screen.gpu.health()?;
        egui_winit::update_viewport_info(&mut self.info, ctx, &self.window, false);
        let mut input = self.input.take_egui_input(&self.window);
        input.viewports.insert(egui::ViewportId::ROOT, self.info.clone());
        let output = ctx.run_ui(input, |ui| self.app.show(ui));

        self.input.handle_platform_output(&self.window, output.platform_output);
        let commands = output.viewport_output.into_values().flat_map(|viewport| viewport.commands);
        let mut actions = Vec::new();
        egui_winit::process_viewport_commands(
            ctx,
            &mut self.info,
            commands,
            &self.window,
            &mut actions,
        );
        if actions.iter().any(|action| matches!(action, egui_winit::ActionRequested::Paste)) {
            let text = self.input.clipboard_text().unwrap_or_default();
            self.input.egui_input_mut().events.push(egui::Event::Paste(text));
            self.window.request_redraw();
        }
        let title = self.app.window_title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let shapes = ctx.tessellate(output.shapes, output.pixels_per_point);
        self.screen.present(&shapes, output.textures_delta, output.pixels_per_point)
    }
}

impl Shell {
    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl ApplicationHandler<Repaint> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| OpenWindow::new(event_loop, &self.ctx, launch)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.end(event_loop, Err(error)),
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = open.frame(&self.ctx);
                if outcome.is_err() || open.app.has_quit() {
                    self.end(event_loop, outcome);
                }
            }
            WindowEvent::CloseRequested => {
                open.app.request_quit();
                // A minimised window gets no frames, and may have a question to ask.
                open.window.set_minimized(false);
                open.window.request_redraw();
            }
            event => {
                if open.input.on_window_event(&open.window, &event).repaint {
                    open.window.request_redraw();
                }
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Repaint(when): Repaint) {
        self.next_frame = Some(self.next_frame.map_or(when, |next| next.min(when)));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(open) = &self.open
            && self.next_frame.take_if(|next| *next <= Instant::now()).is_some()
        {
            open.window.request_redraw();
        }
        event_loop
            .set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open.iter_mut().for_each(|open| open.app.finish());
        // The surface and the clipboard must go before the display does.
        self.open = None;
    }
}
