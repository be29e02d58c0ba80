//! The dialog for the rule and the grid.

use egui::{RichText, Ui};

use crate::{
    app::{notice::sentence, style},
    pattern::Rect,
    rule::{Axis, Counts, Grid, Neighbours, PRESETS, Rule},
};

/// The side of a grid that has just been bounded.
const USUAL_SIDE: u32 = 256;

/// The text is the truth; every other control reads it and rewrites it.
pub struct RuleForm {
    text: String,
    /// Some rules can be written with more than one neighbourhood.
    neighbours: Neighbours,
}

impl RuleForm {
    pub fn new(rule: Rule) -> Self {
        Self { text: rule.to_string(), neighbours: Neighbours::Moore }
    }

    /// Gives the rule if it is valid, and whether it would cut off part of `bounds`.
    pub fn show(&mut self, ui: &mut Ui, bounds: Option<&Rect>) -> Option<(Rule, bool)> {
        let mut rule = self.text.parse::<Rule>().unwrap_or_default();
        let shown = rule;
        let mut chosen = false;
        ui.heading("Rule and grid");
        egui::Grid::new("rule").spacing([16.0, 10.0]).min_col_width(80.0).show(ui, |ui| {
            let label = ui.label("Rule");
            super::first_field(
                ui,
                egui::TextEdit::singleline(&mut self.text).desired_width(320.0),
                &label,
            );
            ui.end_row();
            chosen = choose_preset(ui, &mut rule);
            self.choose_counts(ui, &mut rule);
            choose_grid(ui, &mut rule.grid);
        });
        if rule != shown || chosen {
            self.text = rule.to_string();
            ui.ctx().request_repaint();
        }

        let parsed = self.text.parse::<Rule>();
        let rule = *parsed.as_ref().unwrap_or(&rule);
        let too_short = |axis: Axis, cells: &num_bigint::BigInt| {
            axis.length().is_some_and(|length| *cells > length.into())
        };
        let cuts = bounds.is_some_and(|rect| {
            too_short(rule.grid.x, &rect.width) || too_short(rule.grid.y, &rect.height)
        });
        let about = PRESETS
            .iter()
            .find(|(name, ..)| Some(*name) == rule.name())
            .map_or("", |(.., about)| about);
        let (note, colour) = match &parsed {
            Err(error) => (sentence(&error.to_string()), style::of(ui).error),
            Ok(_) if cuts => (
                "The pattern is larger than this grid, and will be cut to fit.".into(),
                style::of(ui).warning,
            ),
            Ok(_) if rule.table.lives(0) => (
                "Empty space comes alive, so the cells shown are those that differ from it.".into(),
                style::of(ui).faint,
            ),
            Ok(_) => (about.to_owned(), style::of(ui).faint),
        };
        ui.label(RichText::new(note).color(colour));
        parsed.is_ok().then_some((rule, cuts))
    }

    fn choose_counts(&mut self, ui: &mut Ui, rule: &mut Rule) {
        let known =
            [self.neighbours].into_iter().chain(Neighbours::ALL).find_map(|n| rule.table.counts(n));
        let Some(mut counts) = known else {
            ui.label("Birth");
            ui.weak("This rule depends on where the neighbours are.");
            return ui.end_row();
        };
        for (name, set) in [("Birth", &mut counts.birth), ("Survival", &mut counts.survival)] {
            ui.label(name);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                for count in 0..=counts.neighbours.count() {
                    let on = *set >> count & 1 == 1;
                    let toggle = ui.add(egui::Button::new(count.to_string()).selected(on));
                    toggle.widget_info(|| {
                        egui::WidgetInfo::selected(
                            egui::Role::Button,
                            true,
                            on,
                            format!("{name} on {count}"),
                        )
                    });
                    *set ^= u16::from(toggle.clicked()) << count;
                }
            });
            ui.end_row();
        }
        ui.label("Neighbours");
        ui.horizontal(|ui| {
            for (neighbours, name) in
                Neighbours::ALL.into_iter().zip(["All eight", "Hexagonal", "Von Neumann"])
            {
                ui.selectable_value(&mut counts.neighbours, neighbours, name);
            }
        });
        ui.end_row();
        self.neighbours = counts.neighbours;
        rule.table = Counts::table(counts);
    }
}

/// Tells whether one was chosen.
fn choose_preset(ui: &mut Ui, rule: &mut Rule) -> bool {
    let label = ui.label("Preset");
    let (current, mut chosen) = (rule.name(), None);
    let list = egui::ComboBox::from_id_salt("preset")
        .selected_text(current.unwrap_or("Custom"))
        .width(320.0)
        .height(380.0);
    let list = list.show_ui(ui, |ui| {
        for (name, transitions, _) in PRESETS {
            if ui
                .add(
                    egui::Button::selectable(current == Some(name), name)
                        .right_text(RichText::new(transitions).weak()),
                )
                .clicked()
            {
                chosen = transitions.parse::<Rule>().ok();
            }
        }
    });
    list.response.labelled_by(label.id);
    ui.end_row();
    *rule = chosen.unwrap_or(*rule).on(rule.grid);
    chosen.is_some()
}

fn choose_grid(ui: &mut Ui, grid: &mut Grid) {
    let mut surface = Surface::of(*grid);
    let unset = if grid.is_plane() { USUAL_SIDE } else { 0 };
    let mut sides = [grid.x, grid.y].map(|axis| axis.length().unwrap_or(unset));
    surface.choose(ui);
    ui.end_row();
    ui.label("Size");
    ui.add_enabled_ui(surface != Surface::Plane, |ui| {
        ui.horizontal(|ui| {
            for (name, side) in ["Width", "Height"].into_iter().zip(&mut sides) {
                let label = ui.weak(name);
                let field = egui::DragValue::new(side).range(0..=Grid::MAX_SIDE);
                ui.add(field)
                    .labelled_by(label.id)
                    .on_hover_text("0 leaves this direction unbounded");
            }
        });
    });
    ui.end_row();
    *grid = surface.grid(sides);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    Plane,
    Torus,
    Board,
}

impl Surface {
    fn of(grid: Grid) -> Self {
        match (grid.is_plane(), grid.wraps()) {
            (true, _) => Self::Plane,
            (_, true) => Self::Torus,
            _ => Self::Board,
        }
    }

    /// Two cells of a form's row.
    pub fn choose(&mut self, ui: &mut Ui) {
        ui.label("Edges");
        ui.horizontal(|ui| {
            ui.selectable_value(self, Self::Plane, "Unbounded");
            ui.selectable_value(self, Self::Torus, "Wrap round");
            ui.selectable_value(self, Self::Board, "Dead");
        });
    }

    /// A side of 0 is unbounded.
    pub fn grid(self, sides: [u32; 2]) -> Grid {
        let [x, y] = sides.map(|side| match self {
            Self::Torus if side > 0 => Axis::Wrapped(side),
            Self::Board if side > 0 => Axis::Walled(side),
            _ => Axis::Unbounded,
        });
        Grid { x, y }
    }
}
