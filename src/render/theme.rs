//! The colours of the field.

/// sRGB, as 0xRRGGBB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

impl Colour {
    pub fn rgb(self) -> [u8; 3] {
        let [_, rgb @ ..] = self.0.to_be_bytes();
        rgb
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub background: Colour,
    pub live: Colour,
    pub newborn: Colour,
    pub trail: Colour,
    pub grid: Colour,
    /// A LifeHistory file's envelope and marked cells.
    pub envelope: Colour,
    pub mark: Colour,
    /// A paste that has not been put down.
    pub ghost: Colour,
}

impl Theme {
    pub const MIDNIGHT: Self = Self {
        background: Colour(0x0B1020),
        live: Colour(0xE8F1FF),
        newborn: Colour(0x4FD6FF),
        trail: Colour(0x27408F),
        grid: Colour(0x182036),
        envelope: Colour(0x14343A),
        mark: Colour(0xB0485C),
        ghost: Colour(0xFFC86B),
    };
}
