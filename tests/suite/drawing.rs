//! An engine's image against a count of the cells.

use std::collections::BTreeMap;

use herschel::{
    device::Readback,
    engine::{Counts, Image, Viewport},
    pattern::{Document, Point},
    rule::{Grid, Rule},
};
use num_traits::ToPrimitive;

use crate::support::*;

/// The pixels that are not zero, with their share of live cells.
fn densities(image: &Image) -> BTreeMap<(u32, u32), f32> {
    let Viewport { width, height, .. } = image.viewport;
    let (counts, stride): (Vec<u32>, _) = match &image.counts {
        Counts::Host(counts) => (counts.clone(), width),
        Counts::Gpu(texture) => {
            let gpu = gpu().unwrap();
            let stride = width.next_multiple_of(64);
            let size = (4 * stride * height) as usize;
            let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC;
            let buffer = &gpu.buffer("test", size, usage).unwrap();
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(4 * stride),
                ..Default::default()
            };
            let mut encoder = gpu.encoder();
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
            (Readback::start(&gpu, encoder, buffer, size).unwrap().finish(&gpu).unwrap(), stride)
        }
    };
    let pixels = (0..).zip(counts).filter(|(_, count)| *count > 0);
    pixels.map(|(i, count)| ((i % stride, i / stride), count as f32 / image.full)).collect()
}

fn expected(cells: &Cells, viewport: &Viewport) -> BTreeMap<(u32, u32), f32> {
    let mut counts = BTreeMap::new();
    for &(x, y) in cells {
        let Point { x, y } = (&Point::new(x, y) - &viewport.corner).map(|n| n >> viewport.shift);
        if let Some((x, y)) =
            x.to_u32().zip(y.to_u32()).filter(|&(x, y)| x < viewport.width && y < viewport.height)
        {
            *counts.entry((x, y)).or_insert(0.0) += 1.0;
        }
    }
    counts
        .into_iter()
        .map(|(pixel, count)| (pixel, count / 4_f32.powi(viewport.shift as i32)))
        .collect()
}

#[test]
fn each_pixel_shows_the_density_of_its_cells_at_every_zoom() {
    let solid: Cells = (0..70 * 70).map(|i| (i % 70 - 400, i / 70)).collect();
    let start = &moved(&soup(330, 250, 3), -100, -60) | &moved(&parse(GLIDER), 3000, -2000);
    for grid in [Grid::default(), Grid::torus(901, 300)] {
        let rule = Rule::default().on(grid);
        let cells = &naive::run(&naive::on_grid(&start, rule), rule, 3) | &solid;
        for (name, mut engine) in variants::start_all(&Document::new(pattern_of(&start), rule)) {
            engine.advance_to(&3_u32.into()).unwrap();
            engine.paint(&pattern_of(&solid), herschel::pattern::Ink::Alive).unwrap();
            for shift in (0..=12).chain([20, 40, 300]) {
                let corner = Point::new(-37, -21).map(|n| (n << shift) + 5);
                let asked = Viewport { corner, shift, width: 150, height: 90 };
                let image = engine.draw(&asked).unwrap();
                let before = (&asked.corner - &image.viewport.corner).map(|n| n >> shift);
                assert!(
                    before == Point::default()
                        && image.viewport.width > 150
                        && image.viewport.height > 90
                );

                let (found, expected) = (densities(&image), expected(&cells, &image.viewport));
                assert!(found.keys().eq(expected.keys()), "{name}, {rule}, shift {shift}");
                let close = |(a, b): (&f32, &f32)| (a - b).abs() < 1e-4;
                assert!(
                    found.values().zip(expected.values()).all(close),
                    "{name}, {rule}, shift {shift}"
                );
            }
        }
    }
}
