//! The instruction sets that this processor has. A benchmark uses it too.

use fearless_simd::Level;

pub fn instruction_sets() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
            best.as_avx512().map(Level::Avx512),
        ]
        .into_iter()
        .flatten(),
    );
    #[cfg(not(target_arch = "x86_64"))]
    levels.push(best);
    levels
}
