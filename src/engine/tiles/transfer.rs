//! Moving cells into tiles, out of them and between slots.

use std::ops::{ControlFlow, Range};

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{
    Slot, Store, TILE_SIDE, TileEngine,
    bitmap::{self, BLOCKS_ACROSS},
    layout::Key,
};
use crate::{
    device::safe_memory,
    engine::EngineError,
    pattern::{BLOCK_SIDE, Block, BlockBuilder, Ink, Pattern, Point, Soup},
};

const SIDE: i128 = TILE_SIDE as i128;
/// How many tiles are held on the host at once while they are read.
const CHUNK: usize = 2048;
/// In a pattern, with its share of the branches and of the table that finds equal ones.
const BYTES_PER_BLOCK: u64 = 240;

/// A block, and where its corner falls on a tile.
type Piece<'a> = (&'a Block, i32, i32);

impl<S: Store> TileEngine<S> {
    pub(super) fn paint_pattern(&mut self, brush: &Pattern, ink: Ink) -> Result<(), EngineError> {
        let brush = brush.within(self.map.layout.grid);
        let mut tiles = self.cut_into_tiles(&brush)?;
        match ink {
            Ink::Alive => self.claim(&tiles.iter().map(|(key, _)| *key).collect::<Vec<_>>())?,
            Ink::Dead => tiles.retain(|(key, _)| self.map.slot(*key).is_some()),
        }
        let slots: Vec<Slot> = tiles.iter().filter_map(|(key, _)| self.map.slot(*key)).collect();
        let draw = |index: usize| {
            let mut bitmap = bitmap::EMPTY;
            tiles[index]
                .1
                .iter()
                .for_each(|&(block, x, y)| bitmap::stamp(&mut bitmap, block, x, y));
            bitmap
        };
        if ink == Ink::Alive {
            self.map.note_painted(&slots);
        }
        self.store.paint(&slots, &draw, ink)
    }

