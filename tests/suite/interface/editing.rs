//! Selections, the clipboard, undo and the timeline.

use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;
use herschel::{
    engine::Choice,
    library::Input,
    pattern::{Point, Rect},
};

use super::empty;
use crate::support::{driver::*, *};

fn with(text: &str) -> Option<Driver> {
    Driver::launch(Some(Input::Text(text.into())), Choice::Auto)
}

fn selection(driver: &Driver) -> Option<Rect> {
    driver.editor().selection().cloned()
}

fn rect(x: i64, y: i64, width: i64, height: i64) -> Option<Rect> {
    Some(Rect::new(Point::new(x, y), width, height))
}

#[test]
fn stepping_back_after_a_jump_and_a_reset_can_be_undone() {
    let Some(mut driver) = with(R_PENTOMINO) else { return };
    driver.go_to("1103");
    assert_eq!(driver.shown(), (1103, 116));
    driver.press(Key::Backspace);
    assert_eq!(driver.shown(), (1102, 118));
    driver.click("Reset");
    assert_eq!(driver.shown(), (0, 5));
    driver.click("Undo");
    assert_eq!(driver.shown(), (1102, 118));
}

#[test]
fn a_selection_is_dragged_out_resized_moved_and_shrunk() {
    let Some(mut driver) = with("bo8b2o$2bo7b2o$3o!") else { return };
    driver.click("Select");
    driver.draw(&[(-2, -1), (1, 5)]);
    driver.wait_for(|app| app.editor().status().selected == Some(3_u32.into()));
    assert!(driver.shows("4 × 7  ·  3 alive"));

    let (edge, to) =
        (driver.position((1, 2)).lerp(driver.position((2, 2)), 0.5), driver.position((4, 9)));
    driver.harness.hover_at(edge);
    driver.harness.drag_at(edge);
    driver.harness.hover_at(to);
    driver.wait_for(|app| app.editor().status().selected == Some(5_u32.into()));
    assert!(driver.shows("7 × 7  ·  5 alive"));
    driver.harness.drop_at(to);
    driver.settle();

    driver.draw(&[(1, 1), (1, -3), (-4, -6)]);
    driver.press(Key::S);
    driver.press_with(Modifiers::ALT, Key::ArrowRight);
    assert_eq!(selection(&driver), rect(-4, -7, 3, 3));
    assert_eq!(driver.cells(), &moved(&parse(GLIDER), -4, -7) | &parse("10b2o$10b2o!"));

    (0..2).for_each(|_| driver.press_with(CTRL, Key::Z));
    assert_eq!(selection(&driver), rect(-2, -1, 7, 7));
    driver.draw(&[(20, -9)]);
    assert_eq!(selection(&driver), None);
}

#[test]
fn a_selection_is_turned_stepped_filled_cut_and_cleared_round() {
    let Some(mut driver) = with("5o9b2o$14b2o!") else { return };
    driver.click("Select");
    driver.draw(&[(0, 0), (4, 0)]);
    driver.harness.event(Event::Text(">".into()));
    driver.settle();
    driver.click("Step only this");
    assert_eq!((selection(&driver), driver.shown()), (rect(1, -2, 3, 5), (0, 13)));

    driver.harness.get_by_label("Density").set_value_accesskit(100.0);
    driver.settle();
    driver.click("Random fill");
    driver.press_with(Modifiers::SHIFT, Key::Delete);
    assert_eq!(driver.shown(), (0, 15));
    assert_eq!(driver.copy(Key::X), "x = 3, y = 5, rule = B3/S23\n3o$3o$3o$3o$3o!\n");
    driver.settle();
    assert_eq!(driver.shown(), (0, 0));
}

#[test]
fn a_paste_is_stepped_and_stamped_in_each_mode() {
    let Some(mut driver) = with("9o!") else { return };
    driver.paste("3o!");
    driver.click("Step only this");
    driver.click("Stamp");
    for (mode, x) in [("Or", 1), ("Xor", 4), ("Replace", 7)] {
        driver.click(mode);
        driver.draw(&[(x, 0)]);
    }
    driver.press(Key::Escape);
    assert!(!driver.shows("Stamp"));
    assert_eq!(driver.cells(), moved(&parse("bo2bo2bo$4ob4o$bo2bo2bo!"), 0, -1));
}

