//! A beginner, a textbook's reader and an engineer, each from start to finish.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use herschel::{
    engine::Choice,
    library::{Input, built_in},
};

use super::{GPU, empty};
use crate::{
    golly::{at_origin, bgolly},
    support::{driver::*, *},
};

#[test]
fn a_beginner_makes_a_blinker_learns_why_it_blinks_and_runs_the_r_pentomino() {
    let Some(mut driver) = Driver::launch(Some(Input::welcome()), GPU) else { return };
    driver.press_with(CTRL, Key::N);
    (2..5).for_each(|x| driver.draw(&[(x, 3)]));
    driver.press(Key::Space);
    assert_eq!(driver.cells(), [(3, 2), (3, 3), (3, 4)].into());
    driver.press(Key::Backspace);
    assert_eq!(driver.cells(), [(2, 3), (3, 3), (4, 3)].into());

    driver.press(Key::E);
    for (cell, reason) in [
        (
            (2, 3),
            "This live cell has 1 live neighbour, so it dies of loneliness. It takes 2 or 3 to survive.",
        ),
        ((3, 3), "This live cell has 2 live neighbours, so it survives."),
        (
            (3, 2),
            "This dead cell has 3 live neighbours, so it is born. It takes exactly 3 to be born.",
        ),
        ((2, 2), "This dead cell has 2 live neighbours, so it stays dead."),
    ] {
        driver.hover(cell);
        driver.wait_to_show(reason);
    }
    driver.press(Key::E);
    driver.hover((3, 3));
    driver.wait_to_show("Blinker: a period-2 oscillator");

    driver.click("Library");
    driver.search("R-pent");
    driver.click("R-pentomino");
    driver.click("Inspect");
    driver.click("Run until settled");
    driver.wait_to_show("Settles after 1,103 generations");
    driver.settle();
    assert_eq!(driver.shown(), (1103, 116));
    for row in [
        "8 × Block",
        "6 × Glider",
        "4 × Beehive",
        "4 × Blinker",
        "1 × Boat",
        "1 × Loaf",
        "1 × Ship",
    ] {
        assert!(driver.shows(row), "{row}");
    }
    driver.click("Reset");
    assert_eq!(driver.shown(), (0, 5));
}

#[test]
fn a_reader_pastes_a_gun_identifies_it_and_pastes_a_pattern_in_another_rule() {
    let Some(mut driver) = empty() else { return };
    driver.paste(built_in::find("Gosper glider gun").unwrap().text);
    assert!(driver.shows("Gosper glider gun  ·  36 alive") && driver.shown() == (0, 0));
    driver.draw(&[(0, 0)]);
    driver.click("Inspect");
    assert!(driver.editor().title() == "Gosper glider gun" && driver.shown() == (0, 36));
    let comments = driver.harness.get_by_role_and_label(egui::Role::MultilineTextInput, "Comments");
    assert!(comments.value().unwrap().contains("every 30 generations"));
    driver.go_to("1000");
    assert_eq!(driver.shown(), (1000, 213));
    driver.press(Key::F6);
    driver.wait_to_show("A true period-30 gun");
    assert_eq!(driver.shown(), (1000, 213));

    driver.paste("Try this:\r\nx = 2, y = 1, rule = /2\r\n2o!");
    assert!(driver.shows("made for Seeds (B2/S)"));
    driver.click("Open in its rule");
    driver.click("Don't save");
    assert!(!driver.shows("A true period-30 gun"));
    driver.press(Key::Space);
    assert_eq!(driver.cells(), [(0, -1), (1, -1), (0, 1), (1, 1)].into());

    driver.click("Undo");
    driver.click("Undo");
    assert_eq!((driver.shown(), driver.editor().rule().is_life()), ((1000, 213), true));
}

#[test]
fn an_engineer_previews_a_collision_of_two_gliders_and_saves_it() {
    let Some(mut driver) = Driver::launch(Some(Input::Text(GLIDER.into())), Choice::Auto) else {
        return;
    };
    driver.press_with(CTRL, Key::A);
    let text = driver.copy(Key::C);
    assert_eq!(text, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    driver.paste(&text);
    driver.press(Key::X);
    driver.hover((13, 0));
    driver.hover((13, 1));
    driver.wait_to_show("Leaves 2 × Block at generation 21");
    driver.press_with(Modifiers::ALT, Key::ArrowDown);
    driver.wait_to_show("Leaves nothing at generation 20");
    driver.press_with(Modifiers::ALT, Key::ArrowUp);
    driver.press(Key::Enter);

    driver.press_with(CTRL, Key::Z);
    assert_eq!(driver.shown(), (0, 5));
    driver.press_with(CTRL_SHIFT, Key::Z);
    let (saved, expected) = (driver.save_as("collision.rle"), parse("bo11bo$2bo9bo$3o9b3o!"));
    assert_eq!(cells_of(&saved.pattern()), expected);
    driver.go_to("21");
    assert_eq!(driver.shown(), (21, 8));
    if has_program("bgolly") {
        assert_eq!(bgolly(&saved, "collision.rle", "QuickLife", 21), at_origin(&driver.cells()));
    }
}
