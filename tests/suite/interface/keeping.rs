//! What lasts from one launch to the next.

use std::path::Path;

use egui::Key;
use herschel::{
    app::Launch,
    editor::{earlier_work, stored::Folders},
    library::Input,
};

use crate::support::{driver::*, *};

pub fn launch(home: &Path, input: Option<Input>) -> Option<Driver> {
    let folders = Some(Folders {
        settings: home.join("settings"),
        work: home.join("work"),
        cache: home.join("cache"),
    });
    let mut driver = Driver::launch_with(Launch { input, folders, ..Launch::default() })?;
    driver.settle();
    Some(driver)
}

/// For unsaved work. It waits, as the end of a process would, until the work's file is free.
fn quit(mut driver: Driver, home: &Path) {
    let free = || earlier_work(&home.join("work")).0.len();
    let before = free();
    driver.press_with(CTRL, Key::Q);
    driver.wait_for(|app| app.has_quit());
    drop(driver);
    eventually(|| free() > before);
}

#[test]
fn work_settings_and_recent_files_come_back_after_quitting() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("glider.rle");
    std::fs::write(&file, GLIDER).unwrap();
    let Some(mut driver) = launch(home.path(), Some(Input::File(file))) else { return };
    driver.go_to("8");
    driver.draw(&[(-9, 0), (-7, 0)]);
    driver.press(Key::Plus);
    driver.press(Key::Space);
    quit(driver, home.path());

    let mut driver = launch(home.path(), None).unwrap();
    assert_eq!(
        (driver.shown(), driver.app().window_title()),
        ((9, 8), "*glider.rle - Herschel".into())
    );
    assert!(driver.shows("30 gen/s"));
    driver.go_to("7");
    assert_eq!(driver.shown(), (7, 5));
    driver.press_with(CTRL, Key::E);
    driver.enter("glider");
    driver.click("Don't save");
    assert_eq!((driver.cells(), driver.shown().0), (parse(GLIDER), 0));
}

#[test]
fn two_windows_keep_their_work_apart() {
    let home = tempfile::tempdir().unwrap();
    let Some(mut first) = launch(home.path(), Some(Input::Empty)) else { return };
    first.draw(&[(0, 0), (6, 0)]);
    let mut second = launch(home.path(), None).unwrap();
    second.click("Reset");
    second.draw(&[(0, 20)]);
    quit(first, home.path());
    quit(second, home.path());

    let mut third = launch(home.path(), None).unwrap();
    let newest = third.shown().1;
    third.save_as("newest.rle");
    third.press_with(CTRL, Key::E);
    third.enter("unsaved");
    third.settle();
    assert_eq!([newest.min(third.shown().1), newest.max(third.shown().1)], [7, 37]);
}

#[test]
fn unsaved_work_behind_newer_work_is_mentioned_at_launch() {
    for input in [None, Some(Input::welcome())] {
        let home = tempfile::tempdir().unwrap();
        let (folder, unsaved) =
            (home.path().join("work"), include_str!("../../stored/work-1.json"));
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join("1-1.json"), unsaved).unwrap();
        let older = std::fs::File::options().write(true).open(folder.join("1-1.json")).unwrap();
        older.set_modified(std::time::UNIX_EPOCH).unwrap();
        let saved = unsaved.replace("\"unsaved\":true", "\"unsaved\":false");
        std::fs::write(folder.join("2-2.json"), saved).unwrap();
        let Some(driver) = launch(home.path(), input) else { return };
        assert!(driver.shows("unsaved “Kept” is under File"));
    }
}

#[test]
fn a_damaged_file_is_set_aside_and_a_newer_one_left_alone() {
    for (name, contents, message, stays) in [
        ("settings/settings.json", "{\"version\":1}\n{\"trails\":", "set aside", false),
        ("settings/settings.json", "{\"version\":2}\n{}", "newer Herschel", true),
        ("work/1-1.json", "\0\0\0", "set aside", false),
        (
            "work/1-1.json",
            "{\"version\":1,\"about\":{\"title\":\"A\",\"unsaved\":true}}\n{\"origin\"",
            "set aside",
            false,
        ),
        ("work/1-1.json", "{\"version\":2,\"about\":7}\n{}", "newer Herschel", true),
    ] {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        let Some(mut driver) = launch(home.path(), None) else { return };
        assert!(driver.shows(message), "{name}: {contents}");
        driver.press(Key::L);
        driver.press_with(CTRL, Key::Q);
        driver.wait_for(|app| app.has_quit());
        let kept = if stays { path } else { path.with_added_extension("damaged-1") };
        assert_eq!(std::fs::read_to_string(kept).unwrap(), contents);
    }
}

#[test]
fn if_work_cannot_be_kept_it_says_so_and_asks_before_quitting() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("work"), "A file is in the folder's way.").unwrap();
    let Some(mut driver) = launch(home.path(), Some(Input::Empty)) else { return };
    driver.draw(&[(0, 0)]);
    driver.press_with(CTRL, Key::Q);
    assert!(
        driver.shows("Cannot keep a copy")
            && driver.shows("Save your changes?")
            && !driver.app().has_quit()
    );
}

/// Files of each stored version must open in every later release.
#[test]
fn work_and_settings_of_version_1_open_whole() {
    let home = tempfile::tempdir().unwrap();
    for (name, contents) in [
        ("work/1-1.json", include_str!("../../stored/work-1.json")),
        ("settings/settings.json", include_str!("../../stored/settings-1.json")),
    ] {
        std::fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(home.path().join(name), contents).unwrap();
    }
    let Some(mut driver) = launch(home.path(), None) else { return };
    let saved = driver.save_as("kept.rle");
    assert_eq!(
        (saved.rule.to_string(), saved.notes.name.as_deref()),
        ("B36/S23".into(), Some("Kept"))
    );
    assert_eq!((cells_of(&saved.pattern()), driver.shown().0), (parse("3o7$2o$2o!"), 8));
    assert!(driver.shows("120 gen/s"));
}

#[test]
fn undoing_a_recovery_does_not_lose_the_work_but_discarding_does() {
    let home = tempfile::tempdir().unwrap();
    let Some(mut driver) = launch(home.path(), Some(Input::Empty)) else { return };
    driver.draw(&[(0, 0), (6, 0)]);
    quit(driver, home.path());

    let mut driver = launch(home.path(), Some(Input::welcome())).unwrap();
    driver.press_with(CTRL, Key::E);
    driver.enter("unsaved");
    driver.settle();
    driver.click("Undo");
    driver.draw(&[(0, 20)]);
    driver.press_with(CTRL, Key::N);
    driver.click("Don't save");
    quit(driver, home.path());

    let unsaved =
        || earlier_work(&home.path().join("work")).0.into_iter().filter(|work| work.about.unsaved);
    eventually(|| unsaved().count() > 0);
    assert_eq!(unsaved().map(|work| work.about.title).collect::<Vec<_>>(), ["Untitled"]);
}
