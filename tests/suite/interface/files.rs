//! Opening and saving.

use std::{path::Path, sync::Arc};

use egui::Key;
use egui_kittest::kittest::Queryable;
use herschel::{library::Input, pattern::Point, render::Theme};

use super::{GPU, empty};
use crate::support::{driver::*, *};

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
    assert!(
        driver.shows("Traveller")
            && driver.harness.query_all_by_value("Heads south-east.").next().is_some()
    );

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
fn with_nowhere_to_keep_it_unsaved_drawing_is_never_dropped_without_asking() {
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
fn a_zip_of_several_patterns_offers_a_choice() {
    let Some(mut driver) = empty() else { return };
    let path = driver.path("two.zip");
    std::fs::write(&path, zip_of(&[("glider.rle", GLIDER.as_bytes()), ("block.rle", b"2o$2o!")]))
        .unwrap();
    driver.open(&path);
    driver.enter("gli");
    driver.settle();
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
    let theme = Theme::Midnight.colours();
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

#[test]
fn a_save_on_the_heels_of_new_does_not_overwrite_the_last_file() {
    let Some(mut driver) = Driver::launch(Some(Input::welcome()), GPU) else { return };
    driver.save_as("gun.rle");
    driver.harness.key_press_modifiers(CTRL, Key::N);
    driver.press_with(CTRL, Key::S);
    assert!(driver.shows("Save as"));
    assert_eq!(read_file(&driver.path("gun.rle")).pattern().population(), 36_u32.into());
}
