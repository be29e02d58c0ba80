//! Identify, the census and Explain, against the naive stepper and published figures.

use std::collections::BTreeMap;

use herschel::{
    analysis::{
        Halt, Identity, Kind, Motion, Question,
        explain::{Explanation, Fate},
        identify, object_at,
    },
    engine::Machine,
    library::built_in,
    pattern::{Document, Point, Rect, Turn},
    rule::Rule,
};
use proptest::prelude::*;

use crate::support::{naive, *};

fn document(cells: &Cells, rule: &str) -> Document {
    Document::new(pattern_of(cells), rule.parse().unwrap())
}

/// Patience is counted in generations, so that a slow machine gives the same answer.
fn ask(cells: &Cells, rule: &str, question: Question, generations: u64) -> Result<Identity, Halt> {
    identify(&Machine::default(), &document(cells, rule), question, &|seen| seen < generations)
}

fn what_is(cells: &Cells, rule: &str) -> Identity {
    ask(cells, rule, Question::WhatIsIt, 1 << 20).unwrap()
}

fn named(name: &str) -> Cells {
    cells_of(built_in::find(name).unwrap().cells())
}

fn census(identity: &Identity) -> String {
    identity.settlement.as_ref().unwrap().summary(usize::MAX)
}

#[test]
fn oscillators_and_ships_have_their_published_figures() {
    for (name, code, modulus, heat, rotor, stator) in [
        ("blinker", "xp2_7", 1, 4.0, 4, 1),
        ("beacon", "xp2_318c", 2, 2.0, 2, 6),
        ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 3, 42.67, 64, 24),
        ("glider", "xq4_153", 2, 4.0, 0, 0),
        ("lightweight spaceship", "xq4_6frc", 2, 11.0, 0, 0),
        ("copperhead", "xq10_o5995ozes88sezw33", 10, 26.8, 0, 0),
    ] {
        let identity = what_is(&named(name), "B3/S23");
        let vitals = identity.vitals.unwrap();
        assert_eq!((identity.apgcode.unwrap().as_str(), vitals.modulus), (code, modulus));
        assert_eq!((vitals.rotor(), vitals.stator()), (rotor, stator), "{name}");
        assert!((vitals.heat - heat).abs() < 0.005, "{name}: {}", vitals.heat);
    }
}

#[test]
fn each_cell_of_an_oscillator_has_the_period_that_watching_it_shows() {
    for name in ["pentadecathlon on snacker", "tumbler", "kok's galaxy", "queen bee shuttle"] {
        let (first, identity) = (named(name), what_is(&named(name), "B3/S23"));
        let period = identity.motion.unwrap().period as usize;
        let step = |cells: &Cells| Some(naive::step(cells, Rule::default(), false));
        let phases: Vec<_> =
            std::iter::successors(Some(first.clone()), step).take(period).collect();
        let own_period = |cell| {
            (1..).find(|part| {
                (0..period).all(|age| {
                    phases[age].contains(cell) == phases[(age + part) % period].contains(cell)
                })
            })
        };
        let expected: BTreeMap<_, _> =
            phases.iter().flatten().map(|cell| (*cell, own_period(cell).unwrap() as u64)).collect();
        let found = identity
            .vitals
            .unwrap()
            .cell_periods
            .into_iter()
            .map(|(x, y, period)| ((x.into(), y.into()), period));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), expected, "{name}");
    }
}

#[test]
fn oscillators_side_by_side_are_trivial() {
    let pair = what_is(&(&named("blinker") | &moved(&named("pulsar"), 9, 0)), "B3/S23");
    assert_eq!(pair.headline(), "a trivial period-6 oscillator");
    assert_eq!(what_is(&named("unix"), "B3/S23").is_trivial(), Some(false));
    let pair = &named("period-43 snark loop") | &moved(&named("period-47 oscillator"), 300, 0);
    assert_eq!(what_is(&pair, "B3/S23").motion, Some(Motion { period: 43 * 47, dx: 0, dy: 0 }));
}

#[test]
fn what_grows_is_the_same_in_any_phase_place_and_direction() {
    for name in [
        "gosper glider gun",
        "period-46 LWSS gun",
        "space rake",
        "blinker puffer",
        "glider-producing switch engine",
    ] {
        let later = pattern_of(&naive::run(&named(name), Rule::default(), 77));
        let turned = later.turned(Turn::Clockwise, &later.bounds().unwrap());
        let [first, second] = [named(name), moved(&cells_of(&turned), 1 << 40, -12_345)]
            .map(|cells| what_is(&cells, "B3/S23"));
        let Motion { period, dx, dy } = first.motion.unwrap();
        assert_eq!(
            (second.kind, second.motion),
            (first.kind, Some(Motion { period, dx: -dy, dy: dx })),
            "{name}"
        );
    }
}

#[test]
fn a_gun_whose_stream_will_be_eaten_far_away_is_no_gun() {
    let gun = named("gosper glider gun");
    let eater = parse("2o$obo$2bo$2b2o!");
    let eaten = |offset: &i64| {
        let cells = naive::run(&(&gun | &moved(&eater, 40 + offset, 26)), Rule::default(), 150);
        cells == naive::run(&cells, Rule::default(), 30)
    };
    let offset = (-4..4).find(eaten).unwrap();
    let identity = what_is(&(&gun | &moved(&eater, 640 + offset, 626)), "B3/S23");
    assert!(identity.kind == Kind::Methuselah && identity.settlement.unwrap().lifespan > 2400);
}

