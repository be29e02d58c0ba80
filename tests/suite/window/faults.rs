//! The real window when things go wrong, or the user does anything at all.

use std::time::{Duration, Instant};

use super::{Desktop, Process};
use crate::support::*;

const NEXT_PHASE: &str = "x = 3, y = 3, rule = B3/S23\nobo$b2o$bo!\n";

impl Desktop {
    fn steps_and_copies_a_glider(&self) {
        self.xdotool("key space");
        eventually(|| {
            self.xdotool("key ctrl+a key ctrl+c sleep 0.2") && self.clipboard() == NEXT_PHASE
        });
    }

    fn quits_cleanly(&self, mut app: Process) {
        eventually(|| {
            self.xdotool("key Escape sleep 0.1 key ctrl+q sleep 0.2")
                && app.0.try_wait().unwrap().is_some()
        });
        assert!(app.0.wait().unwrap().success());
    }
}

#[test]
#[cfg(debug_assertions)]
fn the_window_outlives_its_device() {
    let Some(desktop) = Desktop::start() else { return };
    let app = desktop.launch(&["glider", "--engine", "gpu"]);
    desktop.wait_for_title("^Glider");
    desktop.xdotool("key F12 sleep 0.5 key F12");
    desktop.steps_and_copies_a_glider();
    desktop.quits_cleanly(app);
}

#[test]
fn without_vulkan_the_window_and_the_gpu_engine_run_on_gl() {
    let Some(desktop) = Desktop::start() else { return };
    let no_vulkan = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, "none.json"));
    let app =
        Process(desktop.command(&["glider", "--engine", "gpu"]).envs(no_vulkan).spawn().unwrap());
    desktop.wait_for_title("^Glider");
    desktop.steps_and_copies_a_glider();
    desktop.quits_cleanly(app);

    let output = herschel()
        .args(["run", "r-pentomino", "-g", "1103", "-e", "gpu", "--json"])
        .envs(no_vulkan)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(r#""population":116"#));
}

#[test]
fn a_long_jump_goes_on_through_resizing_and_hiding_and_ends_with_the_window() {
    let Some(desktop) = Desktop::start() else { return };
    let app = desktop.launch(&["soup:900x900", "--rule", "B2/S:T900,900", "--engine", "gpu"]);
    desktop.wait_for_title("^soup");
    desktop.xdotool("key ctrl+g sleep 0.5 type 1e12");
    desktop.xdotool("key Return");
    for change in
        ["windowsize 800 600", "windowsize 1 1", "windowunmap", "windowmap", "windowsize 1200 700"]
    {
        assert!(desktop.xdotool(&format!("search --name Herschel {change} sleep 0.3")));
    }
    desktop.wait_for_title("^soup");
    let mut app = app;
    eventually(|| desktop.xdotool("key ctrl+q sleep 0.2") && app.0.try_wait().unwrap().is_some());
    assert!(app.0.wait().unwrap().success());
    let kept = desktop.kept();
    let work: serde_json::Value = serde_json::from_str(kept[0].lines().nth(1).unwrap()).unwrap();
    assert_eq!(work["origin"]["rule"], "B2/S:T900,900");
    assert_ne!(work["generation"].as_str().unwrap(), "0");
}

/// `HERSCHEL_MONKEY_SECONDS` makes it longer, and `HERSCHEL_MONKEY_SEED` different.
#[test]
#[cfg(target_os = "linux")]
fn random_input_causes_no_panic_hang_or_growth() {
    const KEYS: &str = "Return Return space Tab BackSpace Escape Escape Escape plus minus minus f shift+f t shift+t e l s x y \
        less greater bracketleft bracketright Left Up alt+Left alt+Down Delete shift+Delete ctrl+z ctrl+z ctrl+shift+z ctrl+a \
        ctrl+c ctrl+x ctrl+v ctrl+v ctrl+k ctrl+5 ctrl+space ctrl+r ctrl+g ctrl+n ctrl+shift+n ctrl+u ctrl+i ctrl+e ctrl+p ctrl+s \
        ctrl+shift+e ctrl+shift+g ctrl+shift+o shift+m F1 F2 F3 F4 F4 F5 F6 shift+F6 F7 shift+F7 F9 F10 1 5 0";
    let Some(desktop) = Desktop::start() else { return };
    let setting =
        |name, usual: u64| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (time, mut state) = (
        Duration::from_secs(setting("HERSCHEL_MONKEY_SECONDS", 12)),
        setting("HERSCHEL_MONKEY_SEED", 1),
    );
    let mut below = |limit: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let log = desktop.folder.path().join("log");
    let launch = || {
        let log = std::fs::File::options().create(true).append(true).open(&log).unwrap();
        let app = Process(desktop.command(&["--memory", "64"]).stderr(log).spawn().unwrap());
        desktop.wait_for_title("Herschel");
        app
    };
    let (keys, mut app, started): (Vec<_>, _, _) =
        (KEYS.split_whitespace().collect(), launch(), Instant::now());
    let mut megabytes = Vec::new();
    while started.elapsed() < time {
        let mut actions = Vec::new();
        for _ in 0..25 {
            let (key, kind) = (keys[below(keys.len())], below(10));
            let [here, there] = [0; 2].map(|_| format!("mousemove {} {}", below(1280), below(800)));
            actions.push(match kind {
                0..5 => format!("key {key}"),
                5..7 => format!("{here} click --delay 5 1"),
                7 => format!("{here} click --delay 5 {}", 4 + below(2)),
                _ => format!(
                    "{here} mousedown {0} {there} sleep 0.02 mouseup {0}",
                    [1, 1, 3][below(3)]
                ),
            });
        }
        desktop.xdotool(&actions.join(" sleep 0.01 "));
        match app.0.try_wait().unwrap() {
            // It came upon Quit.
            Some(status) if status.success() => app = launch(),
            Some(status) => panic!("{status}: {}", std::fs::read_to_string(&log).unwrap()),
            None => {
                let pages = std::fs::read_to_string(format!("/proc/{}/statm", app.0.id())).unwrap();
                megabytes.extend(
                    pages.split(' ').nth(1).map(|pages| pages.parse::<u64>().unwrap() / 256),
                );
            }
        }
    }
    desktop.quits_cleanly(app);
    let messages = std::fs::read_to_string(log).unwrap();
    assert!(!messages.contains("panicked"), "{messages}");
    let quarters: Vec<_> = megabytes
        .chunks(megabytes.len().div_ceil(4))
        .map(|part| *part.iter().min().unwrap())
        .collect();
    eprintln!(
        "{} actions; the least memory in each quarter, in MB: {quarters:?}",
        25 * megabytes.len()
    );
    assert!(quarters[quarters.len() - 1] < quarters[quarters.len() / 3] + 200, "{quarters:?}");
}
