//! What each command does, and when it can.

use std::hash::{BuildHasher, RandomState};

use super::{
    App, Side,
    commands::Command,
    dialogs::{Dialog, RuleForm},
    field::{EXPLAIN_SIZE, Tool},
    files::{Departure, Errand},
};
use crate::{
    editor::{Edit, PasteMode, Speed},
    engine::{Choice, Kind},
    library::Input,
    pattern::Turn,
};

impl Command {
    fn engine(self) -> Option<Choice> {
        Some(match self {
            Self::AutoEngine => Choice::Auto,
            Self::GpuEngine => Choice::Pinned(Kind::Gpu),
            Self::CpuEngine => Choice::Pinned(Kind::Cpu),
            Self::HashLifeEngine => Choice::Pinned(Kind::HashLife),
            _ => return None,
        })
    }

    fn side(self) -> Option<Side> {
        Some(match self {
            Self::Library => Side::Library,
            Self::Inspect => Side::Inspect,
            Self::Atlas => Side::Atlas,
            Self::Look => Side::Look,
            Self::Benchmark => Side::Benchmark,
            _ => return None,
        })
    }

    fn tool(self) -> Option<Tool> {
        Some(match self {
            Self::Draw => Tool::Draw,
            Self::Erase => Tool::Erase,
            Self::Line => Tool::Line,
            Self::Select => Tool::Select,
            Self::Pan => Tool::Pan,
            _ => return None,
        })
    }
}

impl App {
    /// Whether what a command switches on is on.
    pub(super) fn is_on(&self, command: Command) -> bool {
        match command {
            Command::KeepFitting => self.view.keep_fitting,
            Command::GridLines => self.settings.grid_lines,
            Command::Trails => self.settings.trails,
            Command::Calm => self.settings.calm,
            Command::Minimap => self.settings.minimap,
            Command::ScaleBar => self.settings.scale_bar,
            Command::Follow => self.view.following().is_some(),
            Command::Explain => self.field.insight.explains,
            _ if command.side().is_some() => self.side == command.side(),
            _ => {
                command.tool() == Some(self.field.tool)
                    || command.engine() == Some(self.editor.status().choice)
            }
        }
    }

    /// For greying it out. A key press can run ahead of this, and is then harmless.
    pub(super) fn is_available(&self, command: Command) -> bool {
        use Command::*;
        let selected = self.editor.selection().is_some();
        match command {
            Undo => self.editor.status().can_undo,
            Redo => self.editor.status().can_redo,
            Cut | Copy | Clear | ClearOutside | RandomFill | Deselect | Shrink | FitSelection => {
                selected
            }
            FlipLeftRight | FlipTopBottom | Clockwise | Anticlockwise | StepSelection
            | NudgeLeft | NudgeRight | NudgeUp | NudgeDown => selected || self.is_pasting(),
            _ => true,
        }
    }