    /// The blocks that touch each tile of the grid, in reading order.
    fn cut_into_tiles<'a>(
        &self,
        pattern: &'a Pattern,
    ) -> Result<Vec<(Key, Vec<Piece<'a>>)>, EngineError> {
        if pattern.is_empty() {
            return Ok(Vec::new());
        }
        // Squares 256 cells wide are hardly ever more than the tiles and their rings.
        self.store.check_room(pattern.squares(8).0.to_u128().unwrap_or(u128::MAX))?;
        if pattern.level() > 66 {
            return Err(EngineError::OutOfReach);
        }
        let [left, top] = self.map.layout.offset_of(pattern.corner())?;
        let (columns, rows) = self.map.layout.tile_ranges();
        let mut tiles = FxHashMap::<Key, Vec<Piece<'a>>>::default();
        let cut = pattern.for_each_band(&mut |y, band| {
            for row in tiles_over(top + y, BLOCK_SIDE as i128, &rows) {
                for &(x, leaf) in band {
                    for column in tiles_over(left + x, BLOCK_SIDE as i128, &columns) {
                        let key = Key { x: column, y: row };
                        let [tile_x, tile_y] = key.first_cell();
                        let (x, y) = ((left + x - tile_x) as i32, (top + y - tile_y) as i32);
                        tiles.entry(key).or_default().push((leaf.block(), x, y));
                    }
                }
            }
            let room = self.store.check_room(tiles.len() as u128);
            room.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        if let ControlFlow::Break(error) = cut {
            return Err(error);
        }
        let mut tiles: Vec<_> = tiles.into_iter().collect();
        tiles.sort_unstable_by_key(|(key, _)| *key);
        Ok(tiles)
    }

    pub(super) fn paint_soup(&mut self, soup: &Soup, corner: &Point) -> Result<(), EngineError> {
        let [left, top] = self.map.layout.offset_of(corner)?;
        let (columns, rows) = self.map.layout.tile_ranges();
        let keys = self.claim_area(
            tiles_over(left, soup.width.into(), &columns),
            tiles_over(top, soup.height.into(), &rows),
        )?;
        let slots: Vec<Slot> = keys.iter().filter_map(|&key| self.map.slot(key)).collect();
        let layout = &self.map.layout;
        let draw = |index: usize| {
            let [x, y] = keys[index].first_cell();
            let (x, y) = ((x - left) as i64, (y - top) as i64);
            let mut bitmap = std::array::from_fn(|row| {
                let wide = [0, 64, 128, 192].map(|dx| soup.cells_at(x + dx, y + row as i64));
                std::array::from_fn(|i| (wide[i / 2] >> (i % 2 * 32)) as u32)
            });
            bitmap::keep(&mut bitmap, layout.inside(keys[index]));
            bitmap
        };
        self.store.paint(&slots, &draw, Ink::Alive)
    }

    pub(super) fn claim_area(
        &mut self,
        columns: Range<i64>,
        rows: Range<i64>,
    ) -> Result<Vec<Key>, EngineError> {
        self.store.check_room(columns.clone().count() as u128 * rows.clone().count() as u128)?;
        let keys: Vec<_> = rows.flat_map(|y| columns.clone().map(move |x| Key { x, y })).collect();
        self.claim(&keys)?;
        Ok(keys)
    }

    pub(super) fn read_tiles(
        &mut self,
        wanted: impl Fn(Key) -> bool,
    ) -> Result<Pattern, EngineError> {
        let summaries = self.store.summaries()?;
        let live =
            |&(slot, key): &(Slot, Key)| summaries[slot as usize].population > 0 && wanted(key);
        let mut tiles: Vec<_> = self.map.iter().filter(live).collect();
        // A card may hold more than the host can.
        let blocks =
            |(slot, _): &(Slot, Key)| u64::from(summaries[*slot as usize].population.min(49));
        if tiles.iter().map(blocks).sum::<u64>() * BYTES_PER_BLOCK > safe_memory() {
            return Err(EngineError::TooLargeToCopy);
        }
        tiles.sort_unstable_by_key(|(_, key)| *key);
        let Some(left) = tiles.iter().map(|(_, key)| key.x).min() else {
            return Ok(Pattern::default());
        };
        let first = Key { x: left, y: tiles[0].1.y };
        let in_blocks = |tiles: i64, more: usize| (tiles as usize * BLOCKS_ACROSS + more) as u64;

        let mut builder = BlockBuilder::default();
        let mut rest = &tiles[..];
        while let Some(&(_, last)) = rest.get(CHUNK).or(rest.last()) {
            // Whole rows of tiles, because the builder takes blocks in reading order.
            let chunk;
            (chunk, rest) = rest.split_at(rest.partition_point(|(_, key)| key.y <= last.y));
            let slots: Vec<_> = chunk.iter().map(|(slot, _)| *slot).collect();
            let bitmaps = self.store.read(&slots)?;
            let chunk: Vec<_> = chunk.iter().map(|(_, key)| *key).zip(&bitmaps).collect();
            for tile_row in chunk.chunk_by(|a, b| a.0.y == b.0.y) {
                for row in 0..BLOCKS_ACROSS {
                    for (key, bitmap) in tile_row {
                        for column in 0..BLOCKS_ACROSS {
                            let x = in_blocks(key.x - first.x, column);
                            let y = in_blocks(key.y - first.y, row);
                            builder.push(x, y, 1, &bitmap::block(bitmap, column, row));
                        }
                    }
                }
            }
        }
        let [x, y] = first.first_cell();
        Ok(builder.finish(self.map.layout.origin() + &Point::new(x, y)))
    }

    /// Moves tiles into the lowest slots, so that the store can give back the rest.
    pub(super) fn compact(&mut self) -> Result<(), EngineError> {
        // What changed in the last step does not move with the cells.
        self.last_step = None;
        for moves in self.map.compaction().chunks(CHUNK) {
            let from: Vec<_> = moves.iter().map(|&(from, _)| from).collect();
            let bitmaps = self.store.read(&from)?;
            // Painting an empty tile would make it look occupied.
            let live: Vec<_> = (0..moves.len()).filter(|&i| bitmaps[i] != bitmap::EMPTY).collect();
            let to: Vec<_> = live.iter().map(|&i| moves[i].1).collect();
            self.store.paint(&to, &|index| bitmaps[live[index]], Ink::Alive)?;
            self.store.paint(&from, &|index| bitmaps[index], Ink::Dead)?;
            moves.iter().for_each(|&(from, to)| self.map.relocate(from, to));
            self.store.link(&self.map.take_new_links());
        }
        self.map.truncate();
        self.store.resize(self.map.slots())
    }
}

/// The tiles along one axis that `length` cells from `start` touch, of those that exist.
fn tiles_over(start: i128, length: i128, existing: &Option<Range<i64>>) -> Range<i64> {
    let [first, last] = [start, start + length - 1].map(|cell| match i64::try_from(cell) {
        // Far quicker than dividing 128 bits.
        Ok(cell) => cell.div_euclid(SIDE as i64),
        Err(_) => cell.div_euclid(SIDE) as i64,
    });
    let existing = existing.clone().unwrap_or(i64::MIN..i64::MAX);
    first.max(existing.start)..(last + 1).min(existing.end)
}
