//! Cells on their way somewhere: copied, or about to be pasted.

use num_bigint::BigUint;

use super::history::{Edit, PasteMode, Present};
use crate::{
    engine::{Choice, EngineError, Machine},
    format::{Format, WriteError},
    pattern::{Document, Notes, Pattern, Point, Rect, Turn},
    rule::{Grid, Rule},
};

/// With more cells than this the clipboard gets macrocell, which Golly pastes too.
const MAX_RLE_CELLS: u32 = 1 << 24;

#[derive(Clone, Debug)]
pub struct Clip {
    pub cells: Pattern,
    /// Holds the cells, and perhaps dead ones round them.
    pub frame: Rect,
    /// The rule that they were written for, if the text says.
    pub rule: Option<Rule>,
    pub notes: Notes,
}

impl Clip {
    pub fn move_to(&mut self, corner: Point) {
        self.cells = self.cells.translated(&(&corner - &self.frame.corner));
        self.frame.corner = corner;
    }

    pub fn centre_on(&mut self, cell: &Point) {
        self.move_to(cell - &Point::new(&self.frame.width / 2, &self.frame.height / 2));
    }

    pub fn turn(&mut self, turn: Turn) {
        (self.cells, self.frame) =
            (self.cells.turned(turn, &self.frame), turn.in_place(&self.frame));
    }

    /// What `document` would become if this were put down on it.
    pub fn pasted_on(
        &self,
        document: &Document,
        mode: PasteMode,
        machine: &Machine,
    ) -> Result<Document, EngineError> {
        let mut present = Present::new(&machine.without_gpu(), Choice::Auto, document)?;
        present.apply(&Edit::Paste(self.cells.clone(), self.frame.clone(), mode))?;
        present.document()
    }

    /// For other programs.
    pub fn text(&self) -> Result<String, WriteError> {
        let at_origin = self.cells.translated(&self.frame.corner.map(|n| -n));
        let document = Document::new(at_origin, self.rule.unwrap_or_default().on(Grid::default()));
        let mut text = Vec::new();
        if self.cells.population() > MAX_RLE_CELLS.into()
            || Format::Rle.write(&document, &mut text).is_err()
        {
            Format::Macrocell.write(&document, &mut text)?;
        }
        // Where the cells came from means nothing elsewhere, and forum posts leave the line out.
        let text = String::from_utf8_lossy(&text);
        Ok(text
            .strip_prefix("#CXRLE")
            .and_then(|rest| rest.split_once('\n'))
            .map_or(&*text, |(_, rest)| rest)
            .to_owned())
    }
}

/// `cells` one generation after `generation`, with nothing round them.
pub fn stepped_alone(
    machine: &Machine,
    cells: &Pattern,
    rule: Rule,
    generation: &BigUint,
) -> Result<Pattern, EngineError> {
    let document = Document {
        generation: generation.clone(),
        ..Document::new(cells.clone(), rule.on(Grid::default()))
    };
    let mut engine = machine.without_gpu().start(Choice::Auto, &document)?;
    engine.advance_to(&(generation + 1_u32))?;
    engine.pattern()
}
