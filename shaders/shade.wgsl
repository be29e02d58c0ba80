// Turns an engine's counts into shades: red for how alive, green for newborn, blue for trail.
// The last two come from the previous shades, so they work whatever drew the counts.

struct Shading {
    // Added to a pixel's position to find it in `previous`.
    offset: vec2i,
    full: f32,
    // 1 if a pixel is one cell.
    single_cells: u32,
    // 1 if generations have passed since `previous`.
    advanced: u32,
    // What is left of a trail after that.
    fade: f32,
}

@group(0) @binding(0) var<uniform> shading: Shading;
@group(0) @binding(1) var counts: texture_2d<u32>;
@group(0) @binding(2) var previous: texture_2d<f32>;

// The faintest that a pixel with any life is, so that a lone glider shows.
const FAINTEST = 0.3;
// The density that is drawn as fully alive. Only a new soup and a few agars exceed it.
const BRIGHTEST_DENSITY = 0.6;

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let count = textureLoad(counts, pixel, 0).x;
    if shading.single_cells == 0u {
        let density = min(f32(count) / shading.full / BRIGHTEST_DENSITY, 1.0);
        return vec4f(select(0.0, mix(FAINTEST, 1.0, density), count > 0u), 0.0, 0.0, 1.0);
    }
    let alive = f32(count > 0u);
    let earlier = pixel + shading.offset;
    if any(vec2u(earlier) >= textureDimensions(previous)) {
        return vec4f(alive, 0.0, 0.0, 1.0);
    }
    let before = textureLoad(previous, earlier, 0);
    if shading.advanced == 0u {
        return vec4f(alive, alive * before.g, (1.0 - alive) * before.b, 1.0);
    }
    // Eight bits would round a faint trail up for ever.
    let trail = max(before.r, before.b * shading.fade - 0.004);
    return vec4f(alive, alive * (1.0 - before.r), (1.0 - alive) * trail, 1.0);
}
