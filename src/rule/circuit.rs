//! A rule as a logic circuit: a decision diagram, in which every gate selects one of two wires.
//! The GPU engine compiles it, and the others interpret it.

use super::{Counts, Table, cell};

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

/// The wire to give for each value of the inputs still to be asked about; `None` where it does not matter.
type Answers = Vec<Option<Wire>>;
/// By the number of inputs left, the answers that already have a wire.
type Made = [Vec<(Answers, Wire)>; 10];

impl Circuit {
    /// Input `i` is bit `i` of the table's index.
    pub fn of_table(table: &Table) -> Self {
        Self::smallest((0..9).collect(), |circuit, order| {
            circuit.wire(order, &mut Made::default(), |cells| Some(table.lives(cells).into()))
        })
    }

    /// As [`Self::of_table`], with the bits of the total of all nine cells as inputs 9 to 12. It is
    /// far smaller for a rule that mostly just counts.
    pub fn of_table_and_total(table: &Table) -> Self {
        Self::smallest(vec![0, 2, 6, 8, 1, 3, 5, 7], |circuit, order| {
            let mut made = Made::default();
            let mut wire_of = |centre: usize, total: u32| {
                let around = total.checked_sub(centre.count_ones()).filter(|&count| count <= 8)?;
                let lives = |cells: usize| {
                    (cells.count_ones() == around).then(|| table.lives(cells | centre).into())
                };
                Some(circuit.wire(order, &mut made, lives))
            };
            let wires: Vec<_> = (0..16)
                .map(|total| [0, cell::CENTRE].map(|centre| wire_of(centre, total)))
                .collect();
            let choose =
                |inputs: usize| wires[inputs >> 9][usize::from(inputs & cell::CENTRE != 0)];
            circuit.wire(&[4, 9, 10, 11, 12], &mut Made::default(), choose)
        })
    }

    /// Inputs 0 to 3 are the bits of the total of all nine cells, and input 4 is the centre.
    pub fn of_counts(counts: Counts) -> Self {
        let lives = |inputs: usize| counts.lives(inputs >= 16, inputs as u32 % 16).map(Wire::from);
        Self::smallest((0..5).collect(), |circuit, order| {
            circuit.wire(order, &mut Made::default(), lives)
        })
    }

    /// The order in which inputs are asked about sets the size, so this swaps pairs while that helps.
    fn smallest(mut order: Vec<u8>, output: impl Fn(&mut Self, &[u8]) -> Wire) -> Self {
        let build = |order: &[u8]| {
            let mut circuit = Self::default();
            circuit.output = output(&mut circuit, order);
            circuit
        };
        let mut best = build(&order);
        for (a, b) in (0..order.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            order.swap(a, b);
            match build(&order) {
                better if better.gates.len() < best.gates.len() => best = better,
                _ => order.swap(a, b),
            }
        }
        best
    }

    /// `answer` is given the inputs in `order` as bits.
    fn wire(
        &mut self,
        order: &[u8],
        made: &mut Made,
        answer: impl Fn(usize) -> Option<Wire>,
    ) -> Wire {
        let mut values = vec![0];
        for input in order {
            values.extend(values.clone().into_iter().map(|value| value | 1 << input));
        }
        self.wire_for(&values.into_iter().map(answer).collect::<Answers>(), order, made)
    }

    fn wire_for(&mut self, answers: &[Option<Wire>], order: &[u8], made: &mut Made) -> Wire {
        let first = answers.iter().flatten().next().copied().unwrap_or_default();
        let varies = answers.iter().flatten().any(|&wire| wire != first);
        let Some((&input, rest)) = order.split_last().filter(|_| varies) else { return first };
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
