//! A rule as a logic circuit: a decision diagram, in which every gate selects one of two wires.
//! The GPU engine compiles it, and the others interpret it.

use super::{Counts, Table};

/// Wires 0 and 1 are the constants, and gate `i` drives wire `i + 2`. Nine inputs need at most 141.
pub type Wire = u8;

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

/// An answer for each value of the inputs still to be asked about; `None` where it does not matter.
type Answers = Vec<Option<bool>>;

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
    fn smallest(inputs: usize, answer: impl Fn(usize) -> Option<bool>) -> Self {
        let build = |order: &[u8]| {
            let index = |rank: usize| {
                order.iter().enumerate().map(|(bit, input)| (rank >> bit & 1) << input).sum()
            };
            let mut circuit = Self::default();
            let answers: Answers = (0..1 << inputs).map(|rank| answer(index(rank))).collect();
            circuit.output = circuit.wire_for(&answers, order, &mut vec![Vec::new(); inputs + 1]);
            circuit
        };
        let mut order: Vec<u8> = (0..inputs as u8).collect();
        let mut best = build(&order);
        for (a, b) in (0..inputs).flat_map(|a| (0..a).map(move |b| (a, b))) {
            order.swap(a, b);
            match build(&order) {
                better if better.gates.len() < best.gates.len() => best = better,
                _ => order.swap(a, b),
            }
        }
        best
    }

    /// `made` holds, by the number of inputs left, the answers that already have a wire.
    fn wire_for(
        &mut self,
        answers: &[Option<bool>],
        order: &[u8],
        made: &mut [Vec<(Answers, Wire)>],
    ) -> Wire {
        let constant = [false, true].into_iter().find(|&value| !answers.contains(&Some(!value)));
        let (None, Some((&input, rest))) = (constant, order.split_last()) else {
            return constant.unwrap_or_default().into();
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
