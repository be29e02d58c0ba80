//! Random edits, runs, undos and jumps, against a model that replays everything on a set of cells.

use std::time::Duration;

use herschel::{
    editor::{Brush, Edit, Editor, PasteMode, Stroke, Update, earlier_work},
    engine::{Choice, Kind, Machine, Viewport},
    library::Input,
    pattern::{Ink, Point, Rect, Turn},
    rule::Rule,
};
use proptest::prelude::*;

use crate::support::*;

/// Left, top, width and height.
type Area = (i64, i64, i64, i64);

#[derive(Clone, Debug)]
enum Change {
    Line(i64, i64, i64, Ink),
    Paste(Cells, Area, PasteMode),
    Clear(Area),
    ClearOutside(Area),
    Move(Area, i64, i64),
    Turn(Area, Turn),
    Step(Area),
    Rule(&'static str),
}

#[derive(Clone, Debug)]
enum Action {
    Change(Change),
    Open(u64),
    Forward(u32),
    Back,
    GoTo(u32),
    Reset,
    Undo,
    Redo,
}

#[derive(Clone, Default, PartialEq)]
struct State {
    /// The number of the action that opened it, and its seed.
    origin: (usize, u64),
    /// Generations, and the numbers of the actions.
    edits: Vec<(u32, usize)>,
    generation: u32,
}

fn replay(state: &State, actions: &[Action]) -> (Cells, Rule) {
    let (mut cells, mut rule, mut now) = (soup(14, 14, state.origin.1), Rule::default(), 0);
    for &(generation, index) in
        state.edits.iter().filter(|(generation, _)| *generation <= state.generation)
    {
        let Action::Change(change) = &actions[index] else { unreachable!() };
        (cells, now) = (naive::run(&cells, rule, generation - now), generation);
        let inside = |(x, y, w, h): Area| -> Cells {
            cells
                .iter()
                .copied()
                .filter(|c| (x..x + w).contains(&c.0) && (y..y + h).contains(&c.1))
                .collect()
        };
        let replaced = |area, new: Cells| &(&cells - &inside(area)) | &new;
        cells = match *change {
            Change::Line(x, y, length, Ink::Alive) => {
                &cells | &(x..=x + length).map(|x| (x, y)).collect()
            }
            Change::Line(x, y, length, Ink::Dead) => replaced((x, y, length + 1, 1), Cells::new()),
            Change::Paste(ref new, _, PasteMode::Or) => &cells | new,
            Change::Paste(ref new, _, PasteMode::Xor) => &cells ^ new,
            Change::Paste(ref new, area, PasteMode::Replace) => replaced(area, new.clone()),
            Change::Clear(area) => replaced(area, Cells::new()),
            Change::ClearOutside(area) => inside(area),
            Change::Move(area, dx, dy) => replaced(area, moved(&inside(area), dx, dy)),
            Change::Turn(area @ (left, top, w, h), turn) => {
                let (x, y) = (left + (w - h) / 2, top + (h - w) / 2);
                let image = |(i, j): (i64, i64)| match turn {
                    Turn::FlipLeftRight => (left + w - 1 - i, top + j),
                    Turn::FlipTopBottom => (left + i, top + h - 1 - j),
                    Turn::Clockwise => (x + h - 1 - j, y + i),
                    Turn::Anticlockwise => (x + j, y + w - 1 - i),
                };
                replaced(area, moved(&inside(area), -left, -top).into_iter().map(image).collect())
            }
            Change::Step(area) => replaced(area, naive::run(&inside(area), rule, 1)),
            Change::Rule(name) => {
                rule = name.parse().unwrap();
                cells
            }
        };
    }
    (naive::run(&cells, rule, state.generation - now), rule)
}

fn model(actions: &[Action]) -> Vec<State> {
    let (mut now, mut past, mut undone, mut states) =
        (State::default(), Vec::new(), Vec::new(), Vec::new());
    for (index, action) in actions.iter().enumerate() {
        let before = now.clone();
        match *action {
            Action::Change(_) => {
                now.edits.retain(|edit| edit.0 <= now.generation);
                now.edits.push((now.generation, index));
            }
            Action::Open(seed) => now = State { origin: (index + 1, seed), ..State::default() },
            Action::Forward(generations) => now.generation += generations,
            Action::Back => now.generation = now.generation.saturating_sub(1),
            Action::GoTo(generation) => now.generation = generation,
            Action::Reset => {
                now.edits.retain(|edit| edit.0 == 0);
                now.generation = 0;
            }
            Action::Undo => {
                undone.extend(past.pop().map(|state| std::mem::replace(&mut now, state)))
            }
            Action::Redo => {
                past.extend(undone.pop().map(|state| std::mem::replace(&mut now, state)))
            }
        }
        if now != before && !matches!(action, Action::Undo | Action::Redo) {
            past.push(before);
            undone.clear();
        }
        states.push(now.clone());
    }
    states
}

fn perform(editor: &mut Editor, action: &Action) {
    let rect = |(x, y, width, height): Area| Rect::new(Point::new(x, y), width, height);
    match action.clone() {
        Action::Change(Change::Line(x, y, length, ink)) => {
            editor.begin();
            for ends in [[x, x + length / 2], [x + length / 2, x + length]] {
                editor.paint(
                    Stroke::through(&ends.map(|x| Point::new(x, y)), Brush::new(ink, 1, 0))
                        .unwrap(),
                );
            }
        }
        Action::Change(Change::Paste(cells, area, mode)) => {
            editor.edit(Edit::Paste(pattern_of(&cells), rect(area), mode))
        }
        Action::Change(Change::Clear(area)) => editor.edit(Edit::Clear(rect(area))),
        Action::Change(Change::ClearOutside(area)) => editor.edit(Edit::ClearOutside(rect(area))),
        Action::Change(Change::Move(area, dx, dy)) => {
            editor.edit(Edit::Move(rect(area), Point::new(area.0 + dx, area.1 + dy)))
        }
        Action::Change(Change::Turn(area, turn)) => editor.edit(Edit::Turn(rect(area), turn)),
        Action::Change(Change::Step(area)) => editor.edit(Edit::Step(rect(area))),
        Action::Change(Change::Rule(name)) => editor.edit(Edit::Rule(name.parse().unwrap())),
        Action::Open(seed) => editor
            .open(Input::parse(format!("soup:14x14:{seed}").as_ref()).unwrap(), Default::default()),
        Action::Forward(generations) => editor.forward(generations),
        Action::Back => editor.back(),
        Action::GoTo(generation) => editor.go_to(generation.into()),
        Action::Reset => editor.reset(),
        Action::Undo => editor.undo(),
        Action::Redo => editor.redo(),
    }
}

/// Waits for all requests, and gives the cells.
fn settle(editor: &mut Editor) -> Cells {
    let mut cells = None;
    for asked in [false, true] {
        if asked {
            editor.select(Some(Rect::new(Point::new(-9999, -9999), 20_000, 20_000)));
            editor.copy_selection(false);
        }
        while !editor.is_at_rest() {
            for update in editor.updates() {
                match update {
                    Update::Copied(clip, _) => cells = Some(cells_of(&clip.cells)),
                    Update::Error(error) | Update::Warning(error) => panic!("{error}"),
                    _ => {}
                }
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }
    cells.unwrap()
}

fn action() -> impl Strategy<Value = Action> {
    let area = || (-20..20_i64, -20..20_i64, 1..45_i64, 1..45_i64);
    let select = prop::sample::select;
    let change = prop_oneof![
            (-9..20_i64, -9..20_i64, 0..20_i64, select(&[Ink::Alive, Ink::Dead][..]))
                .prop_map(|(x, y, length, ink)| Change::Line(x, y, length, ink)),
            (
                area(),
                any::<u64>(),
                prop::sample::select(&[PasteMode::Or, PasteMode::Xor, PasteMode::Replace][..])
            )
                .prop_map(|(area @ (x, y, w, h), seed, mode)| Change::Paste(
                    moved(&soup(w.min(12) as u32, h.min(12) as u32, seed), x, y),
                    area,
                    mode
                )),
            area().prop_map(Change::Clear),
            area().prop_map(Change::ClearOutside),
            (area(), -40..40_i64, -40..40_i64)
                .prop_map(|(area, dx, dy)| Change::Move(area, dx, dy)),
            (
                area(),
                prop::sample::select(
                    &[
                        Turn::FlipLeftRight,
                        Turn::FlipTopBottom,
                        Turn::Clockwise,
                        Turn::Anticlockwise
                    ][..]
                )
            )
                .prop_map(|(area, turn)| Change::Turn(area, turn)),
            area().prop_map(Change::Step),
            prop::sample::select(&["B3/S23", "B36/S23"][..]).prop_map(Change::Rule),
        ];
    prop_oneof![
        10 => change.prop_map(Action::Change),
        1 => any::<u64>().prop_map(Action::Open),
        4 => (1..90_u32).prop_map(Action::Forward),
        2 => Just(Action::Back),
        2 => (0..200_u32).prop_map(Action::GoTo),
        1 => Just(Action::Reset),
        6 => Just(Action::Undo),
        4 => Just(Action::Redo),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_session_agrees_with_the_model_and_comes_back_from_disk(actions in prop::collection::vec(action(), 5..40), engine in 0..4_usize, impatient: bool) {
        let machine = gpu().into_iter().fold(Machine::default(), Machine::with_gpu);
        let choice = Kind::ALL.get(engine).filter(|&&kind| kind != Kind::Gpu || machine.gpu().is_ok()).map_or(Choice::Auto, |&kind| Choice::Pinned(kind));
        let folder = tempfile::tempdir().unwrap();
        let start = || {
            let mut editor = Editor::new(&machine, choice, Some(folder.path().into()), || {}).unwrap();
            editor.look_at(Viewport { corner: Point::default(), shift: 0, width: 8, height: 8 });
            editor
        };
        let check = |editor: &mut Editor, state: &State| {
            let (found, (cells, rule)) = (settle(editor), replay(state, &actions));
            assert_eq!((&editor.status().generation, editor.rule()), (&state.generation.into(), rule));
            assert!(found == cells);
        };

        let (mut editor, states) = (start(), model(&actions));
        perform(&mut editor, &Action::Open(0));
        for (action, state) in actions.iter().zip(&states) {
            perform(&mut editor, action);
            // Only a jump to new ground may be overtaken by what follows it.
            if !impatient || matches!(action, Action::GoTo(_)) {
                check(&mut editor, state);
            }
        }
        let last = states.last().unwrap();
        check(&mut editor, last);

        editor.keep();
        settle(&mut editor);
        drop(editor);
        eventually(|| !earlier_work(folder.path()).0.is_empty());
        let kept = earlier_work(folder.path()).0.remove(0);
        let mut editor = start();
        editor.recover(kept.path);
        check(&mut editor, last);
        editor.go_to((last.generation / 2).into());
        check(&mut editor, &State { generation: last.generation / 2, ..last.clone() });
    }
}

/// Large enough to take snapshots on the way, which the sessions above are too quick to need.
#[test]
fn going_back_through_snapshots_and_edits_is_exact() {
    let mut editor =
        Editor::new(&Machine::default(), Choice::Pinned(Kind::Cpu), None, || {}).unwrap();
    editor.look_at(Viewport { corner: Point::default(), shift: 0, width: 8, height: 8 });
    editor.open(Input::parse("soup:300x300".as_ref()).unwrap(), Default::default());
    let mut seen = Vec::new();
    for generation in [3001_u32, 6000, 9002, 12_000, 15_003] {
        editor.go_to(generation.into());
        settle(&mut editor);
        editor.edit(Edit::Fill(Rect::new(Point::new(50, 50), 200, 200), 40, generation.into()));
        editor.forward(700);
        seen.push((generation + 700, settle(&mut editor)));
    }
    for index in [3, 0, 4, 1, 2] {
        editor.go_to(seen[index].0.into());
        assert!(settle(&mut editor) == seen[index].1, "at {}", seen[index].0);
    }
}

#[test]
fn a_stroke_has_no_gaps_and_a_brush_is_round() {
    let stroke = |points: &[(i64, i64)], brush| {
        let points: Vec<_> = points.iter().map(|&(x, y)| Point::new(x, y)).collect();
        cells_of(&Stroke::through(&points, brush).unwrap().pattern())
    };
    let line = stroke(&[(5, 5), (45, -8)], Brush::new(Ink::Alive, 1, 0));
    let cells: Vec<_> = line.iter().collect();
    assert_eq!((cells[0], cells[40], cells.len()), (&(5, 5), &(45, -8), 41));
    assert!(
        cells
            .windows(2)
            .all(|pair| pair[1].0 - pair[0].0 == 1 && (pair[1].1 - pair[0].1).abs() <= 1)
    );
    for (size, shape) in [(2, "2o$2o!"), (3, "bo$3o$bo!"), (5, "b3o$5o$5o$5o$b3o!")] {
        assert_eq!(
            stroke(&[((size - 1) / 2, (size - 1) / 2)], Brush::new(Ink::Alive, size as u32, 0)),
            parse(shape)
        );
    }
}

#[test]
fn an_edit_that_waits_for_a_jump_is_dropped_if_that_is_stopped() {
    let mut editor =
        Editor::new(&Machine::default(), Choice::Pinned(Kind::Cpu), None, || {}).unwrap();
    editor.look_at(Viewport { corner: Point::default(), shift: 0, width: 8, height: 8 });
    editor.open(Input::welcome(), Default::default());
    editor.forward(u32::MAX);
    editor.edit(Edit::Clear(Rect::new(Point::default(), 99, 99)));
    editor.stop();
    let mut errors = 0;
    eventually(|| {
        errors +=
            editor.updates().iter().filter(|update| matches!(update, Update::Error(_))).count();
        editor.is_at_rest()
    });
    assert!(errors == 1 && !editor.has_unsaved_edits() && editor.status().extent.bounds.is_some());
}
