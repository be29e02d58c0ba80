//! Buttons with icons, which are drawn as shapes so that they are sharp at any scale.

use egui::{Color32, Shape, Stroke, Vec2, vec2};

use super::{App, commands::Command, style};

const BUTTON_SIZE: f32 = 32.0;

/// On a square from -8 to 8.
enum Part {
    Line(&'static [(f32, f32)]),
    Outline(&'static [(f32, f32)]),
    /// Convex.
    Solid(&'static [(f32, f32)]),
    /// Centre and radius, then the first and last angle, in turns clockwise from the right.
    Arc((f32, f32), f32, f32, f32),
}

use Part::{Arc, Line, Outline, Solid};

const LENS: Part = Arc((-1.5, -1.5), 5.5, 0.0, 1.0);
const HANDLE: Part = Line(&[(2.5, 2.5), (7.5, 7.5)]);
const MINUS: Part = Line(&[(-4.0, -1.5), (1.0, -1.5)]);

fn parts(command: Command, moving: bool) -> &'static [Part] {
    match command {
        Command::RunOrStop if moving => &[
            Solid(&[(-5.5, -6.5), (-1.5, -6.5), (-1.5, 6.5), (-5.5, 6.5)]),
            Solid(&[(1.5, -6.5), (5.5, -6.5), (5.5, 6.5), (1.5, 6.5)]),
        ],
        Command::RunOrStop => &[Solid(&[(-4.5, -7.0), (7.0, 0.0), (-4.5, 7.0)])],
        Command::NextGeneration | Command::StepSelection => {
            &[Solid(&[(-5.0, -5.5), (3.0, 0.0), (-5.0, 5.5)]), Line(&[(4.5, -5.5), (4.5, 5.5)])]
        }
        Command::Back => {
            &[Solid(&[(5.0, -5.5), (5.0, 5.5), (-3.0, 0.0)]), Line(&[(-4.5, -5.5), (-4.5, 5.5)])]
        }
        Command::Reset | Command::Anticlockwise => {
            &[Arc((0.0, 0.5), 6.0, 0.6, 1.45), Solid(&[(-7.2, -6.6), (-1.8, -1.4), (-7.2, -1.0)])]
        }
        Command::Draw => &[
            Outline(&[(-7.0, 7.0), (-6.0, 2.5), (3.5, -7.0), (7.0, -3.5), (-2.5, 6.0)]),
            Line(&[(1.0, -4.5), (4.5, -1.0)]),
        ],
        Command::Erase => &[
            Outline(&[(-7.5, 2.5), (1.5, -6.5), (7.5, -0.5), (0.5, 6.5), (-3.5, 6.5)]),
            Line(&[(-3.5, -1.5), (2.5, 4.5)]),
            Line(&[(0.5, 6.5), (7.5, 6.5)]),
        ],
        Command::Pan => &[
            Line(&[(-6.0, 0.0), (6.0, 0.0)]),
            Line(&[(0.0, -6.0), (0.0, 6.0)]),
            Solid(&[(-9.0, 0.0), (-5.0, -3.0), (-5.0, 3.0)]),
            Solid(&[(9.0, 0.0), (5.0, 3.0), (5.0, -3.0)]),
            Solid(&[(0.0, -9.0), (3.0, -5.0), (-3.0, -5.0)]),
            Solid(&[(0.0, 9.0), (-3.0, 5.0), (3.0, 5.0)]),
        ],
        Command::Fit => &[
            Line(&[(-7.0, -2.5), (-7.0, -7.0), (-2.5, -7.0)]),
            Line(&[(7.0, -2.5), (7.0, -7.0), (2.5, -7.0)]),
            Line(&[(-7.0, 2.5), (-7.0, 7.0), (-2.5, 7.0)]),
            Line(&[(7.0, 2.5), (7.0, 7.0), (2.5, 7.0)]),
            Solid(&[(-2.0, -2.0), (2.0, -2.0), (2.0, 2.0), (-2.0, 2.0)]),
        ],
        Command::ZoomIn => &[LENS, HANDLE, MINUS, Line(&[(-1.5, -4.0), (-1.5, 1.0)])],
        Command::ZoomOut => &[LENS, HANDLE, MINUS],
        Command::Line => &[
            Line(&[(-5.0, 5.0), (5.0, -5.0)]),
            Arc((-6.0, 6.0), 1.3, 0.0, 1.0),
            Arc((6.0, -6.0), 1.3, 0.0, 1.0),
        ],
        Command::Select => &[
            Line(&[(-7.0, -4.0), (-7.0, -7.0), (-4.0, -7.0)]),
            Line(&[(7.0, -4.0), (7.0, -7.0), (4.0, -7.0)]),
            Line(&[(-7.0, 4.0), (-7.0, 7.0), (-4.0, 7.0)]),
            Line(&[(7.0, 4.0), (7.0, 7.0), (4.0, 7.0)]),
            Line(&[(-1.5, -7.0), (1.5, -7.0)]),
            Line(&[(-1.5, 7.0), (1.5, 7.0)]),
            Line(&[(-7.0, -1.5), (-7.0, 1.5)]),
            Line(&[(7.0, -1.5), (7.0, 1.5)]),
        ],
        Command::FlipLeftRight => &[
            Solid(&[(-2.0, -6.5), (-2.0, 6.0), (-8.0, 6.0)]),
            Outline(&[(2.5, -4.5), (7.0, 5.3), (2.5, 5.3)]),
        ],
        Command::FlipTopBottom => &[
            Solid(&[(-6.5, -2.0), (6.0, -8.0), (6.0, -2.0)]),
            Outline(&[(-4.5, 2.5), (5.3, 2.5), (5.3, 7.0)]),
        ],
        Command::Clockwise => {
            &[Arc((0.0, 0.5), 6.0, 0.05, 0.9), Solid(&[(7.2, -6.6), (7.2, -1.0), (1.8, -1.4)])]
        }
        Command::Undo => &[
            Arc((1.5, 1.5), 4.5, 0.75, 1.25),
            Line(&[(1.5, -3.0), (-4.0, -3.0)]),
            Line(&[(1.5, 6.0), (-3.0, 6.0)]),
            Solid(&[(-8.0, -3.0), (-3.0, -7.0), (-3.0, 1.0)]),
        ],
        Command::Redo => &[
            Arc((-1.5, 1.5), 4.5, 0.25, 0.75),
            Line(&[(-1.5, -3.0), (4.0, -3.0)]),
            Line(&[(-1.5, 6.0), (3.0, 6.0)]),
            Solid(&[(8.0, -3.0), (3.0, 1.0), (3.0, -7.0)]),
        ],
        Command::Shrink => &[
            Line(&[(-7.0, -2.5), (-2.5, -2.5), (-2.5, -7.0)]),
            Line(&[(7.0, -2.5), (2.5, -2.5), (2.5, -7.0)]),
            Line(&[(-7.0, 2.5), (-2.5, 2.5), (-2.5, 7.0)]),
            Line(&[(7.0, 2.5), (2.5, 2.5), (2.5, 7.0)]),
        ],
        Command::Copy => &[
            Outline(&[(-3.0, -3.0), (7.0, -3.0), (7.0, 7.0), (-3.0, 7.0)]),
            Line(&[(-7.0, 3.0), (-7.0, -7.0), (3.0, -7.0)]),
        ],
        Command::Clear => &[
            Line(&[(-7.0, -4.5), (7.0, -4.5)]),
            Line(&[(-2.5, -7.0), (2.5, -7.0)]),
            Line(&[(-5.0, -4.5), (-4.0, 7.0), (4.0, 7.0), (5.0, -4.5)]),
        ],
        Command::Identify => &[
            Arc((0.0, -3.2), 4.0, 0.5, 1.2),
            Line(&[(1.3, 0.6), (0.0, 1.5), (0.0, 3.5)]),
            Arc((0.0, 6.7), 0.5, 0.0, 1.0),
        ],
        Command::Library => &[
            Outline(&[(-7.5, -7.0), (-3.5, -7.0), (-3.5, 7.0), (-7.5, 7.0)]),
            Outline(&[(-3.5, -4.0), (0.5, -4.0), (0.5, 7.0), (-3.5, 7.0)]),
            Outline(&[(1.2, -5.0), (4.8, -6.0), (8.2, 6.0), (4.6, 7.0)]),
        ],
        Command::Inspect => &[
            Arc((0.0, 0.0), 7.5, 0.0, 1.0),
            Line(&[(0.0, -1.0), (0.0, 4.5)]),
            Arc((0.0, -3.8), 0.4, 0.0, 1.0),
        ],
        Command::Atlas => &[
            Outline(&[
                (-7.5, -5.0),
                (-2.5, -7.0),
                (2.5, -5.0),
                (7.5, -7.0),
                (7.5, 5.0),
                (2.5, 7.0),
                (-2.5, 5.0),
                (-7.5, 7.0),
            ]),
            Line(&[(-2.5, -7.0), (-2.5, 5.0)]),
            Line(&[(2.5, -5.0), (2.5, 7.0)]),
        ],
        Command::Look => &[
            Arc((0.0, 0.0), 7.5, 0.0, 1.0),
            Solid(&[
                (0.0, -7.5),
                (3.8, -6.5),
                (6.5, -3.8),
                (7.5, 0.0),
                (6.5, 3.8),
                (3.8, 6.5),
                (0.0, 7.5),
            ]),
        ],
        Command::Cancel => &[Line(&[(-5.0, -5.0), (5.0, 5.0)]), Line(&[(-5.0, 5.0), (5.0, -5.0)])],
        Command::NewSoup | Command::RandomFill => &[
            Outline(&[(-7.0, -7.0), (7.0, -7.0), (7.0, 7.0), (-7.0, 7.0)]),
            Arc((-3.2, -3.2), 0.8, 0.0, 1.0),
            Arc((0.0, 0.0), 0.8, 0.0, 1.0),
            Arc((3.2, 3.2), 0.8, 0.0, 1.0),
        ],
        _ => &[],
    }
}

impl Part {
    fn shape(&self, centre: egui::Pos2, colour: Color32) -> Shape {
        let stroke = Stroke::new(1.5, colour);
        let place =
            |points: &[(f32, f32)]| points.iter().map(|&point| centre + point.into()).collect();
        match *self {
            Line(points) => Shape::line(place(points), stroke),
            Outline(points) => Shape::closed_line(place(points), stroke),
            Solid(points) => Shape::convex_polygon(place(points), colour, Stroke::NONE),
            Arc(middle, radius, first, last) => {
                let angle = |i| egui::lerp(first..=last, i as f32 / 32.0) * std::f32::consts::TAU;
                let point = |i| centre + middle.into() + radius * Vec2::angled(angle(i));
                Shape::line((0..=32).map(point).collect(), stroke)
            }
        }
    }
}

impl App {
    pub(super) fn text_button(&mut self, ui: &mut egui::Ui, command: Command) {
        let button = ui.add(egui::Button::new(command.name()).selected(self.is_on(command)));
        let keys = command.key_text(ui);
        if if keys.is_empty() { button } else { button.on_hover_text(keys) }.clicked() {
            self.commands.push(command);
        }
    }

    pub(super) fn icon_button(&mut self, ui: &mut egui::Ui, command: Command) {
        let width = if command == Command::RunOrStop { 1.5 * BUTTON_SIZE } else { BUTTON_SIZE };
        self.button_of_size(ui, command, vec2(width, BUTTON_SIZE));
    }

    /// One that is tall enough has its name under its icon.
    pub(super) fn button_of_size(&mut self, ui: &mut egui::Ui, command: Command, size: Vec2) {
        let (on, is_main) = (self.is_on(command), command == Command::RunOrStop);
        let (rect, response) = ui.allocate_exact_size(size, egui::Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::Button, true, on, command.name())
        });
        let (fill, ink) = match (is_main, on, response.hovered()) {
            _ if !self.is_available(command) => {
                (Color32::TRANSPARENT, style::of(ui).faint.gamma_multiply(0.5))
            }
            (true, _, false) => (style::of(ui).accent, style::of(ui).panel),
            (true, _, true) => {
                (style::of(ui).accent.lerp_to_gamma(style::of(ui).strong, 0.4), style::of(ui).panel)
            }
            (_, true, _) => (style::of(ui).selected, style::of(ui).strong),
            (_, _, true) => (style::of(ui).raised, style::of(ui).strong),
            _ => (Color32::TRANSPARENT, style::of(ui).text),
        };
        ui.painter().rect_filled(rect, 6.0, fill);
        if response.has_focus() {
            ui.painter().rect_stroke(
                rect,
                6.0,
                (1.5, style::of(ui).strong),
                egui::StrokeKind::Inside,
            );
        }
        let centre = rect.center_top() + vec2(0.0, BUTTON_SIZE / 2.0);
        ui.painter()
            .extend(parts(command, self.is_moving()).iter().map(|part| part.shape(centre, ink)));
        if size.y > BUTTON_SIZE {
            let (place, font) =
                (rect.center_bottom() - vec2(0.0, 5.0), egui::FontId::proportional(11.5));
            ui.painter().text(place, egui::Align2::CENTER_BOTTOM, command.name(), font, ink);
        }
        let tip = format!("{}  ({})", command.name(), command.key_text(ui.ctx()));
        if response.on_hover_text(tip).clicked() {
            self.commands.push(command);
        }
    }
}
