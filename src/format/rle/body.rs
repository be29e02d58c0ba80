//! The cells of an RLE file: counts and tags, up to `!`.
//!
//! Which byte comes next is unpredictable, so the common ones are handled without a branch.

use std::hint::select_unpredictable as select;

use rayon::prelude::*;

use crate::{
    format::{
        Draft, comments,
        runs::MAX_EXTENT,
        states::{LAYERS, layers_of},
        text::lines,
    },
    pattern::{Ink, Pattern, Point, RowBuilder},
    rule::States,
};

/// The bytes scanned before their runs are handed on.
const BATCH: usize = 1024;
/// A longer count leaves the quick path, which does not check for overflow.
const QUICK_COUNT: u64 = 1 << 40;

/// In bytes, of a share for one core.
const SMALLEST_PIECE: usize = 1 << 19;
const TOO_FAR: &str = "a count here takes the pattern beyond 2^62 cells";

/// What a common byte does: the count is multiplied by `scale` and `digit` is added to it.
#[derive(Clone, Copy)]
struct Effect {
    common: bool,
    scale: u8,
    digit: u8,
    moves: bool,
    lives: bool,
}

const EFFECTS: [Effect; 256] = {
    let rare = Effect { common: false, scale: 1, digit: 0, moves: false, lives: false };
    let mut effects = [rare; 256];
    let mut byte = 0;
    while byte < 128 {
        effects[byte as usize] = match byte {
            b'0'..=b'9' => Effect { common: true, scale: 10, digit: byte - b'0', ..rare },
            b'b' | b'.' => Effect { common: true, scale: 0, moves: true, ..rare },
            b'o' | b'A' => Effect { common: true, scale: 0, moves: true, lives: true, ..rare },
            b'\n' | b'\r' | b' ' => Effect { common: true, ..rare },
            _ => rare,
        };
        byte += 1;
    }
    effects
};

struct Scanner {
    states: States,
    layers: [RowBuilder; LAYERS],
    comments: Vec<String>,
    x: u64,
    y: u64,
    count: u64,
    runs: [(u64, u64); BATCH],
}

/// Gives the live cells, the envelope and the marks, from the origin. An error gives its byte offset.
pub fn read(text: &str, draft: &mut Draft) -> Result<[Pattern; LAYERS], (usize, String)> {
    // Whole rows with no comment among them can be read without knowing what came before.
    let plain = memchr::memchr2(b'!', b'#', text.as_bytes()).unwrap_or(text.len());
    let count = match plain / SMALLEST_PIECE {
        ..=1 => 1,
        most => most.min(rayon::current_num_threads()),
    };
    let row_after =
        |at: usize| memchr::memchr(b'$', &text.as_bytes()[at..plain]).map(|found| at + found + 1);
    let starts = (1..count).filter_map(|piece| row_after(plain / count * piece));
    let cuts: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    let states = draft.states;
    let read_piece = |cut: &[usize]| {
        // Starting at its real row lines its blocks up with the others', which makes joining quick.
        let first = rows_in(&text.as_bytes()[..cut[0]]);
        let mut scanner = Scanner::new(states, first);
        let ending =
            scanner.scan(&text[cut[0]..cut[1]]).map_err(|(at, cause)| (cut[0] + at, cause))?;
        let layers = scanner.layers.map(|rows| rows.finish(Point::new(0, -i128::from(first))));
        Ok((layers, scanner.y - first, scanner.comments, ending.map(|at| cut[0] + at)))
    };
    let pieces: Vec<Result<_, _>> = match count {
        1 => vec![read_piece(&cuts)],
        _ => cuts.par_windows(2).map(read_piece).collect(),
    };

    let (mut whole, mut top, mut ending) = (<[Pattern; LAYERS]>::default(), 0, None);
    for (piece, &start) in pieces.into_iter().zip(&cuts) {
        let (layers, rows, comments);
        (layers, rows, comments, ending) = piece?;
        for (whole, layer) in whole.iter_mut().zip(layers) {
            *whole = whole.painted(&layer.translated(&Point::new(0, top)), Ink::Alive);
        }
        draft.notes.comments.extend(comments);
        top += rows;
        if top > MAX_EXTENT {
            return Err((start, TOO_FAR.into()));
        }
    }
    let Some(ending) = ending else {
        draft.warnings.push("the closing '!' is missing, so the file may be cut short".to_owned());
        return Ok(whole);
    };
    let after = lines(&text[ending + 1..]).take_while(|line| !line.text.starts_with("@RULE"));
    if after.clone().any(|line| super::is_header(line.text)) {
        draft
            .warnings
            .push("it holds more than one pattern, and only the first was read".to_owned());
    }
    draft.notes.comments.extend(after.map(|line| comment_text(line.text)));
    Ok(whole)
}

