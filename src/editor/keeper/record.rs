//! The stored form of the work. Cells are macrocell text, and big integers are strings.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Keepsake;
use crate::{
    editor::history::{Edit, Origin, PasteMode, Position, Snapshot, Story, can_fill},
    format::{self, Format},
    pattern::{Cells, Document, Ink, Marks, Notes, Pattern, Point, Rect, Turn},
};

#[derive(Serialize, Deserialize)]
pub struct Record {
    origin: DocumentRecord,
    file: Option<PathBuf>,
    /// With their generations.
    edits: Vec<(String, EditRecord)>,
    /// With how many of the edits it has.
    snapshot: Option<(usize, DocumentRecord)>,
    generation: String,
    notes: Notes,
    saved_as: Option<PathBuf>,
    unsaved: bool,
}

#[derive(Serialize, Deserialize)]
struct DocumentRecord {
    cells: CellsRecord,
    rule: String,
    generation: String,
    notes: Notes,
    envelope: PatternRecord,
    marked: PatternRecord,
}

#[derive(Serialize, Deserialize)]
enum CellsRecord {
    Pattern(PatternRecord),
    Soup(String, PointRecord),
}

/// Macrocell text, and how far to move it. Its tree is stored as it is, and not cut anew.
#[derive(Serialize, Deserialize)]
struct PatternRecord(Arc<str>, PointRecord);
type PointRecord = [String; 2];
type RectRecord = [PointRecord; 2];

#[derive(Serialize, Deserialize)]
enum EditRecord {
    Paint(PatternRecord, Ink),
    Paste(PatternRecord, RectRecord, PasteMode),
    Clear(RectRecord),
    ClearOutside(RectRecord),
    Move(RectRecord, PointRecord),
    Turn(RectRecord, Turn),
    Fill(RectRecord, u8, u64),
    Step(RectRecord),
    Exchange(PatternRecord, PatternRecord),
    Rule(String),
}

fn point(point: &Point) -> PointRecord {
    [point.x.to_string(), point.y.to_string()]
}

fn rect(rect: &Rect) -> RectRecord {
    [point(&rect.corner), point(&rect.end())]
}

fn to_point([x, y]: &PointRecord) -> anyhow::Result<Point> {
    Ok(Point { x: x.parse()?, y: y.parse()? })
}

fn to_rect([corner, end]: &RectRecord) -> anyhow::Result<Rect> {
    Ok(Rect::between(to_point(corner)?, &to_point(end)?))
}

/// Remembers the text of the trees in the last record, since most are in the next one too.
#[derive(Default)]
pub struct Encoder {
    /// By the tree's id, with the tree, so that no other takes its address.
    texts: FxHashMap<usize, (Pattern, Arc<str>)>,
    earlier: FxHashMap<usize, (Pattern, Arc<str>)>,
}

impl Encoder {
    pub fn encode(&mut self, keepsake: &Keepsake) -> Record {
        self.earlier = std::mem::take(&mut self.texts);
        let Position { story, generation, notes } = &keepsake.position;
        let stories = story.beginnings();
        let entries = stories.iter().filter_map(Story::last);
        // A name that is not Unicode cannot be stored, and the work matters more.
        let path = |path: &Option<PathBuf>| path.clone().filter(|path| path.to_str().is_some());
        Record {
            origin: self.document(&story.origin.document),
            file: path(&story.origin.file),
            edits: entries
                .map(|entry| (entry.generation.to_string(), self.edit(&entry.edit)))
                .collect(),
            snapshot: keepsake
                .snapshot
                .as_ref()
                .map(|snapshot| (snapshot.story.len(), self.document(&snapshot.document))),
            generation: generation.to_string(),
            notes: Notes::clone(notes),
            saved_as: path(&keepsake.saved_as),
            unsaved: keepsake.unsaved,
        }
    }

    fn document(&mut self, document: &Document) -> DocumentRecord {
        DocumentRecord {
            cells: match &document.cells {
                Cells::Pattern(pattern) => CellsRecord::Pattern(self.pattern(pattern)),
                Cells::Soup(soup, corner) => CellsRecord::Soup(soup.to_string(), point(corner)),
            },
            rule: document.rule.to_string(),
            generation: document.generation.to_string(),
            notes: document.notes.clone(),
            envelope: self.pattern(&document.marks.envelope),
            marked: self.pattern(&document.marks.marked),
        }
    }

