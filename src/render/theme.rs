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

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    clap::ValueEnum,
)]
pub enum Theme {
    #[default]
    Midnight,
    Ember,
    Paper,
    Classic,
}

#[derive(Clone, Copy)]
pub struct Colours {
    pub background: Colour,
    pub live: Colour,
    pub newborn: Colour,
    pub trail: Colour,
    pub grid: Colour,
    /// Zoomed out, a pixel with few live cells.
    pub sparse: Colour,
    /// A LifeHistory file's envelope and marked cells.
    pub envelope: Colour,
    pub mark: Colour,
    /// A paste that has not been put down.
    pub ghost: Colour,
}

impl Theme {
    pub const ALL: [Self; 4] = [Self::Midnight, Self::Ember, Self::Paper, Self::Classic];

    pub fn colours(self) -> Colours {
        #[rustfmt::skip]
        let [background, live, newborn, trail, grid, sparse, envelope, mark, ghost] = match self {
            Self::Midnight => [0x0B1020, 0xE8F1FF, 0x4FD6FF, 0x27408F, 0x182036, 0x27408F, 0x14343A, 0xB0485C, 0xFFC86B],
            Self::Ember =>    [0x120C0A, 0xFFE9B0, 0xFF9A3C, 0x7A2418, 0x261B17, 0x7A2418, 0x2A2A14, 0x8E4FB0, 0x7FD8E8],
            Self::Paper =>    [0xFBFAF6, 0x16181D, 0x1560BD, 0xFFD2B0, 0xE2DFD6, 0x9DB8DE, 0xDDEBDD, 0xE58A98, 0xD9730D],
            Self::Classic =>  [0x303030, 0xFFFFFF, 0xFFFFFF, 0x303030, 0x505050, 0x707070, 0x203060, 0xC04040, 0xFFC86B],
        }
        .map(Colour);
        Colours { background, live, newborn, trail, grid, sparse, envelope, mark, ghost }
    }
}
