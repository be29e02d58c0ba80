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
    let commented = memchr::memrchr(b'#', text.as_bytes()).unwrap_or(0);
    for line in lines(text)
        .take_while(|line| line.start <= commented)
        .filter(|line| line.text.starts_with('#'))
    {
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
        let mut rest = line;
        let mut number = || take_number(&mut rest).ok_or(malformed);
        let (level, numbers) = (number()?, [number()?, number()?, number()?, number()?]);
        match level {
            _ if !rest.is_empty() => Err(malformed.into()),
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

/// And the blanks after it.
#[inline]
fn take_number(text: &mut &str) -> Option<u32> {
    let (mut number, mut digits) = (0_u64, 0);
    while let Some(digit @ b'0'..=b'9') =
        text.as_bytes().get(digits).filter(|_| number <= u32::MAX.into())
    {
        (number, digits) = (10 * number + u64::from(digit - b'0'), digits + 1);
    }
    *text = text[digits..].trim_start();
    number.try_into().ok().filter(|_| digits > 0)
}

/// Which letter comes next is unpredictable, so they are taken without a branch.
fn parse_leaf(line: &str) -> Result<Node, String> {
    let (mut cells, mut x, mut y, mut is_too_large, mut is_strange) =
        (0_u64, 0_u32, 0_u32, false, false);
    for letter in line.bytes() {
        let is_cell = letter != b'$';
        cells |= u64::from(letter == b'*').wrapping_shl(y.wrapping_mul(8).wrapping_add(x));
        is_too_large |= is_cell & ((x | y) >= 8);
        is_strange |= !matches!(letter, b'$' | b'*' | b'.');
        (x, y) = ((x + 1) * u32::from(is_cell), y + u32::from(!is_cell));
    }
    if is_strange {
        let stranger = line.chars().find(|letter| !"$*.".contains(*letter)).unwrap_or_default();
        return Err(format!("{stranger:?} has no meaning in a leaf"));
    } else if is_too_large {
        return Err("a leaf is at most 8 cells wide and high".into());
    }
    Ok(Node::Small(
        LEAF_LEVEL,
        std::array::from_fn(|y| cells.to_le_bytes().get(y).map_or(0, |&row| row.into())),
    ))
}

pub fn write(document: &Document, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "[M2] (Herschel)\n#R {}", document.rule)?;
    if document.generation.bits() > 0 {
        writeln!(out, "#G {}", document.generation)?;
    }
    comments::write(&document.notes, out)?;
    let (tree, level) = centred(&document.pattern());
    let (trees, half_blocks, leaves, line) = Default::default();
    Writer { out, count: 0, trees, half_blocks, leaves, line }.tree(&tree, level).map(drop)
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
    /// Both by their cells.
    half_blocks: FxHashMap<[u64; 4], u64>,
    leaves: FxHashMap<u64, u64>,
    line: Vec<u8>,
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

    /// Whole ones are looked up first: most recur, and then their leaves need not be.
    fn half_block(&mut self, block: &Block, x: usize, y: usize) -> io::Result<u64> {
        let leaf = |i: usize| {
            u64::from_le_bytes(std::array::from_fn(|row| {
                (block[y + i / 2 * 8 + row] >> (x + i % 2 * 8)) as u8
            }))
        };
        let leaves = [0, 1, 2, 3].map(leaf);
        if leaves == [0; 4] {
            return Ok(0);
        } else if let Some(&number) = self.half_blocks.get(&leaves) {
            return Ok(number);
        }
        let quarters = [
            self.leaf(leaves[0])?,
            self.leaf(leaves[1])?,
            self.leaf(leaves[2])?,
            self.leaf(leaves[3])?,
        ];
        let number = self.node(LEAF_LEVEL + 1, quarters)?;
        self.half_blocks.insert(leaves, number);
        Ok(number)
    }

    /// A byte to a row.
    fn leaf(&mut self, cells: u64) -> io::Result<u64> {
        if cells == 0 {
            return Ok(0);
        }
        let number = *self.leaves.entry(cells).or_insert(self.count + 1);
        if number <= self.count {
            return Ok(number);
        }
        for row in &cells.to_le_bytes()[..8 - cells.leading_zeros() as usize / 8] {
            self.line.extend(
                [0, 1, 2, 3, 4, 5, 6, 7].map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }),
            );
            self.line.truncate(self.line.len() - row.leading_zeros() as usize);
            self.line.push(b'$');
        }
        self.end_line()
    }

    fn node(&mut self, level: u32, quarters: [u64; 4]) -> io::Result<u64> {
        let mut digits = itoa::Buffer::new();
        self.line.extend(digits.format(level).as_bytes());
        for quarter in quarters {
            self.line.push(b' ');
            self.line.extend(digits.format(quarter).as_bytes());
        }
        self.end_line()
    }

    fn end_line(&mut self) -> io::Result<u64> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.clear();
        self.count += 1;
        Ok(self.count)
    }
}
