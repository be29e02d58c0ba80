//! Golly's macrocell format: a quadtree, one node to a line. The tree is never expanded.

use std::io::{self, Write};

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::{
    Draft, ReadError, comments,
    states::{LAYERS, layers_of},
    text::lines,
};
use crate::{
    pattern::{BLOCK_LEVEL, BLOCK_SIDE, Block, Document, Forest, Marks, Pattern, Point, Tree},
    rule::States,
};

const LEAF_LEVEL: u32 = 3;
/// Enough for what light crosses in the most generations that we run.
const MAX_LEVEL: u32 = 3400;

enum Node {
    /// Narrower than a block: 16 rows of up to 16 cells.
    Small(u32, [u16; 16]),
    Large(u32, Tree),
}

/// Reads one layer of the cells.
struct Reader {
    states: States,
    layer: usize,
    /// Node `n` is at `n - 1`.
    nodes: Vec<Node>,
    forest: Forest,
}

pub fn read(text: &str, draft: &mut Draft) -> Result<(), ReadError> {
    for line in lines(text).filter(|line| line.text.starts_with('#')) {
        let taken = match comments::split(line.text) {
            ("R", name) => draft.name_rule(name).map_err(|error| error.to_string()),
            ("G", count) => {
                comments::generation(count).map(|generation| draft.generation = generation)
            }
            (tag, text) => {
                comments::take(&mut draft.notes, tag, text);
                Ok(())
            }
        };
        taken.map_err(|cause| ReadError::in_line(text, line.start, cause))?;
    }
    let mut layers: [Pattern; LAYERS] = Default::default();
    for (layer, pattern) in
        layers.iter_mut().enumerate().take(if draft.states == States::Two { 1 } else { LAYERS })
    {
        let mut reader =
            Reader { states: draft.states, layer, nodes: Vec::new(), forest: Forest::default() };
        for line in lines(text).filter(|line| !line.text.starts_with(['#', '['])) {
            let node = reader
                .parse(line.text)
                .map_err(|cause| ReadError::in_line(text, line.start, cause))?;
            reader.nodes.push(node);
        }
        *pattern = reader.root();
    }
    let [cells, envelope, marked] = layers;
    (draft.cells, draft.marks) = (cells, Marks { envelope, marked });
    Ok(())
}

/// Where the top-left cell of a root of this level is.
pub fn root_corner(level: u32) -> Point {
    let half = BigInt::from(1) << (level - 1);
    Point::new(-&half, 1 - half)
}

impl Reader {
    fn parse(&mut self, line: &str) -> Result<Node, String> {
        if line.starts_with(['.', '*', '$']) {
            return parse_leaf(if self.layer == 0 { line } else { "" });
        }
        let malformed = "a node should be a level and four node numbers";
        let mut words = line.split_whitespace().map(str::parse::<u32>);
        let mut number = || words.next().and_then(Result::ok).ok_or(malformed);
        let (level, numbers) = (number()?, [number()?, number()?, number()?, number()?]);
        match level {
            _ if words.next().is_some() => Err(malformed.into()),
            1 => self.parse_states(numbers),
            2..=MAX_LEVEL => self.join(level, numbers),
            _ => Err(format!("level {level} is not between 1 and {MAX_LEVEL}")),
        }
    }

    fn parse_states(&self, states: [u32; 4]) -> Result<Node, String> {
        let mut rows = [0; 16];
        for (i, state) in states.into_iter().enumerate() {
            rows[i / 2] |= u16::from(layers_of(state, self.states)?[self.layer]) << (i % 2);
        }
        Ok(Node::Small(1, rows))
    }

    fn join(&mut self, level: u32, numbers: [u32; 4]) -> Result<Node, String> {
        let (mut trees, mut block): (_, Block) = ([&Tree::Empty; 4], [0; BLOCK_SIDE]);
        for (i, number) in numbers.into_iter().enumerate().filter(|&(_, number)| number != 0) {
            match self.nodes.get(number as usize - 1) {
                Some(Node::Large(below, tree)) if below + 1 == level => trees[i] = tree,
                Some(Node::Small(below, rows)) if below + 1 == level => {
                    let side = 1 << below;
                    for (row, &cells) in block[i / 2 * side..].iter_mut().zip(&rows[..side]) {
                        *row |= u32::from(cells) << (i % 2 * side);
                    }
                }
                Some(_) => return Err(format!("node {number} is not of level {}", level - 1)),
                None => return Err(format!("node {number} has not been defined")),
            }
        }
        Ok(match level {
            ..BLOCK_LEVEL => Node::Small(level, std::array::from_fn(|y| block[y] as u16)),
            BLOCK_LEVEL => Node::Large(level, self.forest.leaf(&block)),
            _ => Node::Large(level, self.forest.branch(trees)),
        })
    }

