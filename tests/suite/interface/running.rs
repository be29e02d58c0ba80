//! Running, jumping, engines and rules.

use egui::Key;
use egui_kittest::kittest::Queryable;
use herschel::{
    editor::Speed,
    engine::{Choice, Kind},
    library::Input,
    render::Theme,
};

use super::{GPU, empty};
use crate::support::{driver::*, *};

#[test]
fn the_first_launch_shows_a_running_gun() {
    let Some(mut driver) = Driver::launch(None, Choice::Auto) else { return };
    driver.wait_for(|app| app.editor().status().generation > 3_u32.into());
    assert!(driver.shows("Gosper glider gun") && driver.shows("Drag to draw"));
    driver.click("Reset");
    assert_eq!(driver.shown(), (0, 36));
    driver.go_to("1,000");
    assert_eq!(driver.shown(), (1000, 213));
}

#[test]
fn going_back_and_forth_replays_what_was_painted_on_the_way() {
    let Some(mut driver) = empty() else { return };
    driver.draw(&[(0, 0), (2, 0)]);
    driver.go_to("5");
    driver.draw(&[(10, 0), (12, 0)]);
    driver.go_to("9");
    let at_nine = driver.cells();
    driver.go_to("4");
    assert_eq!(driver.shown(), (4, 3));
    driver.go_to("9");
    assert_eq!((driver.cells(), at_nine.len()), (at_nine, 6));
}

#[test]
fn a_window_at_rest_asks_for_no_frames() {
    let Some(mut driver) = Driver::launch(Some(Input::welcome()), GPU) else { return };
    driver.press(Key::Tab);
    driver.harness.run_steps(8);
    assert_eq!(driver.shown().0, 15);
    assert!(!driver.harness.ctx.has_requested_repaint());
}

#[test]
fn the_benchmark_panel_shows_checked_rates() {
    let Some(mut driver) = empty() else { return };
    driver.click("Benchmark");
    driver.click("Start");
    while driver.shows("Measuring") {
        std::thread::sleep(std::time::Duration::from_millis(20));
        driver.harness.step();
    }
    assert!(
        driver.shows("Checked: 44,845")
            && driver.shows("cells/s")
            && driver.shows(&gpu().unwrap().name())
    );
    assert!(
        ["Checked: 49,856", "GPU   ", "CPU   ", "HashLife   "]
            .iter()
            .all(|text| driver.shows(text))
    );
    driver.click("Start");
    driver.press(Key::Escape);
    assert!(!driver.shows("Measuring"));
}

#[test]
fn an_engine_can_be_pinned_in_mid_run_unless_it_cannot_take_the_pattern() {
    let Some(mut driver) = Driver::launch(Some(Input::welcome()), Choice::Auto) else { return };
    for (kind, generation) in [(Kind::HashLife, "300"), (Kind::Gpu, "700"), (Kind::Cpu, "1000")] {
        driver.click("Engine");
        driver.click(kind.title());
        driver.go_to(generation);
        assert_eq!(driver.editor().status().engine, Some(kind));
    }
    assert_eq!(driver.shown(), (1000, 213));

    driver.click("New random soup…");
    driver.click("Wrap round");
    driver.click("Create");
    driver.click("Engine");
    driver.click("HashLife");
    assert!(driver.shows("does not run bounded grids"));
    assert_eq!(driver.editor().status().engine, Some(Kind::Cpu));
}

#[test]
fn at_max_a_gun_s_step_keeps_growing_and_it_can_still_be_painted() {
    let Some(mut driver) = Driver::launch(None, Choice::Auto) else { return };
    (0..Speed::MAX_NOTCH).for_each(|_| driver.press(Key::Plus));
    driver.wait_for(|app| app.editor().status().generation.bits() > 100);
    driver.press(Key::Escape);
    let before = driver.editor().status().extent.population.clone();
    driver.draw(&[(0, 30), (6, 30)]);
    assert_eq!(driver.editor().status().extent.population, before + 7_u32);
    assert_eq!(driver.colours([(3, 30)]), [Theme::Midnight.colours().live.rgb()]);
}

/// The figures are bgolly's.
#[test]
fn an_explorer_zooms_and_jumps_through_the_metapixel_galaxy() {
    let Some(path) = golly_pattern("HashLife/metapixel-galaxy.mc.gz") else { return };
    let Some(mut driver) = Driver::launch(Some(Input::File(path)), Choice::Auto) else { return };
    assert_eq!(driver.shown(), (0, 7_408_195));
    driver.press(Key::Enter);
    (0..12).for_each(|_| driver.press(Key::CloseBracket));
    driver
        .wait_for(|app| app.camera().zoom() == 6.0 && app.editor().status().generation.bits() > 0);
    driver.go_to("1,048,576");
    assert_eq!(driver.shown(), (1_048_576, 6_835_194));
    driver.go_to("35,328");
    assert_eq!(driver.shown(), (35_328, 7_070_723));

    // On tiles this would take hours.
    driver.click("Engine");
    driver.click("CPU");
    driver.press_with(CTRL, Key::G);
    driver.enter("10^9");
    driver.wait_for(|app| app.editor().status().generation > 35_400_u32.into());
    driver.harness.key_press(Key::F);
    driver.wait_for(|app| app.camera().zoom() < -4.0);
    assert!(driver.shows("To 1,000,000,000"));
    driver.press(Key::Escape);
    assert!(driver.shown().0 < 1_000_000_000 && !driver.shows("To 1,000,000,000"));
}

#[test]
fn the_rule_is_changed_by_toggles_presets_and_text() {
    let Some(mut driver) = Driver::launch(
        Some(Input::Text("#CXRLE Pos=500,500\nx = 0, y = 0\nb3o$o$o$o!".into())),
        Choice::Auto,
    ) else {
        return;
    };
    let start = driver.cells();
    driver.press_with(CTRL, Key::U);
    driver.click("Birth on 6");
    driver.click("Apply");
    assert!(driver.shows("HighLife"));
    driver.go_to("12");
    let later = naive::run(&start, "B36/S23".parse().unwrap(), 12);
    assert_eq!(driver.cells(), later);

    driver.press_with(CTRL, Key::U);
    driver.harness.get_by_role_and_label(egui::Role::ComboBox, "Preset").click();
    driver.settle();
    driver.harness.get_by_label_contains("Seeds").click();
    driver.settle();
    driver.click("Wrap round");
    driver.click("Apply");
    // The cells lay beyond the new grid, and were moved onto it.
    assert_eq!(
        (driver.editor().rule().to_string(), driver.shown()),
        ("B2/S:T256,256".into(), (12, later.len() as u128))
    );

    driver.press_with(CTRL, Key::U);
    driver.enter("345/2/4");
    assert!(driver.shows("Generations"));
    driver.click("Cancel");
    driver.click("Reset");
    assert_eq!((driver.editor().rule().to_string(), driver.cells()), ("B36/S23".into(), start));
}
