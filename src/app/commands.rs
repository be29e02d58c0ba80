//! Every action, with its name and keys. Menus, buttons, the palette and the page of keys are all
//! made from this table.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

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
const ALT: Modifiers = Modifiers::ALT;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

commands! {
    File {
        New "New" CTRL N;
        NewSoup "New random soup…" CTRL_SHIFT N;
        Open "Open…" CTRL O;
        OpenTyped "Open a typed path…" CTRL L;
        OpenRecent "Open recent…" CTRL E;
        OpenClipboard "Open the clipboard" CTRL_SHIFT O;
        AddFolder "Add a folder…";
        Save "Save" CTRL S;
        SaveAs "Save as…" CTRL_SHIFT S;
        ExportPicture "Export a picture…" CTRL_SHIFT E;
        ExportAnimation "Export an animation…" CTRL_SHIFT G;
        Quit "Quit" CTRL Q;
    }
    Edit {
        Undo "Undo" CTRL Z;
        Redo "Redo" CTRL_SHIFT Z | CTRL Y;
        Cut "Cut" CTRL X;
        Copy "Copy" CTRL C;
        Paste "Paste" CTRL V;
        PasteMode "Next paste mode" SHIFT M;
        Clear "Clear" BARE Delete;
        ClearOutside "Clear outside" SHIFT Delete;
        RandomFill "Random fill" CTRL Num5;
    }
    Selection {
        SelectAll "Select all" CTRL A;
        Deselect "Deselect" CTRL K;
        Shrink "Shrink to the cells" BARE S;
        FlipLeftRight "Flip left to right" BARE X;
        FlipTopBottom "Flip top to bottom" BARE Y;
        Clockwise "Rotate clockwise";
        Anticlockwise "Rotate anticlockwise";
        StepSelection "Step only this" CTRL Space;
        NudgeLeft "Nudge left" ALT ArrowLeft;
        NudgeRight "Nudge right" ALT ArrowRight;
        NudgeUp "Nudge up" ALT ArrowUp;
        NudgeDown "Nudge down" ALT ArrowDown;
    }
    Run {
        RunOrStop "Run or stop" BARE Enter;
        NextGeneration "Next generation" BARE Space;
        Step "Step a second's worth" BARE Tab;
        Back "Previous generation" BARE Backspace;
        GoTo "Go to generation" CTRL G;
        Settle "Run until settled" SHIFT F6;
        Reset "Reset" CTRL R;
        Faster "Faster" BARE Plus | BARE Equals;
        Slower "Slower" BARE Minus;
        ChooseRule "Rule and grid…" CTRL U;
        Cancel "Cancel" BARE Escape;
    }
    View {
        Fit "Fit the pattern" BARE F;
        FitSelection "Fit the selection" SHIFT F;
        KeepFitting "Keep fitting" BARE T;
        Follow "Follow the ship" SHIFT T;
        ZoomIn "Zoom in" BARE CloseBracket;
        ZoomOut "Zoom out" BARE OpenBracket;
        GridLines "Grid lines" BARE L;
        Trails "Trails";
        Calm "Calm mode";
        Minimap "Minimap";
        ScaleBar "Scale bar";
        Library "Library" BARE F7;
        Inspect "Inspect" CTRL I;
        Atlas "Atlas" SHIFT F7;
        Look "Look" BARE F9;
        FullScreen "Full screen" BARE F11;
    }
    Tools {
        Draw "Draw" BARE F2;
        Erase "Erase" BARE F3;
        Line "Straight line" SHIFT F2;
        Select "Select" BARE F4;
        Pan "Pan" BARE F5;
        Identify "Identify" BARE F6;
        Explain "Explain" BARE E;
        Benchmark "Benchmark" CTRL B;
    }
    Engine {
        AutoEngine "Automatic";
        GpuEngine "GPU";
        CpuEngine "CPU";
        HashLifeEngine "HashLife";
    }
    Help {
        Palette "Find a command…" CTRL P;
        FocusControls "Reach the controls" BARE F10;
        Keys "Keys" BARE F1;
    }
}

/// egui has no keys for these, and keyboards put them in different places.
const TYPED: [(&str, Command); 2] = [(">", Command::Clockwise), ("<", Command::Anticlockwise)];

impl Command {
    /// What can be done to a paste and a selection alike.
    pub const ON_CELLS: [Self; 6] = [
        Self::FlipLeftRight,
        Self::FlipTopBottom,
        Self::Anticlockwise,
        Self::Clockwise,
        Self::StepSelection,
        Self::Identify,
    ];

    /// With their menus.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        MENUS
            .iter()
            .flat_map(|(menu, commands)| commands.iter().map(move |&command| (*menu, command)))
    }

    /// Empty if it has no key.
    pub fn key_text(self, ctx: &egui::Context) -> String {
        let typed = TYPED.iter().find(|(_, command)| *command == self).map_or("", |(text, _)| text);
        self.keys().first().map_or(typed.to_owned(), |shortcut| {
            let (key, text) = (shortcut.logical_key, ctx.format_shortcut(shortcut));
            if is_symbol(key) { key.symbol_or_name().to_owned() } else { text }
        })
    }
}

/// On many keyboards these need Shift or AltGr.
fn is_symbol(key: Key) -> bool {
    [Key::Plus, Key::Equals, Key::Minus, Key::OpenBracket, Key::CloseBracket].contains(&key)
}

/// What has the keyboard.
#[derive(Clone, Copy, PartialEq)]
pub enum Keyboard {
    Field,
    /// It keeps the keys that work a control or leave it.
    Control,
    /// It keeps all but the File menu's.
    Text,
}

/// Takes the key presses that are commands out of `events`, before egui gives them other meanings.
pub fn take_pressed(input: &mut egui::InputState, keyboard: Keyboard) -> Vec<Command> {
    // On Windows, Shift+Delete arrives as a cut.
    let cut = if input.modifiers.shift_only() { Command::ClearOutside } else { Command::Cut };
    let mut pressed = Vec::new();
    input.events.retain(|event| {
        let is_pressed = |command: Command| match event {
            Event::Key { key, modifiers, pressed: true, .. } => {
                (command.keys().iter()).any(|keys| {
                    keys.logical_key == *key
                        && (is_symbol(*key) || modifiers.matches_exact(keys.modifiers))
                })
            }
            Event::Text(text) => TYPED.contains(&(text, command)),
            Event::Copy => command == Command::Copy,
            Event::Cut => command == cut,
            _ => false,
        };
        let is_ours = |menu, command| match keyboard {
            Keyboard::Field => true,
            Keyboard::Control => ![
                Command::RunOrStop,
                Command::NextGeneration,
                Command::Step,
                Command::FocusControls,
            ]
            .contains(&command),
            Keyboard::Text => menu == "File",
        };
        let command =
            Command::all().find(|&(menu, command)| is_ours(menu, command) && is_pressed(command));
        pressed.extend(command.map(|(_, command)| command));
        command.is_none()
    });
    pressed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let keys: Vec<_> = Command::all().flat_map(|(_, command)| command.keys()).collect();
        for (index, key) in keys.iter().enumerate() {
            assert!(!keys[..index].contains(key), "{key:?}");
        }
    }
}
