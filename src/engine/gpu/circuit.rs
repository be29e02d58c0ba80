//! A rule as a logic circuit: a decision diagram, in which every gate selects one of two wires.

use crate::rule::{Counts, Table};

/// Wires 0 and 1 are the constants, and gate `i` drives wire `i + 2`.
pub type Wire = u16;

#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub input: u8,
    pub if_dead: Wire,
    pub if_alive: Wire,
}

#[derive(Clone, Debug, Default)]
pub struct Circuit {
    pub gates: Vec<Gate>,
    pub output: Wire,
}

/// For each value of the inputs still to be asked about; `None` where it does not matter.
type Answers = Vec<Option<bool>>;
/// By the number of inputs left, the answers that already have a wire.
type Made = [Vec<(Answers, Wire)>; 10];

impl Circuit {
    /// Input `i` is bit `i` of the table's index.
    pub fn of_table(table: &Table) -> Self {
        Self::smallest(9, |cells| Some(table.lives(cells)))
    }

    /// Inputs 0 to 3 are the bits of the total of all nine cells, and input 4 is the centre.
    pub fn of_counts(counts: Counts) -> Self {
        Self::smallest(5, |inputs| counts.lives(inputs >= 16, inputs as u32 % 16))
    }

    /// The order in which inputs are asked about sets the size, so this swaps pairs while that helps.
    fn smallest(inputs: u8, answer: impl Fn(usize) -> Option<bool>) -> Self {
        let mut order: Vec<_> = (0..inputs).collect();
        let mut best = Self::in_order(&order, &answer);
        for (a, b) in (0..order.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            order.swap(a, b);
            match Self::in_order(&order, &answer) {
                better if better.gates.len() < best.gates.len() => best = better,
                _ => order.swap(a, b),
            }
        }
        best
    }

    /// `answer` is given the inputs as bits.
    fn in_order(order: &[u8], answer: impl Fn(usize) -> Option<bool>) -> Self {
        let mut values = vec![0];
        for input in order {
            values.extend(values.clone().into_iter().map(|value| value | 1 << input));
        }
        let answers: Answers = values.into_iter().map(answer).collect();
        let mut circuit = Self::default();
        circuit.output = circuit.wire_for(&answers, order, &mut Made::default());
        circuit
    }

    fn wire_for(&mut self, answers: &[Option<bool>], order: &[u8], made: &mut Made) -> Wire {
        let first = answers.iter().flatten().next().copied().unwrap_or_default();
        let varies = answers.iter().flatten().any(|&answer| answer != first);
        let Some((&input, rest)) = order.split_last().filter(|_| varies) else {
            return first.into();
        };
        let serves = |(known, _): &&(Answers, Wire)| {
            answers.iter().zip(known).all(|(a, k)| a.is_none() || a == k)
        };
        if let Some(&(_, wire)) = made[order.len()].iter().find(serves) {
            return wire;
        }
        let (dead, alive) = answers.split_at(answers.len() / 2);
        let wire = if dead.iter().zip(alive).all(|(a, b)| a == b || a.is_none() || b.is_none()) {
            let either: Answers = dead.iter().zip(alive).map(|(a, b)| a.or(*b)).collect();
            self.wire_for(&either, rest, made)
        } else {
            let gate = Gate {
                input,
                if_dead: self.wire_for(dead, rest, made),
                if_alive: self.wire_for(alive, rest, made),
            };
            self.gates.push(gate);
            self.gates.len() as Wire + 1
        };
        made[order.len()].push((answers.to_vec(), wire));
        wire
    }
}
