//! Identify, the census, following, the library and the atlas.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use herschel::{engine::Choice, library::Input, render::Theme};

use super::{empty, keeping::launch};
use crate::support::{driver::*, *};

#[test]
fn a_selected_ship_is_identified_and_the_camera_keeps_pace_with_it() {
    let Some(mut driver) =
        Driver::launch(Some(Input::Text("bo17b2o$2bo16b2o$3o!".into())), Choice::Auto)
    else {
        return;
    };
    driver.click("Select");
    driver.draw(&[(-1, -1), (3, 3)]);
    driver.click("Identify");
    driver.wait_to_show("A (1,1)c/4 spaceship of period 4");
    driver.click("Follow the ship");
    driver.press_with(CTRL, Key::K);
    let before = driver.position((1, 2));
    driver.go_to("4,000,000,000");
    let tail = (1_000_000_001, 1_000_000_002);
    assert_eq!(
        (driver.position(tail), driver.colours([tail])),
        (before, [Theme::Midnight.colours().live.rgb()])
    );
}

#[test]
fn a_row_of_the_census_marks_its_objects_until_an_edit_outdates_it() {
    let Some(mut driver) = Driver::launch(Some(Input::Text("2o8b3o$2o!".into())), Choice::Auto)
    else {
        return;
    };
    driver.press_with(Modifiers::SHIFT, Key::F6);
    driver.wait_to_show("1 × Block");
    let plain = driver.colours([(0, 0), (11, 0)]);
    driver.click("1 × Block");
    let marked = driver.colours([(0, 0), (11, 0)]);
    assert!(marked[0] != plain[0] && marked[1] == plain[1]);
    driver.draw(&[(5, 8)]);
    assert!(!driver.shows("1 × Block"));
}

#[test]
fn a_pattern_is_stamped_from_the_library_and_run_from_the_atlas() {
    let Some(mut driver) = empty() else { return };
    driver.click("Library");
    driver.search("p3 pulsar");
    driver.click("Stamp Pulsar");
    driver.draw(&[(0, 0)]);
    assert_eq!(driver.shown(), (0, 48));

    driver.click("Atlas");
    driver.wait_to_show("Oscillators  (6");
    driver.wait_for(|app| !app.is_studying());
    driver.harness.get_by_label_contains("Glider reflectors").click();
    driver.settle();
    assert!(driver.shows("none in this collection"));
    driver.click("Snark");
    driver.click("Don't save");
    driver.wait_for(|app| app.editor().title() == "Snark" && app.editor().is_running());
}

#[test]
fn a_folder_is_remembered_and_only_its_changed_files_are_run_again() {
    let (home, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("mine.rle", GLIDER);
    write("changing.rle", "3o!");
    write("notes.txt", "Dear diary, today I found a glider.");
    let Some(mut driver) = launch(home.path(), Some(Input::Empty)) else { return };
    driver.press_with(CTRL, Key::P);
    driver.enter("add a folder");
    driver.enter(folder.path().to_str().unwrap());
    driver.wait_for(|app| !app.is_studying());
    assert!(
        ["(1,1)c/4 spaceship", "Period-2 oscillator", "Skipped: "]
            .iter()
            .all(|text| driver.shows(text))
    );
    drop(driver);

    // With its size and date as they were, only the index can say what this file used to be.
    let date = folder.path().join("mine.rle").metadata().unwrap().modified().unwrap();
    write("mine.rle", "b2o$2o$bo!");
    std::fs::File::options()
        .write(true)
        .open(folder.path().join("mine.rle"))
        .unwrap()
        .set_modified(date)
        .unwrap();
    write("changing.rle", "2o$2o!");
    let mut driver = launch(home.path(), Some(Input::Empty)).unwrap();
    driver.click("Library");
    driver.search(".rle");
    driver.wait_for(|app| !app.is_studying());
    assert!(
        driver.shows("(1,1)c/4 spaceship")
            && driver.shows("Still life")
            && !driver.shows("Period-2 oscillator")
    );
}
