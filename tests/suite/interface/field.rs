//! Drawing on the field, and moving over it.

use egui::{Event, Key, Modifiers, PointerButton};
use herschel::{editor::Speed, render::Theme};

use super::empty;
use crate::support::*;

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
    let theme = Theme::Midnight.colours();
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
