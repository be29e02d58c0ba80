//! Rule strings, and other rules on every engine.

use herschel::{
    pattern::Ink,
    rule::{Counts, Grid, Neighbours, PRESETS, Rule, Table},
};
use proptest::prelude::*;

use crate::{
    engines::{Action, bounded_grid, check},
    support::*,
};

const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn every_spelling_is_read_and_written_in_the_plainest() {
    let life = [
        "B3/S23", "b3/s23", "B3S23", "b3s23", "S23/B3", "s23b3", "B3/23", "B33/S32", "23/3",
        "B3_S23", "B3 / S23",
    ];
    let life_by_other_names = [
        "Life",
        "conway",
        "Conway's Life",
        "LifeHistory",
        "lifesuper",
        "B3/S23History",
        LIFE_AS_MAP,
    ];
    let others = [
        ("3/23", "B23/S3"),
        ("/2", "B2/S"),
        ("B2", "B2/S"),
        ("/", "B/S"),
        ("HighLife", "B36/S23"),
        ("Seeds", "B2/S"),
        ("day and night", "B3678/S34678"),
        ("tlife", "B3/S2-i34q"),
        ("B36/S23Super", "B36/S23"),
        ("34/2h", "B2/S34H"),
        ("b2s013v", "B2/S013V"),
        ("B3ceaiknjqry/S2-a2a3", "B3/S23"),
        ("B2cekin_S12", "B2-a/S12"),
        ("life:t8", "B3/S23:T8,8"),
        ("23/3:P30, 20", "B3/S23:P30,20"),
        ("B3/S23:T0,9", "B3/S23:T0,9"),
        ("B3/S23:T0,0", "B3/S23"),
    ];
    let presets = PRESETS.into_iter().flat_map(|(name, rule, _)| [(name, rule), (rule, rule)]);
    for (text, written) in life
        .into_iter()
        .chain(life_by_other_names)
        .map(|text| (text, "B3/S23"))
        .chain(others)
        .chain(presets)
    {
        assert_eq!(text.parse::<Rule>().map(|rule| rule.to_string()), Ok(written.into()), "{text}");
    }
}

#[test]
fn what_we_do_not_run_is_refused_by_name() {
    for (text, cause) in [
        ("345/2/4", "Generations"),
        ("/2/3", "Generations"),
        ("B2/S/C3", "Generations"),
        ("g3b2s", "Generations"),
        (&format!("{LIFE_AS_MAP}/3"), "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("W22", "one-dimensional"),
        ("WireWorld", "rule file"),
        ("Banks-I", "rule file"),
        ("StateInvestigator", "Investigator"),
        ("B39/S23", "only 8 neighbours"),
        ("B5/S2V", "only 4 neighbours"),
        ("B2z/S23", "'z' names no arrangement of 2"),
        ("B2o/S2m34H", "all eight neighbours"),
        ("B3-/S23", "minus"),
        ("23", "slash"),
        ("MAPAqk/+ZZ09+3q3+AL++LA0A", "hexagonal MAP"),
        ("MAPabc", "base64"),
        ("B3/S23:K8*,6", "Klein bottle"),
        ("B3/S23:C8,6", "cross-surface"),
        ("B3/S23:S8", "sphere"),
        ("B3/S23:T8+1,6", "shifted torus"),
        ("B3/S23:T8,6,4", "not of the form"),
        ("B3/S23:T99999999999", "too large"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(
            message.contains(cause) && message.contains(text.rsplit(':').next().unwrap()),
            "{message}"
        );
    }
}

#[test]
fn life_s_negative_behaves_exactly_like_life() {
    let (negative, start) = ("B0123478/S01234678".parse().unwrap(), parse(R_PENTOMINO));
    assert_eq!(naive::run(&start, negative, 50), naive::run(&start, Rule::default(), 50));
    check(negative, &start, &[Action::Advance(301)]);
}

#[test]
fn a_flashing_background_holds_through_steps_of_either_parity() {
    let rule: Rule = "B0124/S0123".parse().unwrap();
    let steps = [1, 240, 3, 3, 3, 48, 17].map(Action::Advance);
    for grid in [Grid::board(230, 30), Grid::torus(19, 226)] {
        check(rule.on(grid), &moved(&soup(16, 16, 1), -8, -8), &steps);
    }
}

fn any_rule() -> impl Strategy<Value = Rule> {
    let neighbours = prop::sample::select(&[
        Neighbours::Moore,
        Neighbours::Moore,
        Neighbours::Hexagonal,
        Neighbours::VonNeumann,
    ]);
    let counts = (neighbours, 0..512_u16, 0..512_u16)
        .prop_map(|(neighbours, birth, survival)| Counts { neighbours, birth, survival }.table());
    let map = any::<[u64; 8]>()
        .prop_map(|words| Table::from_fn(|cells| words[cells / 64] >> (cells % 64) & 1 == 1));
    prop_oneof![4 => counts, 1 => map].prop_map(|table| Rule { table, grid: Grid::default() })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_rule_survives_writing_and_reading(rule in any_rule(), grid in bounded_grid()) {
        prop_assert_eq!(rule.on(grid).to_string().parse(), Ok(rule.on(grid)));
    }

    #[test]
    fn a_hensel_rule_survives_writing_and_reading(text in "B([1-7]-?[ce]{1,2}|[35]-?[kainyqjr]{1,5}|4-?[kainyqjrtwz]{1,8}){0,6}/S([0-8]|[26]-?[kain]{1,3}){0,5}") {
        let rule: Rule = text.parse().unwrap();
        prop_assert!(!rule.to_string().starts_with("MAP"));
        prop_assert_eq!(rule.to_string().parse(), Ok(rule));
    }

    #[test]
    fn no_rule_string_causes_a_panic(text in "(MAP|History|[BSbsgrwHVé/_:TP,+ -]|[0-9]|[a-z]){0,12}") {
        if let Ok(rule) = text.parse::<Rule>() {
            prop_assert_eq!(rule.to_string().parse(), Ok(rule));
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_rule_is_exact_on_every_engine(rule in any_rule(), grid in prop::option::of(bounded_grid()), seed: u64, steps in [1..20_u32, 1..20_u32, 1..20_u32]) {
        let rule = rule.on(grid.unwrap_or_default());
        let [x, y] = [rule.grid.x, rule.grid.y].map(|axis| axis.length().map_or(214, |length| i64::from(length) / 2 - 12));
        let start = &soup(3, 3, seed) | &moved(&soup(20, 20, seed), x, y);
        let ([first, second, third], count) = (steps.map(Action::Advance), Action::Count(steps[0]));
        check(rule, &start, &[first, count, second, Action::Paint(soup(9, 9, !seed), Ink::Alive), third]);
    }
}
