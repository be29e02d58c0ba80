//! The changes that can be made, and making them on an engine.

use serde::{Deserialize, Serialize};

use crate::{
    editor::clip::stepped_alone,
    engine::{Choice, Engine, EngineError, Machine},
    pattern::{Cells, Document, Ink, Marks, Pattern, Point, Rect, Soup, Turn},
    rule::Rule,
};

/// The most cells that a random fill may cover.
const MAX_FILL: u64 = 1 << 30;
/// An eraser wider than 2^this cells is first cut down to the live cells under it.
const SMALL_LEVEL: u32 = 9;

/// It says what was done and not what came of it, so that it stays small however many cells it moves.
#[derive(Clone, Debug)]
pub enum Edit {
    Paint(Pattern, Ink),
    Paste(Pattern, Rect, PasteMode),
    Clear(Rect),
    ClearOutside(Rect),
    /// The cells in the rectangle move to this corner, and join what is there.
    Move(Rect, Point),
    Turn(Rect, Turn),
    /// With the percentage alive, and a seed.
    Fill(Rect, u8, u64),
    /// The cells in the rectangle move on one generation, as if alone.
    Step(Rect),
    /// The first cells die, and then the second come alive.
    Exchange(Pattern, Pattern),
    Rule(Rule),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PasteMode {
    #[default]
    Or,
    Xor,
    Replace,
}

/// An engine, with what else an edit can change.
pub struct Present {
    pub engine: Box<dyn Engine>,
    pub rule: Rule,
    pub marks: Marks,
    pub machine: Machine,
    pub choice: Choice,
}

impl Present {
    pub fn new(
        machine: &Machine,
        choice: Choice,
        document: &Document,
    ) -> Result<Self, EngineError> {
        let engine = machine.start(choice, document)?;
        Ok(Self {
            engine,
            rule: document.rule,
            marks: document.marks.clone(),
            machine: machine.clone(),
            choice,
        })
    }

    /// If it fails, nothing has changed.
    pub fn load(&mut self, document: &Document) -> Result<(), EngineError> {
        match &document.cells {
            Cells::Pattern(pattern)
                if document.rule == self.rule
                    && self.engine.recall(pattern, &document.generation) =>
            {
                self.marks = document.marks.clone();
            }
            _ => *self = Self::new(&self.machine, self.choice, document)?,
        }
        Ok(())
    }

    /// Without notes.
    pub fn document(&mut self) -> Result<Document, EngineError> {
        let (generation, marks) = (self.engine.generation().clone(), self.marks.clone());
        Ok(Document { generation, marks, ..Document::new(self.engine.pattern()?, self.rule) })
    }

    /// The cells in `rects`, or else all of them.
    pub fn excerpt(&mut self, rects: Option<&[Rect]>) -> Result<Document, EngineError> {
        let Some(rects) = rects else { return self.document() };
        let add = |all: Pattern, rect| {
            self.engine.pattern_in(rect).map(|part| all.painted(&part, Ink::Alive))
        };
        let cells = rects.iter().try_fold(Pattern::default(), add)?;
        Ok(Document {
            generation: self.engine.generation().clone(),
            ..Document::new(cells, self.rule)
        })
    }

    /// If it fails, nothing has changed. Gives the bounds of the cells that a `Step` left.
    pub fn apply(&mut self, edit: &Edit) -> Result<Option<Rect>, EngineError> {
        let engine = &mut *self.engine;
        let (removed, added) = match edit {
            Edit::Paint(brush, Ink::Dead) if brush.level() > SMALL_LEVEL => {
                (under(engine, brush)?, Pattern::default())
            }
            Edit::Paint(brush, ink) => return engine.paint(brush, *ink).map(|()| None),
            Edit::Paste(cells, _, PasteMode::Or) => (Pattern::default(), cells.clone()),
            Edit::Paste(cells, frame, PasteMode::Replace) => {
                (engine.pattern_in(frame)?, cells.clone())
            }
            Edit::Paste(cells, _, PasteMode::Xor) => {
                let shared = under(engine, cells)?;
                let rest = cells.painted(&shared, Ink::Dead);
                (shared, rest)
            }
            Edit::Clear(rect) => (engine.pattern_in(rect)?, Pattern::default()),
            Edit::ClearOutside(rect) => {
                let (kept, generation) = (engine.pattern_in(rect)?, engine.generation().clone());
                let document = Document {
                    generation,
                    marks: self.marks.clone(),
                    ..Document::new(kept, self.rule)
                };
                return self.load(&document).map(|()| None);
            }
            Edit::Move(rect, corner) => with_image(engine.pattern_in(rect)?, |cells| {
                Ok(cells.translated(&(corner - &rect.corner)))
            })?,
            Edit::Turn(rect, turn) => {
                with_image(engine.pattern_in(rect)?, |cells| Ok(cells.turned(*turn, rect)))?
            }
            Edit::Fill(rect, percent, seed) => {
                (engine.pattern_in(rect)?, random_cells(rect, *percent, *seed))
            }
            Edit::Step(rect) => with_image(engine.pattern_in(rect)?, |cells| {
                stepped_alone(&self.machine, cells, self.rule, engine.generation())
            })?,
            Edit::Exchange(removed, added) => (removed.clone(), added.clone()),
            Edit::Rule(rule) => {
                let document = in_rule(self.document()?, *rule);
                return self.load(&document).map(|()| None);
            }
        };
        engine.paint(&removed, Ink::Dead)?;
        if let Err(error) = engine.paint(&added, Ink::Alive) {
            // The room that these had is still there.
            engine.paint(&removed, Ink::Alive)?;
            return Err(error);
        }
        Ok(if matches!(edit, Edit::Step(_)) { added.bounds() } else { None })
    }
}

fn with_image(
    cells: Pattern,
    map: impl FnOnce(&Pattern) -> Result<Pattern, EngineError>,
) -> Result<(Pattern, Pattern), EngineError> {
    let image = map(&cells)?;
    Ok((cells, image))
}

/// The engine's live cells that are also in `brush`.
pub fn under(engine: &mut dyn Engine, brush: &Pattern) -> Result<Pattern, EngineError> {
    let Some(bounds) = brush.bounds() else { return Ok(Pattern::default()) };
    let near = engine.pattern_in(&bounds)?;
    Ok(near.painted(&near.painted(brush, Ink::Dead), Ink::Dead))
}

pub fn can_fill(rect: &Rect) -> bool {
    &rect.width * &rect.height <= MAX_FILL.into()
}

fn random_cells(rect: &Rect, percent: u8, seed: u64) -> Pattern {
    let [width, height] = [&rect.width, &rect.height].map(|side| side.try_into().unwrap_or(0));
    Soup { width, height, seed }.thinned(percent, rect.corner.clone())
}

/// Cells that would lie beyond the new grid are first centred on it. What still does not fit is cut.
fn in_rule(document: Document, rule: Rule) -> Document {
    let cells = document.pattern();
    let fits = cells.within(rule.grid).population() == cells.population();
    let shift = cells.bounds().filter(|_| !fits).map_or_else(Point::default, |bounds| {
        &Point::new(bounds.width, bounds.height).map(|side| -(side / 2_u32)) - &bounds.corner
    });
    let place = |layer: &Pattern| layer.translated(&shift).within(rule.grid);
    Document {
        cells: Cells::Pattern(place(&cells)),
        marks: document.marks.map(place),
        rule,
        ..document
    }
}