    fn pattern(&mut self, pattern: &Pattern) -> PatternRecord {
        let (id, shift) =
            (pattern.tree().id(), pattern.corner() - &format::root_corner(pattern.level()));
        let encode = || {
            let document =
                Document::new(pattern.translated(&shift.map(|n| -n)), Default::default());
            let mut text = Vec::new();
            // Writing to memory, in a format that holds any pattern, cannot fail.
            _ = Format::Macrocell.write(&document, &mut text);
            (pattern.clone(), String::from_utf8_lossy(&text).into())
        };
        let (_, text) =
            self.texts.entry(id).or_insert_with(|| self.earlier.remove(&id).unwrap_or_else(encode));
        PatternRecord(text.clone(), point(&shift))
    }

    fn edit(&mut self, edit: &Edit) -> EditRecord {
        match edit {
            Edit::Paint(brush, ink) => EditRecord::Paint(self.pattern(brush), *ink),
            Edit::Paste(cells, frame, mode) => {
                EditRecord::Paste(self.pattern(cells), rect(frame), *mode)
            }
            Edit::Clear(area) => EditRecord::Clear(rect(area)),
            Edit::ClearOutside(area) => EditRecord::ClearOutside(rect(area)),
            Edit::Move(area, corner) => EditRecord::Move(rect(area), point(corner)),
            Edit::Turn(area, turn) => EditRecord::Turn(rect(area), *turn),
            Edit::Fill(area, percent, seed) => EditRecord::Fill(rect(area), *percent, *seed),
            Edit::Step(area) => EditRecord::Step(rect(area)),
            Edit::Exchange(removed, added) => {
                EditRecord::Exchange(self.pattern(removed), self.pattern(added))
            }
            Edit::Rule(rule) => EditRecord::Rule(rule.to_string()),
        }
    }
}

impl Record {
    pub fn decode(self) -> anyhow::Result<Keepsake> {
        let mut stories =
            vec![Story::new(Origin { document: self.origin.decode()?, file: self.file })];
        let first = stories[0].origin.document.generation.clone();
        let mut latest = first.clone();
        for (generation, edit) in self.edits {
            let generation = generation.parse()?;
            ensure!(latest <= generation, "its edits are out of order");
            latest = generation;
            stories.push(stories[stories.len() - 1].then(latest.clone(), edit.decode()?));
        }
        let snapshot = self.snapshot.map(|(edits, document)| {
            anyhow::Ok(Snapshot {
                story: stories.get(edits).context("it lacks edits")?.clone(),
                document: document.decode()?,
            })
        });
        let (snapshot, generation) = (snapshot.transpose()?, self.generation.parse()?);
        ensure!(first <= generation, "it ends before it begins");
        let position = Position {
            story: stories.pop().unwrap_or_default(),
            generation,
            notes: self.notes.into(),
        };
        Ok(Keepsake { position, snapshot, saved_as: self.saved_as, unsaved: self.unsaved })
    }
}

impl DocumentRecord {
    fn decode(self) -> anyhow::Result<Document> {
        Ok(Document {
            cells: match self.cells {
                CellsRecord::Pattern(pattern) => Cells::Pattern(pattern.decode()?),
                CellsRecord::Soup(recipe, corner) => {
                    Cells::Soup(recipe.parse()?, to_point(&corner)?)
                }
            },
            rule: self.rule.parse()?,
            generation: self.generation.parse()?,
            notes: self.notes,
            marks: Marks { envelope: self.envelope.decode()?, marked: self.marked.decode()? },
        })
    }
}

impl PatternRecord {
    fn decode(&self) -> anyhow::Result<Pattern> {
        Ok(format::read_text(&self.0, None)?.document.pattern().translated(&to_point(&self.1)?))
    }
}

impl EditRecord {
    fn decode(self) -> anyhow::Result<Edit> {
        Ok(match self {
            Self::Paint(brush, ink) => Edit::Paint(brush.decode()?, ink),
            Self::Paste(cells, frame, mode) => Edit::Paste(cells.decode()?, to_rect(&frame)?, mode),
            Self::Clear(area) => Edit::Clear(to_rect(&area)?),
            Self::ClearOutside(area) => Edit::ClearOutside(to_rect(&area)?),
            Self::Move(area, corner) => Edit::Move(to_rect(&area)?, to_point(&corner)?),
            Self::Turn(area, turn) => Edit::Turn(to_rect(&area)?, turn),
            Self::Fill(area, percent, seed) => {
                let area = to_rect(&area)?;
                ensure!(can_fill(&area), "a fill is too large");
                Edit::Fill(area, percent, seed)
            }
            Self::Step(area) => Edit::Step(to_rect(&area)?),
            Self::Exchange(removed, added) => Edit::Exchange(removed.decode()?, added.decode()?),
            Self::Rule(rule) => Edit::Rule(rule.parse()?),
        })
    }
}
