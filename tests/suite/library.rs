//! The built-in patterns, and the atlas made from them.

use std::{collections::BTreeSet, sync::Mutex, time::Duration};

use herschel::{
    analysis::{
        Kind, Question,
        atlas::{Record, Source, Survey},
        identify,
    },
    engine::Machine,
    library::{Input, Query, built_in},
    pattern::Document,
};
use serde_json::Value;

use crate::support::*;

/// In the words that an entry states them in.
fn facts_found(record: &Record) -> String {
    let found = record.findings.as_ref().unwrap();
    let mut facts = vec![found.kind.title().to_owned()];
    if let Some(period) = found.reflects {
        facts = vec![format!("Reflector, period {period}")];
    } else if found.kind == Kind::Methuselah {
        facts.push(format!(
            "lifespan {}",
            found.headline.replace(|c: char| !c.is_ascii_digit(), "")
        ));
    } else if let Some(motion) = found.motion.filter(|_| found.kind != Kind::StillLife) {
        facts.push(format!("period {}", motion.period));
        let pseudo = found.streams.as_ref().filter(|streams| streams.period < motion.period);
        facts.extend(pseudo.map(|streams| format!("pseudo-period {}", streams.period)));
        facts.extend(motion.velocity().map(|velocity| format!("velocity {velocity}")));
    }
    facts.join(", ")
}

#[test]
fn every_entry_is_what_it_says_it_is() {
    let with_facts = built_in::entries().iter().filter(|entry| entry.facts != "Showpiece");
    let sources = with_facts.map(|entry| Source::BuiltIn(entry.name.into())).collect();
    let checked = Mutex::new(0);
    let check = |record: Record| {
        let entry = built_in::find(&record.name).unwrap();
        assert_eq!(facts_found(&record), entry.facts, "{}", entry.name);
        *checked.lock().unwrap() += 1;
    };
    Survey { threads: 2, time_each: Duration::ZERO }
        .run(&Machine::default(), sources, || true, check)
        .unwrap();
    assert!(checked.into_inner().unwrap() >= 150);
}

#[test]
fn every_entry_has_a_name_of_its_own_and_its_apgcode_reads_back() {
    for entry in built_in::entries() {
        assert!(
            std::ptr::eq(built_in::find(&entry.slug()).unwrap(), entry)
                && !entry.description.is_empty(),
            "{}",
            entry.name
        );
        if entry.cells().population() < 60_u32.into()
            && ["Still", "Oscillator", "Spaceship"].iter().any(|kind| entry.facts.starts_with(kind))
        {
            let ask = |document| {
                identify(&Machine::default(), &document, Question::WhatIsIt, &|_| true).unwrap()
            };
            let identity = ask(Document::new(entry.cells().clone(), Default::default()));
            let decoded = identity
                .apgcode
                .map(|code| Input::Text(code).load(&Default::default()).unwrap().document);
            assert_eq!(
                [identity.name, decoded.map_or(identity.name, |document| ask(document).name)],
                [Some(entry.name); 2]
            );
        }
    }
}

#[test]
fn a_search_takes_names_kinds_periods_and_velocities() {
    let found = |text: &str| -> BTreeSet<_> {
        let matches = |entry: &&built_in::Entry| {
            Query::new(text).matches(&format!("{} {}", entry.name, entry.facts))
        };
        built_in::entries().iter().filter(matches).map(|entry| entry.name).collect()
    };
    assert_eq!(found("KOKS gal"), ["Kok's galaxy"].into());
    assert_eq!(found("spaceship c/10 copper"), ["Copperhead"].into());
    assert!(found("p3").contains("Pulsar") && !found("p3").contains("Queen bee shuttle"));
    assert!(
        found("gun period 30").contains("Gosper glider gun") && found("c/4").contains("Glider")
    );
}

#[test]
fn the_atlas_takes_the_smallest_examples_of_a_folder_and_lists_what_it_cannot_read() {
    let folder = tempfile::tempdir().unwrap();
    let text = |name: &str| built_in::find(name).unwrap().text;
    let both = &parse(text("blinker")) | &moved(&parse(text("period-47 oscillator")), 10, 0);
    let both: String = both.iter().map(|(x, y)| format!("{x} {y}\n")).collect();
    std::fs::create_dir(folder.path().join("deeper")).unwrap();
    for (name, contents) in [
        ("deeper/both.lif", format!("#Life 1.06\n{both}")),
        ("other-rule.rle", "x = 4, y = 2, rule = B2/S\no2bo$b2o!".into()),
        ("broken.rle", "x = 3, y = 3, rule = Nonsense\n3o!".into()),
    ] {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    let output =
        herschel().args(["atlas", "--json", "--seconds", "1"]).arg(folder.path()).output().unwrap();
    let atlas: Value = serde_json::from_slice(&output.stdout).unwrap();
    let table = |title: &str| {
        atlas["tables"].as_array().unwrap().iter().find(|table| table["title"] == title).unwrap()
    };
    let entry = |title, period: u64| {
        table(title)["entries"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["period"] == period)
            .cloned()
    };

    assert_eq!(entry("Oscillators", 2).unwrap()["input"], "blinker");
    assert_eq!(
        (&entry("Oscillators", 94).unwrap()["name"], &entry("Oscillators", 94).unwrap()["mark"]),
        (&"both.lif".into(), &"trivial".into())
    );
    assert!(
        table("Oscillators")["gaps"].as_array().unwrap().contains(&serde_json::json!([93, 93]))
    );
    assert_eq!(entry("Guns firing (1,1)c/4 ships", 23).unwrap()["mark"], "pseudo");
    assert_eq!(entry("Glider reflectors", 1).unwrap()["name"], "Snark");
    assert!(entry("Spaceships", 1).is_none());
    assert!(
        matches!(&atlas["unreadable"].as_array().unwrap()[..], [only] if only["error"].as_str().unwrap().contains("Nonsense"))
    );
}