    pub(super) fn execute(&mut self, command: Command, ctx: &egui::Context) {
        let notch = self.settings.speed.notch();
        match command {
            Command::New => self.depart(Departure::open(Input::Empty)),
            Command::NewSoup => self.dialog = Some(Dialog::Soup),
            Command::Open => self.choose_path(ctx, Errand::Open),
            Command::OpenTyped => self.dialog = Some(Dialog::OpenPath(String::new())),
            Command::OpenRecent => {
                self.dialog = Some(Dialog::Recent(self.earlier_work(), Default::default()))
            }
            Command::OpenClipboard => self.ask_for_clipboard(ctx, true),
            Command::Save => self.save(ctx),
            Command::AddFolder => self.choose_path(ctx, Errand::AddFolder),
            Command::SaveAs => self.choose_path(ctx, Errand::Save),
            Command::ExportPicture => self.choose_path(ctx, Errand::Picture),
            Command::ExportAnimation => self.choose_path(ctx, Errand::Animation),
            Command::Quit => self.editor.keep(),

            Command::Undo if self.is_pasting() => self.field.ghost = None,
            Command::Undo => self.editor.undo(),
            Command::Redo => self.editor.redo(),
            Command::Cut => {
                self.editor.copy_selection(true);
                self.editor.edit_selection(Edit::Clear);
            }
            Command::Copy => self.editor.copy_selection(true),
            Command::Paste => self.ask_for_clipboard(ctx, false),
            Command::PasteMode => {
                self.settings.paste_mode = match self.settings.paste_mode {
                    PasteMode::Or => PasteMode::Xor,
                    PasteMode::Xor => PasteMode::Replace,
                    PasteMode::Replace => PasteMode::Or,
                }
            }
            Command::Clear => self.editor.edit_selection(Edit::Clear),
            Command::ClearOutside => self.editor.edit_selection(Edit::ClearOutside),
            Command::RandomFill => self.editor.edit_selection(|rect| {
                Edit::Fill(rect, self.settings.density, RandomState::new().hash_one(()))
            }),

            Command::SelectAll => self.editor.select(self.editor.status().extent.bounds.clone()),
            Command::Deselect => self.editor.select(None),
            Command::Shrink => self.editor.shrink_selection(),
            Command::FlipLeftRight => self.turn(Turn::FlipLeftRight),
            Command::FlipTopBottom => self.turn(Turn::FlipTopBottom),
            Command::Clockwise => self.turn(Turn::Clockwise),
            Command::Anticlockwise => self.turn(Turn::Anticlockwise),
            Command::StepSelection => self.step_part(),
            Command::NudgeLeft => self.nudge(-1, 0),
            Command::NudgeRight => self.nudge(1, 0),
            Command::NudgeUp => self.nudge(0, -1),
            Command::NudgeDown => self.nudge(0, 1),

            Command::RunOrStop if self.is_moving() => self.editor.stop(),
            Command::RunOrStop => self.editor.run(),
            Command::NextGeneration => self.editor.forward(1),
            Command::Step => self.editor.forward(self.settings.speed.step()),
            Command::Back => self.editor.back(),
            Command::GoTo => self.generation_field.focus(),
            Command::Settle => self.run_until_settled(),
            Command::Reset => self.editor.reset(),
            Command::Faster => self.settings.speed = Speed::at_notch(notch + 1),
            Command::Slower => self.settings.speed = Speed::at_notch(notch.saturating_sub(1)),
            Command::ChooseRule => {
                self.dialog = Some(Dialog::Rule(RuleForm::new(self.editor.rule())))
            }
            Command::Cancel if self.is_pasting() => self.field.ghost = None,
            Command::Cancel => {
                self.editor.stop();
                self.benchmark.cancel();
                self.study.cancel();
                self.pictures.cancel();
                self.notice = None;
            }

            Command::Fit => self.view.fit(self.editor.status().extent.bounds.as_ref()),
            Command::FitSelection => self
                .view
                .fit(self.editor.selection().or(self.editor.status().extent.bounds.as_ref())),
            Command::KeepFitting => {
                self.view.follow(None);
                self.view.keep_fitting ^= true;
            }
            Command::ZoomIn => self.view.zoom_by(1.0, self.field.pointer),
            Command::ZoomOut => self.view.zoom_by(-1.0, self.field.pointer),
            Command::GridLines => self.settings.grid_lines ^= true,
            Command::Trails => self.settings.trails ^= true,
            Command::Calm => self.settings.calm ^= true,
            Command::Minimap => self.settings.minimap ^= true,
            Command::ScaleBar => self.settings.scale_bar ^= true,
            Command::Follow => self.toggle_following(ctx),
            Command::Library
            | Command::Inspect
            | Command::Atlas
            | Command::Look
            | Command::Benchmark => {
                self.side = command.side().filter(|&side| self.side != Some(side))
            }
            Command::FullScreen => {
                let full = ctx.input(|input| input.viewport().fullscreen.unwrap_or(false));
                ctx.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!full));
            }

            Command::Draw | Command::Erase | Command::Line | Command::Select | Command::Pan => {
                self.field.tool = command.tool().unwrap_or_default()
            }
            Command::Identify => self.identify(ctx),
            Command::Explain => {
                self.field.insight.explains ^= true;
                // A small pattern is fitted too small for its numbers to be read in comfort.
                let short = (2.0 * EXPLAIN_SIZE / self.points_per_cell()).log2().ceil();
                if self.field.insight.explains && (1.0..=2.0).contains(&short) {
                    self.view.zoom_by(short.into(), None);
                }
            }
            Command::AutoEngine
            | Command::GpuEngine
            | Command::CpuEngine
            | Command::HashLifeEngine => {
                self.editor.choose(command.engine().unwrap_or_default());
            }
            Command::Palette => self.dialog = Some(Dialog::Palette(Default::default())),
            Command::FocusControls => self.wants_focus_on_menus = true,
            Command::Keys => self.dialog = Some(Dialog::Keys),
        }
        self.editor.set_speed(self.settings.speed);
        ctx.request_repaint();
    }
}
