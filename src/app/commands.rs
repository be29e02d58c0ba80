//! Every action, with its name and keys. Menus, buttons and the page of keys are made from this.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use super::{App, Side, dialogs::Dialog, field::Tool, files::Departure, rule_form::RuleForm};
use crate::{
    editor::Speed,
    engine::{Choice, Kind},
    library::Input,
};

macro_rules! commands {
    ($($menu:ident { $($command:ident $name:literal $($modifiers:ident $key:ident)|*;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($command,)*)* }

        pub const MENUS: &[(&str, &[Command])] = &[$((stringify!($menu), &[$(Command::$command),*])),*];

        impl Command {
            pub fn name(self) -> &'static str {
                match self { $($(Self::$command => $name,)*)* }
            }

            /// The first is the one shown.
            pub fn keys(self) -> &'static [KeyboardShortcut] {
                match self {
                    $($(Self::$command => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },)*)*
                }
            }
        }
    };
}

const BARE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

commands! {
    File {
        New "New" CTRL N;
        NewSoup "New random soup…" CTRL_SHIFT N;
        Open "Open…" CTRL O;
        OpenTyped "Open a typed path…" CTRL L;
        OpenClipboard "Open the clipboard" CTRL_SHIFT O;
        Save "Save" CTRL S;
        SaveAs "Save as…" CTRL_SHIFT S;
        Quit "Quit" CTRL Q;
    }
    Run {
        RunOrStop "Run or stop" BARE Enter;
        NextGeneration "Next generation" BARE Space;
        Step "Step a second's worth" BARE Tab;
        Back "Previous generation" BARE Backspace;
        GoTo "Go to generation" CTRL G;
        Reset "Reset" CTRL R;
        ChooseRule "Rule and grid…" CTRL U;
        Faster "Faster" BARE Plus | BARE Equals;
        Slower "Slower" BARE Minus;
        Cancel "Cancel" BARE Escape;
    }
    View {
        Fit "Fit the pattern" BARE F;
        KeepFitting "Keep fitting" BARE T;
        ZoomIn "Zoom in" BARE CloseBracket;
        ZoomOut "Zoom out" BARE OpenBracket;
        GridLines "Grid lines" BARE L;
        Trails "Trails";
        Inspect "Inspect" CTRL I;
        FullScreen "Full screen" BARE F11;
    }
    Tools {
        Draw "Draw" BARE F2;
        Erase "Erase" BARE F3;
        Pan "Pan" BARE F5;
        Benchmark "Benchmark" CTRL B;
    }
    Engine {
        AutoEngine "Automatic";
        GpuEngine "GPU";
        CpuEngine "CPU";
        HashLifeEngine "HashLife";
    }
    Help {
        Keys "Keys" BARE F1;
    }
}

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

    pub fn key_text(self, ctx: &egui::Context) -> String {
        let Some(shortcut) = self.keys().first() else { return String::new() };
        let key = shortcut.logical_key;
        ctx.format_shortcut(shortcut).replace(key.name(), key.symbol_or_name())
    }
}

/// Takes the key presses that are commands out of `events`, before egui gives them other meanings.
pub fn take_pressed(events: &mut Vec<Event>, typing: bool) -> Vec<Command> {
    let mut pressed = Vec::new();
    events.retain(|event| {
        let Event::Key { key, modifiers, pressed: true, .. } = event else { return true };
        // On many keyboards a symbol needs Shift or AltGr.
        let symbol = [Key::Plus, Key::Equals, Key::OpenBracket, Key::CloseBracket].contains(key);
        let matches = |shortcut: &KeyboardShortcut| {
            shortcut.logical_key == *key && (symbol || modifiers.matches_exact(shortcut.modifiers))
        };
        let mut commands = MENUS.iter().flat_map(|(_, commands)| commands.iter().copied());
        let command = commands.find(|command| command.keys().iter().any(matches));
        let command = command.filter(|_| !typing || modifiers.command);
        pressed.extend(command);
        command.is_none()
    });
    pressed
}

