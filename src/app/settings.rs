//! Preferences that last from one launch to the next.

use std::{
    path::{Path, PathBuf},
    thread::JoinHandle,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use crate::{
    editor::{
        PasteMode, Speed,
        stored::{self, Folders, StoredError},
    },
    render::Theme,
};

pub const MAX_BRUSH: u32 = 200;
pub const SMALLEST_WINDOW: [f32; 2] = [720.0, 480.0];
const MAX_RECENT: usize = 10;
/// A drag changes a setting many times, and only the last is worth writing.
const SETTLING_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// In points.
    pub window_size: [f32; 2],
    pub theme: Theme,
    pub calm: bool,
    pub minimap: bool,
    pub scale_bar: bool,
    pub grid_lines: bool,
    pub trails: bool,
    pub speed: Speed,
    pub brush_size: u32,
    /// Of a random fill, in per cent.
    pub density: u8,
    pub paste_mode: PasteMode,
    /// Newest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            window_size: [1280.0, 800.0],
            theme: Theme::default(),
            calm: false,
            minimap: true,
            scale_bar: true,
            grid_lines: true,
            trails: true,
            speed: Speed::default(),
            brush_size: 1,
            density: 50,
            paste_mode: PasteMode::Or,
            recent: Vec::new(),
        }
    }
}

impl Settings {
    pub fn note_recent(&mut self, path: &Path) {
        if path.to_str().is_some() {
            self.recent.retain(|other| other != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MAX_RECENT);
        }
    }

    /// The file can be edited by hand.
    fn within_limits(self) -> Self {
        Self {
            window_size: [0, 1]
                .map(|axis| self.window_size[axis].clamp(SMALLEST_WINDOW[axis], 8000.0)),
            // Left at Max, the next pattern would be out of sight before it was seen.
            speed: Speed::at_notch(self.speed.notch().min(Speed::PerSecond(1000).notch())),
            brush_size: self.brush_size.clamp(1, MAX_BRUSH),
            ..self
        }
    }
}

#[derive(Default)]
pub struct SettingsFile {
    /// `None` if nothing is to be written.
    path: Option<PathBuf>,
    pub stored: Settings,
    pub problem: Option<StoredError>,
    changed_at: Option<Instant>,
    writer: Option<JoinHandle<()>>,
}

impl SettingsFile {
    pub fn open(folders: Option<&Folders>) -> Self {
        let Some(path) = folders.map(|folders| folders.settings.join("settings.json")) else {
            return Self::default();
        };
        match path.exists().then(|| stored::read::<Settings>(&path)).transpose() {
            Ok(settings) => Self {
                path: Some(path),
                stored: settings.unwrap_or_default().within_limits(),
                ..Self::default()
            },
            Err(problem @ StoredError::SetAside(..)) => {
                Self { path: Some(path), problem: Some(problem), ..Self::default() }
            }
            Err(problem) => Self { problem: Some(problem), ..Self::default() },
        }
    }

    /// Writes changes in the background once they have settled. Tells when to call again.
    pub fn keep(&mut self, settings: &Settings) -> Option<Duration> {
        if self.path.is_none() || *settings == self.stored {
            return None;
        }
        let wait =
            SETTLING_TIME.checked_sub(self.changed_at.get_or_insert_with(Instant::now).elapsed());
        if wait.is_none() {
            self.write(settings);
        }
        wait
    }

    pub fn flush(&mut self, settings: &Settings) {
        if *settings != self.stored {
            self.write(settings);
        }
        _ = self.writer.take().map(JoinHandle::join);
    }

    fn write(&mut self, settings: &Settings) {
        (self.stored, self.changed_at) = (settings.clone(), None);
        let (Some(path), mut settings, earlier) =
            (self.path.clone(), settings.clone(), self.writer.take())
        else {
            return;
        };
        self.writer = Some(std::thread::spawn(move || {
            _ = earlier.map(JoinHandle::join);
            // Another window may have opened files meanwhile.
            let mut theirs = stored::read::<Settings>(&path).unwrap_or_default();
            settings.recent.iter().rev().for_each(|path| theirs.note_recent(path));
            settings.recent = theirs.recent;
            if let Err(error) = stored::write(&path, &(), &settings) {
                log::warn!("cannot write {}: {error}", path.display());
            }
        }));
    }
}
