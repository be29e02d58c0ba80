//! Themes, calm mode, the minimap, pictures and the keyboard.

use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use herschel::{
    engine::{Choice, Kind},
    library::Input,
    render::Theme,
};

use crate::{
    pictures::{frames, live_pixels},
    support::{driver::*, *},
};

fn with(text: &str, engine: Choice) -> Option<Driver> {
    Driver::launch(Some(Input::Text(text.into())), engine)
}

fn choose(driver: &mut Driver, label: &str) {
    driver.harness.get_by_label(label).click();
    driver.settle();
}

#[test]
fn every_theme_colours_newborn_cells_and_trails_on_every_engine() {
    for kind in Kind::ALL {
        let Some(mut driver) = with("3o!", Choice::Pinned(kind)) else { return };
        driver.click("Look");
        driver.press(Key::Space);
        for theme in Theme::ALL {
            choose(&mut driver, &format!("{theme:?}"));
            let (colours, [kept, born, left, empty]) =
                (theme.colours(), driver.colours([(1, 0), (1, 1), (0, 0), (5, 5)]));
            assert_eq!(
                [kept, born, empty],
                [colours.live, colours.newborn, colours.background].map(|colour| colour.rgb())
            );
            assert_eq!(left == empty, theme == Theme::Classic);
        }
    }
}

#[test]
fn in_calm_mode_a_blinker_glows_while_it_runs_and_is_exact_when_it_stops() {
    let Some(mut driver) = with("3o!", Choice::Auto) else { return };
    driver.click("Look");
    choose(&mut driver, "Calm mode");
    driver.press(Key::Enter);
    eventually(|| {
        driver.harness.step();
        driver.colours([(0, 0), (1, 1)]).iter().all(|[red, ..]| (50..190).contains(red))
    });
    driver.press(Key::Enter);
    let mut reds = driver.colours([(0, 0), (1, 1)]);
    reds.sort();
    let colours = Theme::Midnight.colours();
    assert_eq!(reds, [colours.background.rgb(), colours.live.rgb()]);
}

#[test]
fn the_minimap_comes_when_the_pattern_outgrows_the_view_and_a_click_on_it_goes_there() {
    let Some(mut driver) = with("b2o$2o$bo!", Choice::Auto) else { return };
    assert!(driver.harness.query_by_role_and_label(egui::Role::Canvas, "Minimap").is_none());
    driver.go_to("1103");
    driver.wait_to_show("Minimap");
    let (map, before) = (
        driver.harness.get_by_role_and_label(egui::Role::Canvas, "Minimap").rect(),
        driver.app().camera().visible(),
    );
    let pos = map.center() + egui::vec2(0.0, 30.0);
    driver.harness.hover_at(pos);
    for pressed in [true, false] {
        driver.harness.event(egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    driver.settle();
    assert!(
        driver.app().camera().visible().corner.y > before.end().y && driver.shown() == (1103, 116)
    );
}

#[test]
fn the_selection_is_exported_as_a_picture_and_a_ship_as_a_loop() {
    let Some(mut driver) = with("bo8b2o$2bo7b2o$3o!", Choice::Auto) else { return };
    driver.click("Select");
    driver.draw(&[(-1, -1), (3, 3)]);
    for (key, name) in [(Key::E, "glider.png"), (Key::G, "glider.gif")] {
        driver.press_with(CTRL_SHIFT, key);
        driver.enter(driver.path(name).to_str().unwrap());
        driver.wait_to_show(&format!("{name}: "));
    }
    let (size, live) = live_pixels(&driver.path("glider.png"), Theme::Midnight);
    let cells: Cells = live.iter().map(|(x, y)| (x / 24 - 1, y / 24 - 1)).collect();
    assert_eq!(
        (size, cells, frames(&driver.path("glider.gif")).len()),
        ([120, 120], parse(GLIDER), 4)
    );
}

#[test]
fn every_control_has_a_name_and_is_reached_by_tab() {
    use egui::Role::{
        Button, CheckBox, ComboBox, MultilineTextInput, RadioButton, SpinButton, TextInput,
    };
    let Some(mut driver) = with(GLIDER, Choice::Auto) else { return };
    driver.press_with(CTRL, Key::A);
    for panel in ["Inspect", "Look", "Benchmark"] {
        driver.click(panel);
        let is_control = |node: &egui_kittest::kittest::AccessKitNode| {
            [Button, CheckBox, ComboBox, MultilineTextInput, RadioButton, SpinButton, TextInput]
                .contains(&node.role())
                && !node.is_disabled()
        };
        let names = |driver: &Driver, only_focused: bool| -> Vec<String> {
            let controls = driver
                .harness
                .query_all_by(is_control)
                .filter(|node| node.is_focused() || !only_focused);
            controls
                .map(|node| node.accesskit_node().label().filter(|name| !name.is_empty()).unwrap())
                .collect()
        };
        let mut unreached = names(&driver, false);
        driver.press(Key::F10);
        for _ in 0..2 * unreached.len() {
            let focused = names(&driver, true);
            unreached.retain(|name| !focused.contains(name));
            driver.press(Key::Tab);
        }
        assert_eq!((unreached, driver.shown().0), (vec![], 0), "{panel}");
        driver.press(Key::Escape);
    }
    driver.harness.get_by_role_and_label(Button, "Next generation").focus();
    driver.press(Key::Enter);
    assert!(driver.shown().0 == 1 && !driver.editor().is_running());
    driver.press(Key::Escape);
    driver.press(Key::Tab);
    assert_eq!(driver.shown().0, 16);
}
