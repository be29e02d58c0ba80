//! The part of the step kernel that depends on the rule.

use std::fmt::Write;

use super::{
    circuit::{Circuit, Gate},
    passes::wgsl,
};
use crate::rule::{Neighbours, Rule};

pub fn source(rule: Rule, subgroups: bool) -> String {
    let (mut text, fields): (String, &[&str]) = match rule.table.counts(Neighbours::Moore) {
        _ if rule.is_life() => (wgsl!("rules/sums", "rules/life").into(), &["ones", "twos"]),
        Some(counts) => (
            function(&Circuit::of_counts(counts), 5) + wgsl!("rules/sums", "rules/life_like"),
            &["ones", "twos"],
        ),
        None => (
            function(&Circuit::of_table(&rule.table), 9) + wgsl!("rules/table"),
            &["left", "centre", "right"],
        ),
    };
    if subgroups {
        let shuffled: Vec<_> =
            fields.iter().map(|field| format!("subgroupShuffle(triple.{field}, lane)")).collect();
        let body = format!("return Triple({});", shuffled.join(", "));
        _ = writeln!(text, "fn shuffled_triple(triple: Triple, lane: u32) -> Triple {{ {body} }}");
    }
    let bounded = !rule.grid.is_plane();
    let walled = bounded && !rule.grid.wraps();
    for (name, value) in
        [("BOUNDED", bounded), ("WALLED", walled), ("BIRTH_ON_ZERO", rule.table.lives(0))]
    {
        _ = writeln!(text, "const {name} = {value};");
    }
    text
}

/// `fn circuit`, with an argument for each input. The compiler folds the constants away.
fn function(circuit: &Circuit, inputs: usize) -> String {
    let arguments: Vec<_> = (0..inputs).map(|input| format!("i{input}: vec4u")).collect();
    let mut text = format!(
        "fn circuit({}) -> vec4u {{\nlet w0 = vec4u(0);\nlet w1 = ~w0;\n",
        arguments.join(", ")
    );
    for (Gate { input, if_dead, if_alive }, wire) in circuit.gates.iter().zip(2..) {
        _ = writeln!(text, "let w{wire} = (~i{input} & w{if_dead}) | (i{input} & w{if_alive});");
    }
    text + &format!("return w{};\n}}\n", circuit.output)
}
