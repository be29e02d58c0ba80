// Turns an engine's counts into shades: red for how alive, green for newborn, blue for trail.
// The last two come from the previous shades, so they work whatever drew the counts.
//
// Nothing here or in field.wgsl branches on a uniform. Mesa 22's lavapipe would compile the shader
// again for every draw, and never free it.

struct Shading {
    // Added to a pixel's position to find it in `previous`.
    offset: vec2i,
    full: f32,
    // A pixel is 2^this cells wide.
    shift: u32,
    // 1 if generations have passed since `previous`.
    advanced: f32,
    // What is left of a trail after that.
    fade: f32,
    // 0 to leave out newborn cells and trails.
    trails: f32,
    // How much of the new brightness replaces the previous.
    blend: f32,
}

@group(0) @binding(0) var<uniform> shading: Shading;
@group(0) @binding(1) var counts: texture_2d<u32>;
@group(0) @binding(2) var previous: texture_2d<f32>;

// The faintest that a pixel with any life is, and how bright it is when nothing is beside it.
const FAINTEST = 0.2;
const LONELY = 0.85;
// The density that is drawn as fully alive. Only a new soup and a few agars exceed it.
const BRIGHTEST_DENSITY = 0.6;

fn is_empty(pixel: vec2i) -> f32 {
    return f32(textureLoad(counts, clamp(pixel, vec2i(0), vec2i(textureDimensions(counts)) - 1), 0).x == 0u);
}

// Half linear, which gives a soup its texture, and half logarithmic, which does so for machinery.
fn shade_of_density(pixel: vec2i, count: u32) -> f32 {
    let share = min(f32(count) / shading.full / BRIGHTEST_DENSITY, 1.0);
    let octaves = clamp(2.0 * f32(shading.shift), 1.0, 11.0);
    let logarithmic = max(1.0 + log2(max(share, 1e-9)) / octaves, 0.0);
    let shade = mix(FAINTEST, 1.0, 0.6 * share + 0.4 * logarithmic * logarithmic);
    // A lone glider must show however far out the view is.
    let empty_sides = is_empty(pixel + vec2i(1, 0)) + is_empty(pixel - vec2i(1, 0))
        + is_empty(pixel + vec2i(0, 1)) + is_empty(pixel - vec2i(0, 1));
    return select(0.0, max(shade, LONELY * empty_sides / 4.0), count > 0u);
}

// How newborn a cell is, and how strong its trail.
fn marks_of_cell(alive: f32, before: vec3f) -> vec2f {
    // Eight bits would round a faint trail up for ever.
    let afterwards = vec2f(1.0 - before.r, max(before.r, before.b * shading.fade - 0.004));
    return mix(before.gb, afterwards, shading.advanced) * vec2f(alive, 1.0 - alive);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let count = textureLoad(counts, pixel, 0).x;
    let zoomed_out = min(f32(shading.shift), 1.0);
    let now = mix(f32(count > 0u), shade_of_density(pixel, count), zoomed_out);

    let earlier = pixel + shading.offset;
    let known = all(vec2u(earlier) < textureDimensions(previous));
    let before = select(vec3f(now, 0.0, 0.0), textureLoad(previous, select(vec2i(0), earlier, known), 0).rgb, known);
    let gap = now - before.r;
    let brightness = before.r + sign(gap) * min(abs(gap), abs(gap) * shading.blend + 0.004);
    return vec4f(brightness, marks_of_cell(now, before) * shading.trails * (1.0 - zoomed_out), 1.0);
}