impl App {
    /// For a command that switches something on and off, whether that is on.
    pub(super) fn is_on(&self, command: Command) -> Option<bool> {
        Some(match command {
            Command::KeepFitting => self.view.keep_fitting,
            Command::GridLines => self.look.grid_lines,
            Command::Trails => self.look.trails,
            Command::Inspect => self.side == Some(Side::Inspect),
            Command::Benchmark => self.side == Some(Side::Benchmark),
            Command::Draw => self.field.tool == Tool::Draw,
            Command::Erase => self.field.tool == Tool::Erase,
            Command::Pan => self.field.tool == Tool::Pan,
            _ => command.engine()? == self.editor.status().choice,
        })
    }

    pub(super) fn execute(&mut self, command: Command, ctx: &egui::Context) {
        let notch = self.editor.speed().notch();
        match command {
            Command::New => self.depart(Departure::open(Input::Empty)),
            Command::NewSoup => self.dialog = Some(Dialog::Soup),
            Command::Open => self.choose_file_to_open(ctx),
            Command::OpenTyped => self.dialog = Some(Dialog::OpenPath(String::new())),
            Command::OpenClipboard => ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Command::Save => self.save(ctx),
            Command::SaveAs => self.choose_file_to_save(ctx),
            Command::Quit => self.depart(Departure::Quit),

            Command::RunOrStop if self.is_moving() => self.editor.stop(),
            Command::RunOrStop => self.editor.run(),
            Command::NextGeneration => self.editor.forward(1),
            Command::Step => self.editor.forward(self.editor.speed().step()),
            Command::Back => self.editor.back(),
            Command::GoTo => self.generation_field.focus(),
            Command::Reset => self.editor.reset(),
            Command::ChooseRule => {
                self.dialog = Some(Dialog::Rule(RuleForm::new(self.editor.rule())))
            }
            Command::Faster => self.editor.set_speed(Speed::at_notch(notch + 1)),
            Command::Slower => self.editor.set_speed(Speed::at_notch(notch.saturating_sub(1))),
            Command::Cancel => {
                self.editor.stop();
                self.benchmark.cancel();
                self.notice = None;
            }

            Command::Fit => self.view.fit(self.editor.status().extent.bounds.as_ref()),
            Command::KeepFitting => self.view.keep_fitting ^= true,
            Command::ZoomIn => self.view.zoom_by(1.0, self.field.pointer),
            Command::ZoomOut => self.view.zoom_by(-1.0, self.field.pointer),
            Command::GridLines => self.look.grid_lines ^= true,
            Command::Trails => self.look.trails ^= true,
            Command::Inspect => self.toggle_side(Side::Inspect),
            Command::FullScreen => {
                let full = ctx.input(|input| input.viewport().fullscreen.unwrap_or(false));
                ctx.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!full));
            }

            Command::Draw => self.field.tool = Tool::Draw,
            Command::Erase => self.field.tool = Tool::Erase,
            Command::Pan => self.field.tool = Tool::Pan,
            Command::Benchmark => self.toggle_side(Side::Benchmark),
            Command::AutoEngine
            | Command::GpuEngine
            | Command::CpuEngine
            | Command::HashLifeEngine => {
                self.editor.choose(command.engine().unwrap_or_default());
            }
            Command::Keys => self.dialog = Some(Dialog::Keys),
        }
        ctx.request_repaint();
    }

    fn toggle_side(&mut self, side: Side) {
        self.side = (self.side != Some(side)).then_some(side);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let keys: Vec<_> = MENUS.iter().flat_map(|menu| menu.1).flat_map(|c| c.keys()).collect();
        for (index, key) in keys.iter().enumerate() {
            assert!(!keys[..index].contains(key), "{key:?}");
        }
    }
}