    fn root(mut self) -> Pattern {
        match self.nodes.pop() {
            None => Pattern::default(),
            Some(Node::Large(level, tree)) => Pattern::new(tree, level, root_corner(level)),
            Some(Node::Small(level, rows)) => {
                let block = std::array::from_fn(|y| rows.get(y).map_or(0, |&row| row.into()));
                Pattern::new(self.forest.leaf(&block), BLOCK_LEVEL, root_corner(level))
            }
        }
    }
}

fn parse_leaf(line: &str) -> Result<Node, String> {
    let (mut rows, mut x, mut y) = ([0; 16], 0, 0);
    for letter in line.chars() {
        match letter {
            '$' => (x, y) = (0, y + 1),
            '.' | '*' if x >= 8 || y >= 8 => {
                return Err("a leaf is at most 8 cells wide and high".into());
            }
            '.' => x += 1,
            '*' => (rows[y], x) = (rows[y] | 1 << x, x + 1),
            other => return Err(format!("{other:?} has no meaning in a leaf")),
        }
    }
    Ok(Node::Small(LEAF_LEVEL, rows))
}

pub fn write(document: &Document, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "[M2] (Herschel)\n#R {}", document.rule)?;
    if document.generation.bits() > 0 {
        writeln!(out, "#G {}", document.generation)?;
    }
    comments::write(&document.notes, out)?;
    let (tree, level) = centred(&document.pattern());
    Writer { out, count: 0, trees: FxHashMap::default(), squares: FxHashMap::default() }
        .tree(&tree, level)
        .map(drop)
}

/// The pattern in a tree that lies where the format puts a root.
fn centred(pattern: &Pattern) -> (Tree, u32) {
    let Some(bounds) = pattern.bounds() else { return (Tree::Empty, BLOCK_LEVEL) };
    if *pattern.corner() == root_corner(pattern.level()) {
        return (pattern.tree().clone(), pattern.level());
    }
    let (start, end) = (&bounds.corner, bounds.end());
    let bits = [&start.x, &start.y, &end.x, &end.y].map(|n| (n.magnitude() + 1_u32).bits());
    let level = bits.into_iter().fold(BLOCK_LEVEL, |level, bits| level.max(bits as u32 + 1));
    (pattern.tree_at(&root_corner(level), level), level)
}

/// Numbers nodes as it writes them, each once.
struct Writer<'a, W> {
    out: &'a mut W,
    count: u64,
    trees: FxHashMap<usize, u64>,
    /// Leaves by their cells, and the nodes of 16×16 cells by their quarters.
    squares: FxHashMap<[u64; 4], u64>,
}

impl<W: Write> Writer<'_, W> {
    fn tree(&mut self, tree: &Tree, level: u32) -> io::Result<u64> {
        if tree.is_empty() {
            return Ok(0);
        } else if let Some(&number) = self.trees.get(&tree.id()) {
            return Ok(number);
        }
        let mut quarters = [0; 4];
        for (i, quarter) in quarters.iter_mut().enumerate() {
            *quarter = match level {
                BLOCK_LEVEL => self.half_block(tree.block(), i % 2 * 16, i / 2 * 16)?,
                _ => self.tree(&tree.quarters()[i], level - 1)?,
            };
        }
        let number = self.node(level, quarters)?;
        self.trees.insert(tree.id(), number);
        Ok(number)
    }

    fn half_block(&mut self, block: &Block, x: usize, y: usize) -> io::Result<u64> {
        let mut quarters = [0; 4];
        for (i, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.leaf(std::array::from_fn(|row| {
                (block[y + i / 2 * 8 + row] >> (x + i % 2 * 8)) as u8
            }))?;
        }
        self.once(quarters, |writer| writer.node(LEAF_LEVEL + 1, quarters))
    }

    fn leaf(&mut self, rows: [u8; 8]) -> io::Result<u64> {
        let cells = u64::from_le_bytes(rows);
        if cells == 0 {
            return Ok(0);
        }
        self.once([cells, u64::MAX, 0, 0], |writer| {
            let mut line = Vec::with_capacity(73);
            for row in &rows[..8 - cells.leading_zeros() as usize / 8] {
                line.extend(
                    (0..8 - row.leading_zeros())
                        .map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }),
                );
                line.push(b'$');
            }
            writer.line(line)
        })
    }

    fn once(
        &mut self,
        key: [u64; 4],
        write: impl FnOnce(&mut Self) -> io::Result<u64>,
    ) -> io::Result<u64> {
        if key == [0; 4] {
            return Ok(0);
        } else if let Some(&number) = self.squares.get(&key) {
            return Ok(number);
        }
        let number = write(self)?;
        self.squares.insert(key, number);
        Ok(number)
    }

    fn node(&mut self, level: u32, [nw, ne, sw, se]: [u64; 4]) -> io::Result<u64> {
        self.line(format!("{level} {nw} {ne} {sw} {se}").into_bytes())
    }

    fn line(&mut self, mut line: Vec<u8>) -> io::Result<u64> {
        line.push(b'\n');
        self.count += 1;
        self.out.write_all(&line).map(|()| self.count)
    }
}
