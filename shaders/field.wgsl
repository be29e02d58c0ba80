// Draws the newest shades where the camera now puts them, over any marks, with the grid and
// the world's edge.
// Positions are in pixels of the whole target.

struct Field {
    background: vec4f,
    live: vec4f,
    newborn: vec4f,
    trail: vec4f,
    grid: vec4f,
    sparse: vec4f,
    envelope: vec4f,
    mark: vec4f,
    ghost: vec4f,
    // Left, top, right and bottom of a bounded grid.
    world: vec4f,
    // The cells, the envelope, the marks and the ghost.
    layers: array<Layer, 4>,
    // The top-left of a cell whose coordinates are multiples of ten.
    grid_corner: vec2f,
    cell_size: f32,
    grid_strength: f32,
    // 1 if a pixel of the cells' shades is one cell.
    single_cells: u32,
}

struct Layer {
    corner: vec2f,
    pixel_size: f32,
    // 0 if it is not there.
    strength: f32,
}

@group(0) @binding(0) var<uniform> field: Field;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var cells: texture_2d<f32>;
@group(0) @binding(3) var envelope: texture_2d<f32>;
@group(0) @binding(4) var marks: texture_2d<f32>;
@group(0) @binding(5) var ghost: texture_2d<f32>;

// The mean over one screen pixel: sharp within a cell, blended only across its edge.
fn shade_at(shades: texture_2d<f32>, layer: Layer, position: vec2f) -> vec3f {
    let at = (position - layer.corner) / layer.pixel_size;
    let edge = round(at);
    let sharpened = edge + clamp((at - edge) * max(layer.pixel_size, 1.0), vec2f(-0.5), vec2f(0.5));
    let size = vec2f(textureDimensions(shades));
    let inside = all(at >= vec2f(0.0)) && all(at < size);
    return textureSampleLevel(shades, linear, sharpened / size, 0.0).rgb * f32(inside) * layer.strength;
}

// 1 on the last pixel before each line of a grid with this spacing, in either direction.
fn on_line(position: vec2f, spacing: f32) -> f32 {
    let at = position - field.grid_corner;
    return f32(any(floor((at + 1.0) / spacing) != floor(at / spacing)));
}

@fragment
fn fragment(@builtin(position) fragment_position: vec4f) -> @location(0) vec4f {
    let position = fragment_position.xy;
    let shade = shade_at(cells, field.layers[0], position);
    var colour = mix(field.background, field.envelope, min(2.0 * shade_at(envelope, field.layers[1], position).r, 1.0));
    colour = mix(colour, field.mark, shade_at(marks, field.layers[2], position).r);

    let as_cells = colour + (field.trail - colour) * 0.8 * shade.b
        + (field.live - colour) * shade.r
        + (field.newborn - field.live) * shade.g;
    var as_density = mix(colour, field.sparse, smoothstep(0.0, 0.22, shade.r));
    as_density = mix(as_density, field.newborn, clamp((shade.r - 0.2) / 0.55, 0.0, 1.0));
    as_density = mix(as_density, field.live, smoothstep(0.55, 1.0, shade.r));
    colour = mix(as_density, as_cells, f32(field.single_cells));
    colour = mix(colour, field.ghost, min(1.5 * shade_at(ghost, field.layers[3], position).r, 0.8));

    let line = mix(field.grid, field.live, 0.06 * on_line(position, 10.0 * field.cell_size));
    colour = mix(colour, line, field.grid_strength * on_line(position, field.cell_size));

    let beyond = max(field.world.xy - position, position - field.world.zw);
    let outside = max(beyond.x, beyond.y);
    let surround = select(mix(field.background * 0.6, field.grid, 0.3), field.sparse, outside < 1.5);
    return vec4f(select(colour, surround, outside > 0.0).rgb, 1.0);
}
