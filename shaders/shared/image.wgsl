// The image that the drawing passes add live cells to.
//
// params: first and count = the placements, a = log2 of a pixel's width in the pass's unit,
// b = words in a row of the image, c = its height.

struct Placement {
    slot: u32,
    x: i32,
    y: i32,
}

@group(1) @binding(0) var<storage, read> placements: array<Placement>;
@group(1) @binding(1) var<storage, read_write> pixels: array<atomic<u32>>;

// Adds to the pixel that holds the unit at (x, y).
fn add_cells(x: i32, y: i32, count: u32) {
    let pixel = vec2u(vec2i(x, y) >> vec2u(params.a));
    if count != 0u && pixel.x < params.b && pixel.y < params.c {
        atomicAdd(&pixels[pixel.y * params.b + pixel.x], count);
    }
}