#[test]
fn a_distant_collision_is_waited_for() {
    let (near, far) = (parse("bo11bo$2bo9bo$3o9b3o!"), 100_000);
    let (left, right): (Cells, Cells) = near.iter().partition(|(x, _)| *x < 6);
    let identity = what_is(&(&moved(&left, -far, -far) | &moved(&right, far, -far)), "B3/S23");
    assert_eq!(
        (census(&identity).as_str(), identity.settlement.unwrap().lifespan),
        ("2 × Block", 21 + 4 * far as u64)
    );
}

#[test]
fn the_census_counts_neighbours_apart_and_what_needs_its_pieces_whole() {
    let pieces = ["2ob2o$2ob2o!", "2b3o2$o5bo$o5bo$o5bo2$2b3o!", "2o$o2bo$2b2o!", "2o$o$3bo$2b2o!"];
    let cells: Cells =
        (0..).zip(pieces).flat_map(|(place, text)| moved(&parse(text), 20 * place, 0)).collect();
    let identity =
        ask(&(&cells | &moved(&named("pulsar"), 0, 30)), "B3/S23", Question::HowDoesItEnd, 1000)
            .unwrap();
    assert_eq!(
        census(&identity),
        "4 × Blinker, 2 × Block, 1 × Aircraft carrier, 1 × Beacon, 1 × Pulsar"
    );

    let pointed = |x, y| {
        object_at(&Machine::default(), &document(&cells, "B3/S23"), &Point::new(x, y), &|_| true)
            .unwrap()
    };
    let (label, bounds) = pointed(4, 1).unwrap();
    assert_eq!((label.name, bounds), (Some("Block"), Rect::new(Point::new(3, 0), 2, 2)));
    assert!(pointed(12, 0).is_none());
}

#[test]
fn other_rules_have_their_own_objects() {
    let bomber = naive::run(&parse("b3o$o$o$o8bo$9bo$9bo!"), "B36/S23".parse().unwrap(), 20);
    assert_eq!(what_is(&parse("o2bo$b2o!"), "B2/S").headline(), "a c spaceship of period 1");
    assert_eq!(what_is(&bomber, "B36/S23").headline(), "a (1,1)c/6 spaceship of period 48");
    let replicator =
        ask(&parse("2b3o$bo2bo$o3bo$o2bo$3o!"), "B36/S23", Question::WhatIsIt, 3000).unwrap();
    assert!(replicator.kind == Kind::Unknown && replicator.generations_seen >= 3000);
}

#[test]
fn a_given_period_is_confirmed_reduced_or_refused() {
    let given = |name, period| {
        ask(&named(name), "B3/S23", Question::Period(period), u64::MAX)
            .map(|identity| identity.headline())
    };
    assert_eq!(given("loafer", 7_000_000_000).unwrap(), "a c/7 spaceship of period 7");
    assert_eq!(given("gosper glider gun", 60).unwrap(), "a true period-30 gun");
    assert!(matches!(given("pulsar", 1000), Err(Halt::WrongPeriod(1000))));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_small_soup_ends_when_and_as_the_naive_stepper_says(
        seed in 0..1000_u64,
        rule in prop::sample::select(&["B3/S23", "B36/S23", "B3678/S34678", "B3/S2-i34q", "B3/S23:T20,16", "B3/S23:P20,16", "B0123478/S01234678", "B017/S01"][..]),
    ) {
        let (parsed, first): (Rule, _) = (rule.parse().unwrap(), soup(7, 7, seed));
        let identity = ask(&first, rule, Question::HowDoesItEnd, 4000).unwrap();
        let (mut seen, mut cells) = (BTreeMap::new(), first.clone());
        let cycle = (0..300).find_map(|time| {
            let flashes = parsed.backgrounds(&time.into()) & 1;
            let earlier = seen.insert((cells.clone(), flashes), time);
            cells = naive::run_from(time, &cells, parsed, 1);
            earlier
        });
        if let Some(lifespan) = cycle {
            prop_assert_eq!(identity.settlement.as_ref().map(|end| end.lifespan), Some(lifespan.into()));
        }
        if let Some(end) = identity.settlement.filter(|end| end.lifespan < 300 && parsed.grid.is_plane()) {
            prop_assert_eq!(cells_of(&end.cells), naive::run(&first, parsed, end.lifespan as u32));
            // Later, every cell is within the bounds that the census gives for its object.
            let later = end.lifespan as u32 + 37;
            let places: Vec<_> = end.census.iter().flat_map(|row| row.places(&later.into())).collect();
            for (x, y) in naive::run(&first, parsed, later) {
                prop_assert!(places.iter().any(|place| place.contains(&Rect::new(Point::new(x, y), 1, 1))));
            }
        }
    }

    #[test]
    fn explain_foretells_the_next_generation(
        seed in 0..1000_u64,
        time in 0..2_u32,
        rule in prop::sample::select(&["B3/S23", "B2/S34H", "B3/S2-i34q", "B3/S23:T9,8", "B3/S23:P9,8", "B017/S01"][..]),
    ) {
        let parsed: Rule = rule.parse().unwrap();
        let now = naive::on_grid(&moved(&soup(12, 12, seed), -6, -6), parsed);
        let nearby = Document { generation: time.into(), ..document(&now, rule) };
        let explanation = Explanation::new(&nearby, Rect::new(Point::new(-9, -9), 18, 18));
        let living = explanation.cells().filter(|(.., fate)| matches!(fate, Fate::Born | Fate::Survives));
        let foretold: Cells = living.map(|(cell, ..)| (cell.x.try_into().unwrap(), cell.y.try_into().unwrap())).collect();
        prop_assert_eq!(foretold, naive::run_from(time, &now, parsed, 1));
    }
}