impl Scanner {
    fn new(states: States, y: u64) -> Self {
        Self {
            states,
            layers: Default::default(),
            comments: Vec::new(),
            x: 0,
            y,
            count: 0,
            runs: [(0, 0); BATCH],
        }
    }

    /// Tells where the closing `!` is, if it comes.
    fn scan(&mut self, text: &str) -> Result<Option<usize>, (usize, String)> {
        let mut at = 0;
        loop {
            at += self.scan_common(&text.as_bytes()[at..]);
            let rest = &text[at..];
            at += match rest.as_bytes().first() {
                None => return Ok(None),
                Some(b'!') => return Ok(Some(at)),
                Some(b'#') => {
                    let line = lines(rest).next().map_or("#", |line| line.text);
                    self.comments.push(comment_text(line));
                    line.len()
                }
                Some(_) => self.take_any(rest).map_err(|cause| (at, cause))?,
            };
        }
    }

    /// Takes a batch of bytes at most, stopping at a rare one, and tells how many it took.
    fn scan_common(&mut self, bytes: &[u8]) -> usize {
        if self.x > MAX_EXTENT - BATCH as u64 * QUICK_COUNT {
            return 0;
        }
        let (mut x, mut count, mut runs, mut taken) = (self.x, self.count, 0, 0);
        for &byte in &bytes[..bytes.len().min(BATCH)] {
            let effect = EFFECTS[usize::from(byte)];
            if !effect.common || count > QUICK_COUNT {
                break;
            }
            let run = count.max(1);
            self.runs[runs % BATCH] = (x, run);
            runs += usize::from(effect.lives);
            x += select(effect.moves, run, 0);
            count = count * u64::from(effect.scale) + u64::from(effect.digit);
            taken += 1;
        }
        (self.x, self.count) = (x, count);
        self.layers[0].push_all(self.y, &self.runs[..runs]);
        taken
    }

    /// Takes the digit, blank or tag that `text` starts with, and tells its length in bytes.
    fn take_any(&mut self, text: &str) -> Result<usize, String> {
        let run = self.count.clamp(1, MAX_EXTENT + 1);
        let (state, length) = match *text.as_bytes() {
            [digit @ b'0'..=b'9', ..] => {
                self.count = self.count.saturating_mul(10).saturating_add((digit - b'0').into());
                return Ok(1);
            }
            [b'$', ..] => (None, 1),
            [b'b' | b'.', ..] => (Some(0), 1),
            [low @ b'A'..=b'X', ..] => (Some(u32::from(low - b'A') + 1), 1),
            [high @ b'p'..=b'y', low @ b'A'..=b'X', ..] => {
                (Some(24 * u32::from(high - b'o') + u32::from(low - b'A') + 1), 2)
            }
            [b'o'..=b'z', ..] => (Some(1), 1),
            _ => {
                let letter = text.chars().next().unwrap_or_default();
                return letter
                    .is_whitespace()
                    .then_some(letter.len_utf8())
                    .ok_or_else(|| format!("{letter:?} has no meaning in RLE"));
            }
        };
        let (x, y) = if state.is_some() { (self.x + run, self.y) } else { (0, self.y + run) };
        if x.max(y) > MAX_EXTENT {
            return Err(TOO_FAR.into());
        }
        let layers = layers_of(state.unwrap_or(0), self.states)?;
        for (rows, _) in self.layers.iter_mut().zip(layers).filter(|(_, is_in)| *is_in) {
            rows.push(self.x, y, run);
        }
        (self.x, self.y, self.count) = (x, y, 0);
        Ok(length)
    }
}

/// A quick count, which only an oddly broken number can make wrong.
fn rows_in(bytes: &[u8]) -> u64 {
    let count_before = |end: usize| {
        let digits = bytes[..end].iter().rev().take_while(|byte| byte.is_ascii_digit()).take(9);
        digits
            .zip(0..)
            .map(|(digit, place)| u64::from(digit - b'0') * 10_u64.pow(place))
            .sum::<u64>()
            .max(1)
    };
    memchr::memchr_iter(b'$', bytes).map(count_before).sum()
}

fn comment_text(line: &str) -> String {
    if line.starts_with('#') { comments::split(line).1 } else { line }.to_owned()
}
