//! Moving and turning one selection again and again, without picking up the cells that it passes.

use super::{Edit, Story, edit::under};
use crate::{
    engine::{Engine, EngineError},
    pattern::{Ink, Pattern, Rect},
};

/// What the last move or turn put down.
pub struct Carried {
    /// The journal just after it.
    pub story: Story,
    rect: Rect,
    cells: Pattern,
    /// Those of `cells` that did not land on a live cell.
    own: Pattern,
}

impl Carried {
    pub fn after(self, story: &Story) -> Self {
        Self { story: story.clone(), ..self }
    }
}

/// If `edit` moves or turns: the edit to make in its place, and what that will put down.
/// `last` is what the edit before it put down, if that is still as it was left.
pub fn carry(
    engine: &mut dyn Engine,
    edit: &Edit,
    last: Option<Carried>,
) -> Result<Option<(Edit, Carried)>, EngineError> {
    let (Edit::Move(rect, _) | Edit::Turn(rect, _)) = edit else { return Ok(None) };
    let inside = engine.pattern_in(rect)?;
    let last = last.filter(|last| last.rect == *rect);
    let (cells, removed) =
        last.map_or((inside.clone(), inside.clone()), |last| (last.cells, last.own));
    let (added, rect) = match edit {
        Edit::Turn(_, turn) => (cells.turned(*turn, rect), turn.in_place(rect)),
        Edit::Move(_, corner) => (
            cells.translated(&(corner - &rect.corner)),
            Rect { corner: corner.clone(), ..rect.clone() },
        ),
        _ => return Ok(None),
    };
    let bystanders = under(engine, &added)?.painted(&removed, Ink::Dead);
    let carried = Carried {
        story: Story::default(),
        rect,
        own: added.painted(&bystanders, Ink::Dead),
        cells: added.clone(),
    };
    // With nothing else in the rectangle, the plain edit does the same and is far smaller to keep.
    let is_alone = [&cells, &removed].iter().all(|part| part.population() == inside.population());
    Ok(Some((if is_alone { edit.clone() } else { Edit::Exchange(removed, added) }, carried)))
}
