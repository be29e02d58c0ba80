//! What only HashLife does: distant generations, and working under a memory cap.

use std::{ops::ControlFlow, time::Duration};

use herschel::{
    engine::{Choice, Engine, EngineError, Kind, Machine, Viewport},
    pattern::{Document, Point, Rect, Soup},
    rule::Rule,
};
use num_bigint::{BigInt, BigUint};

use crate::support::*;

fn start(kind: Kind, memory: Option<u64>, document: &Document) -> Box<dyn Engine> {
    Machine::new(memory).start(Choice::Pinned(kind), document).unwrap()
}

fn soup_of(side: u32) -> Document {
    Document::soup(Soup { width: side, height: side, seed: 3 }, Rule::default())
}

fn on_tiles(document: &Document, generation: &BigUint) -> Cells {
    let mut engine = start(Kind::Cpu, None, document);
    engine.advance_to(generation).unwrap();
    cells_of(&engine.pattern().unwrap())
}

#[test]
fn a_glider_is_exactly_where_it_should_be_after_ten_to_the_1000() {
    let mut engine =
        start(Kind::HashLife, None, &Document::new(pattern_of(&parse(GLIDER)), Rule::default()));
    let distance: BigInt = BigInt::from(10).pow(1000) / 4 + 123_456_789;
    engine.advance_to(&(BigInt::from(4) * &distance).to_biguint().unwrap()).unwrap();
    let corner = Point::new(distance.clone(), distance);
    assert_eq!(engine.extent().unwrap().bounds, Some(Rect::new(corner.clone(), 3, 3)));
    assert_eq!(cells_of(&engine.pattern().unwrap().translated(&corner.map(|n| -n))), parse(GLIDER));
}

#[test]
fn under_a_tight_cap_it_collects_garbage_and_stays_right() {
    let (document, target, cap) = (soup_of(600), BigUint::from(3001_u32), 1 << 20);
    let mut roomy = start(Kind::HashLife, None, &document);
    roomy.advance_to(&target).unwrap();
    assert!(roomy.memory() > 4 * cap);

    let mut tight = start(Kind::HashLife, Some(cap), &document);
    while *tight.generation() < target {
        tight.advance(&target, Duration::ZERO, &mut |_| ControlFlow::Continue(())).unwrap();
        assert!(tight.memory() <= cap);
    }
    assert!(cells_of(&tight.pattern().unwrap()) == on_tiles(&document, &target));
}

#[test]
fn a_cap_too_small_for_one_step_is_an_error_that_keeps_the_pattern() {
    let document = Document::new(soup_of(2000).pattern(), Rule::default());
    let mut engine = start(Kind::HashLife, Some(1 << 20), &document);
    let error = engine.advance_to(&100_u32.into()).unwrap_err();
    assert!(matches!(error, EngineError::OutOfMemory(..)), "{error}");
    assert_eq!(engine.extent().unwrap().population, document.pattern().population());
}

#[test]
fn a_step_can_be_watched_and_cancelled_at_any_point_and_taken_up_again() {
    let (document, target) = (soup_of(700), BigUint::from(777_u32));
    let mut engine = start(Kind::HashLife, Some(6 << 20), &document);
    let viewport = Viewport { corner: Point::default(), shift: 4, width: 50, height: 50 };
    let mut cancelled = 0;
    while *engine.generation() < target {
        cancelled += 1;
        let mut calls = 0..cancelled;
        let attend = &mut |scene: &mut dyn herschel::engine::Scene| {
            scene.draw(&viewport).unwrap();
            calls.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        };
        engine.advance(&target, Duration::MAX, attend).unwrap();
    }
    assert!(cancelled > 5);
    assert!(cells_of(&engine.pattern().unwrap()) == on_tiles(&document, &target));
}

#[test]
fn on_auto_a_soup_starts_on_tiles_and_ends_in_hashlife() {
    let (document, target) = (soup_of(300), BigUint::from(10_u32).pow(15));
    let mut auto = Machine::default().start(Choice::Auto, &document).unwrap();
    assert_eq!(auto.kind(), Kind::Cpu);
    auto.advance_to(&target).unwrap();
    let mut pinned = start(Kind::HashLife, None, &document);
    pinned.advance_to(&target).unwrap();
    assert_eq!(auto.kind(), Kind::HashLife);
    assert_eq!(cells_of(&auto.pattern().unwrap()), cells_of(&pinned.pattern().unwrap()));
}

#[test]
fn on_auto_a_short_job_is_not_spread_over_tiles_if_the_pattern_is_large_and_sparse() {
    // No two of the gliders have the same place in a tile.
    let glider = |i: i64| parse(GLIDER).into_iter().map(move |(x, y)| (x + 1001 * i, y + i / 256));
    let cells: Cells = (0..2000).flat_map(glider).collect();
    let document = Document::new(pattern_of(&cells), Rule::default());
    let mut auto = Machine::default().start(Choice::Auto, &document).unwrap();
    auto.advance_to(&4_u32.into()).unwrap();
    assert_eq!(auto.kind(), Kind::HashLife);
    assert!(cells_of(&auto.pattern().unwrap()) == on_tiles(&document, &4_u32.into()));
}

#[test]
fn shared_among_many_threads_it_gives_the_same_cells() {
    let (document, target) = (soup_of(900), BigUint::from(2500_u32));
    let mut engine = start(Kind::HashLife, None, &document);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    pool.install(|| engine.advance_to(&target)).unwrap();
    assert!(cells_of(&engine.pattern().unwrap()) == on_tiles(&document, &target));
}
