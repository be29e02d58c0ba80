//! The winit event loop. It sleeps until something needs a frame.

mod screen;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Instant,
};

use anyhow::{Context, anyhow};
use egui_winit::accesskit_winit;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::{Window, WindowId},
};

use super::{App, Launch, SettingsFile, settings::SMALLEST_WINDOW};
use crate::device::DeviceError;
use screen::Screen;

const NO_DISPLAY: &str = "there is no display to open a window on. These work without one:
  herschel run gosper-glider-gun --generations 1000
  herschel bench
  herschel --help";

const LIBRARIES: &str = "a library that the window needs is missing. On Debian: sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6";

/// A device that fails more often than this in a minute will not get better.
const MOST_FAILURES: usize = 4;

enum Signal {
    /// When egui wants its next frame.
    Repaint(Instant),
    ScreenReader(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for Signal {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event)
    }
}

pub fn run(launch: Launch) -> anyhow::Result<()> {
    let event_loop = connect_to_display()?;
    let ctx = egui::Context::default();
    let proxy = event_loop.create_proxy();
    ctx.set_request_repaint_callback(move |request| {
        Instant::now()
            .checked_add(request.delay)
            .map(|when| proxy.send_event(Signal::Repaint(when)));
    });
    let mut shell = Shell {
        ctx,
        proxy: event_loop.create_proxy(),
        launch: Some(launch),
        open: None,
        failures: Vec::new(),
        next_frame: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut shell)?;
    shell.outcome
}

fn connect_to_display() -> anyhow::Result<EventLoop<Signal>> {
    // winit panics if the keyboard library is not installed.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|panic| log::info!("{panic}")));
    let built = catch_unwind(|| EventLoop::with_user_event().build());
    std::panic::set_hook(hook);
    built.map_err(|_| anyhow!(LIBRARIES))?.map_err(|error| {
        log::info!("{error}");
        anyhow!("{NO_DISPLAY}\nIf there is one, {LIBRARIES}")
    })
}

fn icon() -> Option<winit::window::Icon> {
    let mut decoder =
        png::Decoder::new(std::io::Cursor::new(include_bytes!("../../../assets/icon.png")));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut pixels).ok()?;
    winit::window::Icon::from_rgba(pixels, frame.width, frame.height).ok()
}

struct Shell {
    ctx: egui::Context,
    proxy: EventLoopProxy<Signal>,
    launch: Option<Launch>,
    failures: Vec<Instant>,
    open: Option<OpenWindow>,
    next_frame: Option<Instant>,
    outcome: anyhow::Result<()>,
}

struct OpenWindow {
    app: App,
    /// `None` only if a new device could not be had.
    screen: Option<Screen>,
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
        proxy: EventLoopProxy<Signal>,
    ) -> anyhow::Result<Self> {
        let settings = SettingsFile::open(launch.folders.as_ref());
        let attributes = Window::default_attributes()
            .with_title("Herschel")
            .with_window_icon(icon())
            // Until a screen reader has been offered it.
            .with_visible(false)
            .with_inner_size(LogicalSize::<f32>::from(settings.stored.window_size))
            .with_min_inner_size(LogicalSize::<f32>::from(SMALLEST_WINDOW));
        // The name by which the desktop finds its menu entry, on X11 and on Wayland.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(
            attributes, "herschel", "herschel",
        );
        let window =
            Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let screen = Screen::new(event_loop.owned_display_handle(), window.clone())?;
        let machine = launch.machine.with_gpu(screen.gpu.clone());
        let app = App::new(ctx, Launch { machine, ..launch }, settings, screen.format())?;
        let largest_texture = screen.gpu.device.limits().max_texture_dimension_2d as usize;
        let (id, scale) = (egui::ViewportId::ROOT, window.scale_factor() as f32);
        let mut input = egui_winit::State::new(
            ctx.clone(),
            id,
            &window,
            Some(scale),
            None,
            Some(largest_texture),
        );
        input.init_accesskit(event_loop, &window, proxy);
        window.set_visible(true);
        window.request_redraw();
        Ok(Self {
            app,
            screen: Some(screen),
            input,
            info: Default::default(),
            title: String::new(),
            window,
        })
    }

    fn frame(&mut self, ctx: &egui::Context) -> anyhow::Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        #[cfg(debug_assertions)]
        screen.fail_if_a_test_asks(ctx);
        screen.gpu.health()?;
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
        // egui's renderer panics if the device is lost under it.
        let presented = catch_unwind(AssertUnwindSafe(|| {
            screen.present(&shapes, output.textures_delta, output.pixels_per_point)
        }));
        screen.gpu.health()?;
        presented.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn reopen_gpu(&mut self, event_loop: &ActiveEventLoop) -> anyhow::Result<()> {
        let Some(old) = self.screen.take() else { return Ok(()) };
        let screen = self.screen.insert(old.reopen(event_loop.owned_display_handle())?);
        self.window.request_redraw();
        self.app.replace_gpu(screen.gpu.clone(), screen.format())
    }
}

impl Shell {
    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl ApplicationHandler<Signal> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self
            .launch
            .take()
            .map(|launch| OpenWindow::new(event_loop, &self.ctx, launch, self.proxy.clone()))
        {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.end(event_loop, Err(error)),
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = open.frame(&self.ctx).or_else(|error| {
                    self.failures.retain(|when| when.elapsed().as_secs() < 60);
                    self.failures.push(Instant::now());
                    match error.is::<DeviceError>() && self.failures.len() <= MOST_FAILURES {
                        true => open.reopen_gpu(event_loop).context(error),
                        false => Err(error),
                    }
                });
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

    fn user_event(&mut self, _: &ActiveEventLoop, signal: Signal) {
        use accesskit_winit::WindowEvent::{
            AccessibilityDeactivated, ActionRequested, InitialTreeRequested,
        };
        let when = match signal {
            Signal::Repaint(when) => when,
            Signal::ScreenReader(event) => {
                match (event.window_event, &mut self.open) {
                    (InitialTreeRequested, _) => self.ctx.enable_accesskit(),
                    (AccessibilityDeactivated, _) => self.ctx.disable_accesskit(),
                    (ActionRequested(request), Some(open)) => {
                        open.input.on_accesskit_action_request(request)
                    }
                    _ => {}
                }
                Instant::now()
            }
        };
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
        // The surface and the clipboard must go before the display does.
        let Some(mut open) = self.open.take() else { return };
        open.window.set_visible(false);
        open.app.finish();
        // Or a job that outlives this would unload the driver, whose code the exit then runs.
        std::mem::forget(open.screen.as_ref().map(|screen| screen.gpu.clone()));
    }
}
