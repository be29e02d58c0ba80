//! The interface, driven as a user drives it.

use std::{path::Path, sync::Arc};

use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;
use herschel::{
    editor::Speed,
    engine::{Choice, Kind},
    library::Input,
    pattern::Point,
    render::Theme,
};

use crate::support::{driver::*, *};

const GPU: Choice = Choice::Pinned(Kind::Gpu);

fn empty() -> Option<Driver> {
    Driver::launch(Some(Input::Empty), GPU)
}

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
fn three_clicks_make_a_blinker_that_steps_both_ways() {
    let Some(mut driver) = empty() else { return };
    let row = [(2, 3), (3, 3), (4, 3)];
    row.into_iter().for_each(|cell| driver.draw(&[cell]));
    driver.press(Key::Space);
    assert_eq!(driver.cells(), [(3, 2), (3, 3), (3, 4)].into());
    driver.press(Key::Backspace);
    assert_eq!((driver.cells(), driver.shown()), (row.into(), (0, 3)));
}

#[test]
fn the_screen_shows_live_newborn_and_dead_cells_in_the_theme_s_colours() {
    let Some(mut driver) = empty() else { return };
    driver.draw(&[(2, 3), (4, 3)]);
    driver.press(Key::Space);
    let [survivor, newborn, trail, untouched] = driver.colours([(3, 3), (3, 2), (2, 3), (9, 9)]);
    let theme = Theme::MIDNIGHT;
    assert_eq!(
        [survivor, newborn, untouched],
        [theme.live, theme.newborn, theme.background].map(|c| c.rgb())
    );
    assert!(theme.background.rgb() < trail && trail <= theme.trail.rgb());
}

#[test]
fn a_fast_stroke_has_no_gaps_and_can_be_erased() {
    let Some(mut driver) = empty() else { return };
    driver.draw(&[(-20, -10), (20, -10), (0, 10)]);
    let mut expected: Cells =
        (-20..=20).map(|x| (x, -10)).chain((0..=20).map(|i| (i, 10 - i))).collect();
    assert_eq!(driver.cells(), expected);

    driver.drag(PointerButton::Primary, Modifiers::SHIFT, &[(-25, -10), (-1, -10)]);
    driver.click("Erase");
    driver.draw(&[(0, 10), (5, 5)]);
    driver.click("Draw");
    driver.draw(&[(20, -10)]);
    expected.retain(|&(x, y)| x >= 0 && y < 5 && x != 20);
    assert_eq!(driver.cells(), expected);
}

