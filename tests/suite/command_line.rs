//! The real binary, without a display.

use std::{
    io::Write,
    process::{Command, Output, Stdio},
};

use herschel::{
    editor::{kernels, stored::Folders},
    engine::{Machine, gpu::Kernel},
};
use serde_json::{Value, json};

use crate::support::*;

fn finish(command: &mut Command, input: &str) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that fails early never reads it.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

fn call(arguments: &str, input: &str) -> Output {
    finish(herschel().args(arguments.split(' ')), input)
}

fn answer(arguments: &str, input: &str) -> Value {
    let output = call(&format!("{arguments} --json"), input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
fn assert_fails(output: &Output, status: i32, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(status) && message.contains(cause),
        "{:?}: {message}",
        output.status
    );
    assert!(output.stdout.is_empty());
}

/// With no graphics driver to be found.
fn without_drivers() -> Command {
    let mut command = herschel();
    command.env("WGPU_BACKEND", "noop");
    command
}

#[test]
fn run_reports_the_r_pentomino_s_end() {
    let Some(_) = gpu() else { return };
    let mut report = answer("run - --generations 1,103 --engine gpu", R_PENTOMINO);
    assert!(report["seconds"].take().as_f64().unwrap() > 0.0);
    let bounds = json!({"x": -240, "y": -258, "width": 501, "height": 525});
    assert_eq!(
        report,
        json!({"rule": "B3/S23", "generation": 1103, "population": 116, "bounds": bounds, "engine": "gpu", "seconds": null})
    );
}

#[test]
fn long_integers_keep_every_digit() {
    let report = answer("run - --generations 10^30", "#CXRLE Gen=7\nx = 1, y = 1\no!");
    assert_eq!(report["generation"].to_string(), format!("1{}7", "0".repeat(29)));
    assert_eq!((&report["population"], &report["bounds"]), (&json!(0), &Value::Null));
}

#[test]
fn output_keeps_position_generation_and_notes() {
    let output =
        call("run - -g 4 -o -", "#N Glider\n#CXRLE Pos=5,5 Gen=1\nx = 3, y = 3\nbo$2bo$3o!");
    let expected = "#CXRLE Pos=6,6 Gen=5\n#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
}

#[test]
fn a_rule_option_centres_the_pattern_on_its_grid() {
    let report =
        answer("run - --rule B3/S23:T512,512", "x = 3, y = 3, rule = WireWorld\nbo$2bo$3o!");
    assert_eq!(report["bounds"], json!({"x": -1, "y": -1, "width": 3, "height": 3}));
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    assert_fails(&call("run no-such.rle", ""), 1, "no-such.rle");
    assert_fails(&call("run -", "x = 1, y = 1\n?"), 1, "line 2, column 1");
    assert_fails(&call("run - --rule WireWorld", GLIDER), 1, "WireWorld");
    assert_fails(&call("run soup:9", ""), 1, "soup:WxH");
    assert_fails(&call("run - --output no/such/folder.rle -g 10^30", GLIDER), 1, "cannot save");
    assert_fails(&call("run - --output glider.png", GLIDER), 1, ".png");
    assert_fails(&call("run - --generations many", GLIDER), 2, "many");
    assert_fails(&call("run - --engine steam", GLIDER), 2, "steam");
    for misplaced in ["rnu gun.rle", "one.rle two.rle", "--engine cpu run gun.rle"] {
        assert_fails(&call(misplaced, ""), 2, "a command such as `run` comes first");
    }
}

#[test]
fn a_pattern_too_large_for_the_gpu_is_refused() {
    let Some(_) = gpu() else { return };
    assert_fails(&call("run soup:1000000x1000000 -e gpu", ""), 1, "does not fit");
    assert_fails(&call("run - -e gpu", "999999999999999o!"), 1, "does not fit");
}

#[test]
fn without_an_adapter_it_says_what_to_install() {
    assert_fails(&finish(without_drivers().args(["run", "-", "-e", "gpu"]), GLIDER), 1, "Install");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_shows_the_headless_commands() {
    let output = finish(herschel().env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"), "");
    assert_fails(&output, 1, "herschel run");
}

#[test]
fn bench_reports_a_rate_that_agrees_with_its_time() {
    let Some(gpu) = gpu() else { return };
    let report = answer("bench soup:225x223:2 --rule B3/S23:T225,223 -g 500 -e gpu", "");
    let result = &report["results"][0];
    let number = |key: &str| result[key].as_f64().unwrap();
    // The population is bgolly's.
    assert_eq!((number("population"), number("generations")), (2912.0, 500.0));
    assert_eq!(
        (&result["adapter"], &result["software"]),
        (&json!(gpu.name()), &json!(gpu.is_software()))
    );
    assert!((number("generations_per_second") * number("seconds") - 500.0).abs() < 1e-6);
    assert!(
        (number("cell_updates_per_second") / number("generations_per_second") - 225.0 * 223.0)
            .abs()
            < 1e-3
    );
}

#[test]
fn a_benchmark_with_the_wrong_population_fails() {
    use herschel::{analysis::benchmark::*, engine::*, pattern::Document};
    let Some(gpu) = gpu() else { return };
    let glider = Document::new(pattern_of(&parse(GLIDER)), Default::default());
    let workload = Workload {
        known_population: Some(6_u32.into()),
        ..Workload::new("glider", glider, 8_u32.into())
    };
    let result = measure(&Machine::default().with_gpu(gpu), Kind::Gpu, &workload, &false.into());
    assert!(matches!(result, Err(BenchmarkError::Wrong { .. })));
}

#[test]
fn it_runs_with_no_graphics_driver_at_all() {
    for engine in ["auto", "cpu", "hashlife"] {
        let output =
            finish(without_drivers().args(["run", "-", "-g", "1103", "-e", engine]), R_PENTOMINO);
        assert!(String::from_utf8_lossy(&output.stdout).contains("population  116"), "{engine}");
    }
}

#[test]
fn a_named_engine_refuses_what_it_cannot_hold() {
    assert_fails(&call("run - -e hashlife -r B3/S23:T9,9", GLIDER), 1, "bounded grids");
    assert_fails(&call("run - -e cpu", "999999999999999o!"), 1, "does not fit");
    for engine in ["auto", "cpu", "hashlife"] {
        assert_fails(
            &call(&format!("run soup:9000x9000 -g 1 --memory 8 -e {engine}"), ""),
            1,
            "does not fit",
        );
    }
}

#[test]
fn a_gun_reaches_the_furthest_generation_and_survives_a_macrocell_file() {
    // Like generation 1000, this is 10 past a period: 48 cells, and a glider for each period.
    let expected = (num_bigint::BigUint::from(10_u32).pow(1000) - 10_u32) / 6_u32 + 48_u32;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("far.mc.gz").display().to_string();
    for command in [format!("run gosper-glider-gun -g 10^1000 -o {file}"), format!("run {file}")] {
        assert_eq!(answer(&command, "")["population"].to_string(), expected.to_string());
    }
}

#[test]
fn an_apgcode_is_an_input() {
    assert_eq!(answer("run xq4_153 -g 400", "")["population"], 5);
}

#[test]
fn a_zip_s_patterns_are_listed_and_taken_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.zip");
    std::fs::write(&path, zip_of(&[("a/glider.rle", GLIDER.as_bytes()), ("block.rle", b"2o$2o!")]))
        .unwrap();
    assert_fails(
        &call(&format!("run {}", path.display()), ""),
        1,
        "--member NAME:\n  a/glider.rle\n  block.rle",
    );
    assert_eq!(answer(&format!("run {} --member glider.rle", path.display()), "")["population"], 5);
}

#[test]
fn a_file_with_extra_states_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("history.rle").display().to_string();
    for text in ["x = 2, y = 1, rule = LifeHistory\nAB!", "x = 2, y = 1, rule = LifeSuper\nAF!"] {
        std::fs::write(&path, text).unwrap();
        assert_fails(&call(&format!("run - -o {path}"), GLIDER), 1, "choose another name");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
    std::fs::write(&path, "x = 2, y = 1, rule = LifeHistory\n2A!").unwrap();
    assert_eq!(answer(&format!("run {path} -o {path}"), "")["population"], 2);
}

#[test]
fn identify_gives_the_fields_that_apply() {
    let gun = answer("identify gosper-glider-gun", "");
    assert_eq!(
        (&gun["kind"], &gun["period"], &gun["stream_period"], &gun["dx"]),
        (&json!("gun"), &json!(30), &json!(30), &json!(0))
    );
    let ending = answer("identify -", "ob2o$3o$bo!");
    assert_eq!(
        (&ending["lifespan"], &ending["final_population"], ending.get("period")),
        (&json!(148), &json!(28), None)
    );
    assert_eq!(ending["census"], json!({ "Block": 3, "Glider": 2, "Ship": 1 }));
    assert_eq!(answer("identify lidka --seconds 0", "")["kind"], "unknown");
    assert_fails(&call("identify pulsar --period 4", ""), 1, "does not recur after 4 generations");
    assert_fails(&call("identify pulsar --period 0", ""), 2, "must be from 1");
}

#[test]
fn tune_checks_every_kernel_and_remembers_the_fastest() {
    let (Some(gpu), home) = (gpu(), tempfile::tempdir().unwrap()) else { return };
    let output = finish(herschel().args(["tune", "--json"]).env("XDG_CACHE_HOME", home.path()), "");
    assert!(output.status.success(), "{output:?}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let usable = Kernel::all().filter(|kernel| kernel.runs_on(&gpu));
    assert_eq!(report["kernels"].as_array().unwrap().len(), usable.count());

    if cfg!(target_os = "linux") {
        let cache = home.path().join("herschel");
        let folders = Folders { settings: cache.clone(), work: cache.clone(), cache };
        let machine = kernels::remembering(Machine::default().with_gpu(gpu), Some(folders));
        assert_eq!(machine.measured_kernel().unwrap().to_string(), report["fastest"]);
    }
}

/// A driver's would race with the threads that have used it, and now and then crash.
#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn no_exit_handler_of_a_library_runs() {
    for (pattern, status) in [("glider", 0), ("no-such-pattern", 1)] {
        let output = finish(herschel().args(["run", pattern]).env("LD_DEBUG", "files"), "");
        let trace = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status));
        assert!(trace.contains("calling init") && !trace.contains("calling fini"), "{trace}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_desktop_entry_names_this_program_and_the_file_types_that_it_declares() {
    let home = tempfile::tempdir().unwrap();
    assert!(
        finish(herschel().arg("desktop").env("XDG_DATA_HOME", home.path()), "").status.success()
    );
    let read = |name| std::fs::read_to_string(home.path().join(name)).unwrap();
    let (entry, types) =
        (read("applications/herschel.desktop"), read("mime/packages/herschel.xml"));
    assert!(entry.contains(&format!("Exec=\"{}\" %f", env!("CARGO_BIN_EXE_herschel"))));
    let named = entry.lines().find_map(|line| line.strip_prefix("MimeType=")).unwrap();
    assert!(named.split_terminator(';').all(|name| types.contains(&format!("type=\"{name}\""))));
}