#[test]
fn a_wide_brush_and_a_line_are_one_step_of_undo_each() {
    let Some(mut driver) = empty() else { return };
    driver.click("Straight line");
    driver.draw(&[(0, 0), (-9, 7), (6, 6)]);
    driver.harness.get_by_label("Brush size").set_value_accesskit(2.0);
    driver.click("Draw");
    driver.draw(&[(10, 0), (13, 0), (16, 0)]);
    assert_eq!(driver.shown(), (0, 7 + 16));
    driver.click("Undo");
    assert_eq!(driver.cells(), (0..7).map(|i| (i, i)).collect());
    driver.click("Undo");
    assert_eq!(driver.shown(), (0, 0));
}

#[test]
fn drawing_and_erasing_work_however_far_out_the_view_is() {
    let far = 1_i64 << 40;
    for engine in ["CPU", "HashLife"] {
        let Some(mut driver) = with(&format!("2o$2o{far}${far}b2o${far}b2o!")) else { return };
        driver.click("Engine");
        driver.click(engine);
        driver.drag(PointerButton::Primary, Modifiers::SHIFT, &[(-far / 99, 0), (far / 99, 0)]);
        assert_eq!(driver.shown(), (0, 4));
        driver.draw(&[(0, far), (far / 9, far)]);
        assert!((30..100).contains(&driver.shown().1));
    }
}

#[test]
fn the_timeline_is_dragged_through_what_was_run() {
    let Some(mut driver) = with(R_PENTOMINO) else { return };
    driver.go_to("1000");
    assert!(driver.editor().status().timeline.populations.len() > 100);
    let bar = driver.harness.get_by_label("Timeline").rect();
    let near_end = bar.right_center() - egui::vec2(30.0, 0.0);
    driver.harness.hover_at(near_end);
    driver.harness.drag_at(near_end);
    driver.harness.hover_at(bar.center());
    driver.harness.drop_at(bar.center());
    driver.settle();
    assert_eq!(driver.cells(), naive::run(&parse(R_PENTOMINO), Default::default(), 500));
    driver.click("Undo");
    assert_eq!(driver.shown().0, 1000);
}

#[test]
fn the_palette_finds_and_runs_a_command() {
    let Some(mut driver) = with(GLIDER) else { return };
    driver.press_with(CTRL, Key::P);
    driver.enter("next gen");
    driver.settle();
    assert_eq!(driver.shown(), (1, 5));
    driver.press(Key::F1);
    assert!(driver.shows("Rotate clockwise") && driver.shows("Ctrl+Shift+Z"));
}

#[test]
fn notes_are_edited_saved_and_undone() {
    let Some(mut driver) = with("#C Old\nx = 3, y = 3\nbo$2bo$3o!") else { return };
    driver.click("Inspect");
    driver.harness.get_by_role_and_label(egui::Role::TextInput, "Name").focus();
    driver.settle();
    ["a", "<", "b"].into_iter().for_each(|letter| driver.harness.event(Event::Text(letter.into())));
    // While typing, these are not commands.
    driver.press(Key::Space);
    driver.press(Key::Enter);
    let notes = driver.save_as("named.rle").notes;
    assert_eq!(
        (notes.name.as_deref(), &notes.comments[..], driver.shown()),
        (Some("a<b"), &["Old".to_owned()][..], (0, 5))
    );
    driver.click("Undo");
    assert_eq!(driver.editor().status().notes.name, None);
}

#[test]
fn a_selection_nudged_and_turned_over_other_cells_leaves_them_behind() {
    let Some(mut driver) = with("bo3b2o$2bo2b2o$3o!") else { return };
    driver.click("Select");
    driver.draw(&[(0, 0), (2, 2)]);
    for _ in 0..9 {
        driver.press_with(Modifiers::ALT, Key::ArrowRight);
        (0..2).for_each(|_| driver.press(Key::Y));
    }
    let expected = parse("5b2o3bo$5b2o4bo$9b3o!");
    assert_eq!(driver.cells(), expected);
    driver.press(Key::Space);
    driver.press(Key::Backspace);
    assert_eq!(driver.cells(), expected);
}

#[test]
fn saving_in_the_past_leaves_later_edits_unsaved() {
    let Some(mut driver) = with(GLIDER) else { return };
    driver.go_to("8");
    driver.draw(&[(-9, 0)]);
    driver.go_to("4");
    driver.save_as("early.rle");
    assert!(driver.editor().has_unsaved_edits());
}