#[test]
fn painting_works_while_it_runs_at_max() {
    let Some(mut driver) = empty() else { return };
    driver.draw(&[(0, 0), (2, 0)]);
    (0..Speed::MAX_NOTCH).for_each(|_| driver.press(Key::Plus));
    driver.press(Key::Enter);
    driver.wait_for(|app| app.editor().status().rate > 0.0);
    assert!(driver.shows("Max"));
    // A single event, because half a block would not last.
    let corners = [(9, 9), (10, 9), (10, 10), (9, 10)].map(|cell| driver.position(cell));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let events = [button(corners[0], true)]
        .into_iter()
        .chain(corners.map(Event::PointerMoved))
        .chain([button(corners[3], false)]);
    driver.harness.input_mut().events.extend(events);
    driver.wait_for(|app| app.editor().status().extent.population == 7_u32.into());
    driver.press(Key::Enter);
    assert!(driver.cells().is_superset(&[(9, 9), (10, 9), (10, 10), (9, 10), (1, 0)].into()));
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
fn the_wheel_zooms_about_the_pointer_and_a_right_drag_pans() {
    let Some(mut driver) = empty() else { return };
    let pointer = driver.position((17, -9));
    let (unit, phase, source) =
        (egui::MouseWheelUnit::Line, egui::TouchPhase::Move, egui::MouseWheelSource::Wheel);
    driver.harness.hover_at(pointer);
    driver.harness.event(Event::MouseWheel {
        unit,
        delta: egui::vec2(0.0, 2.0),
        phase,
        source,
        modifiers: Modifiers::NONE,
    });
    driver.wait_for(|app| app.camera().zoom() == 5.0);
    assert!(driver.position((17, -9)).distance(pointer) < 0.1);

    let destination = driver.position((10, -5));
    driver.drag(PointerButton::Secondary, Modifiers::NONE, &[(17, -9), (12, -7), (10, -5)]);
    assert!(driver.position((17, -9)).distance(destination) < 0.1);
    assert_eq!(driver.shown(), (0, 0));
}

#[test]
fn a_soup_of_a_chosen_size_is_made_and_fitted() {
    let Some(mut driver) = empty() else { return };
    driver.click("New random soup…");
    driver.click("256");
    driver.click("Wrap round");
    driver.click("Create");
    assert!(driver.shows("256 × 256 torus"));
    assert_eq!(driver.cells(), moved(&soup(256, 256, 1), -128, -128));
    let screen = driver.harness.ctx.content_rect();
    assert!(
        [-128, 127].iter().all(|&n| screen.contains(driver.app().position_of(&Point::new(n, n))))
    );
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_opens_and_a_bad_one_leaves_it_alone() {
    let Some(mut driver) = empty() else { return };
    let (good, bad) = (driver.path("good.rle"), driver.path("bad.rle"));
    std::fs::write(&good, "#N Traveller\n#C Heads south-east.\nx = 3, y = 3\nbo$2bo$3o!").unwrap();
    std::fs::write(&bad, "x = 3, y = 3, rule = WireWorld\n3o!").unwrap();
    driver.harness.input_mut().dropped_files.push(Arc::new(Dropped(good)));
    driver.settle();
    driver.click("Inspect");
    assert!(driver.shows("Traveller") && driver.shows("Heads south-east."));

    for (path, cause) in [(bad, "WireWorld"), (driver.path("absent.rle"), "absent.rle")] {
        driver.open(&path);
        assert!(driver.shows(cause));
    }
    let saved = driver.save_as("again.rle");
    assert_eq!(
        (cells_of(&saved.pattern()), saved.notes.comments),
        (parse(GLIDER), vec!["Heads south-east.".into()])
    );
}

#[test]
fn unsaved_drawing_is_never_dropped_without_asking() {
    let Some(mut driver) = empty() else { return };
    driver.draw(&[(0, 0), (4, 0)]);
    driver.press_with(CTRL, Key::N);
    driver.click("Cancel");
    assert_eq!(driver.shown(), (0, 5));

    // A save that fails must not let the window close.
    driver.press_with(CTRL, Key::Q);
    driver.click("Save");
    driver.enter(driver.path("no/such/folder.rle").to_str().unwrap());
    driver.settle();
    assert!(driver.shows("Cannot save") && !driver.app().has_quit());

    driver.press_with(CTRL, Key::Q);
    driver.click("Save");
    driver.enter(driver.path("line").to_str().unwrap());
    driver.wait_for(|app| app.has_quit());
    assert_eq!(cells_of(&read_file(&driver.path("line.rle")).pattern()).len(), 5);
}

#[test]
fn a_window_at_rest_asks_for_no_frames() {
    let Some(mut driver) = Driver::launch(Some(Input::GosperGun), GPU) else { return };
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
    let Some(mut driver) = Driver::launch(Some(Input::GosperGun), Choice::Auto) else { return };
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
    assert_eq!(driver.colours([(3, 30)]), [Theme::MIDNIGHT.live.rgb()]);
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
    driver.harness.get_by_role_and_label(egui::Role::TextInput, "Rule").focus();
    driver.press_with(CTRL, Key::A);
    driver.enter("345/2/4");
    assert!(driver.shows("Generations"));
    driver.click("Cancel");
    driver.click("Reset");
    assert_eq!((driver.editor().rule().to_string(), driver.cells()), ("B36/S23".into(), start));
}

#[test]
fn pasted_text_opens_in_its_own_rule() {
    let Some(mut driver) = empty() else { return };
    driver.harness.event(Event::Paste("Try this:\r\nx = 2, y = 1, rule = /2\r\n2o!".into()));
    driver.settle();
    driver.press(Key::Space);
    assert!(driver.shows("Seeds"));
    assert_eq!(driver.cells(), [(0, -1), (1, -1), (0, 1), (1, 1)].into());
}

#[test]
fn a_zip_of_several_patterns_offers_a_choice() {
    let Some(mut driver) = empty() else { return };
    let path = driver.path("two.zip");
    std::fs::write(&path, zip_of(&[("glider.rle", GLIDER.as_bytes()), ("block.rle", b"2o$2o!")]))
        .unwrap();
    driver.open(&path);
    driver.click("glider.rle");
    assert_eq!(driver.cells(), parse(GLIDER));
}

#[test]
fn marks_stay_beneath_the_cells_and_their_file_is_not_overwritten() {
    let Some(mut driver) = empty() else { return };
    let (path, text) = (driver.path("history.rle"), "x = 7, y = 1, rule = LifeHistory\nCAA.B.D!");
    std::fs::write(&path, text).unwrap();
    driver.open(&path);
    driver.click("View");
    driver.click("Trails");
    driver.press(Key::Space);
    let theme = Theme::MIDNIGHT;
    let expected = [theme.mark, theme.live, theme.envelope, theme.mark].map(|colour| colour.rgb());
    assert_eq!(driver.colours([(0, 0), (1, 0), (4, 0), (6, 0)]), expected);

    driver.press_with(CTRL, Key::S);
    driver.enter(path.to_str().unwrap());
    driver.settle();
    assert!(driver.shows("choose another name") && driver.shows("Save as"));
    driver.press(Key::Enter);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    assert_eq!(read_file(&driver.path("live-history.rle")).pattern().population(), 3_u32.into());
}
