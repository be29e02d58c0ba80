//! Rule strings without their grid.

use base64::{
    Engine as _, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};

use super::{
    Counts, Neighbours, Table, hensel,
    table::cell::{self, CENTRE},
};

/// Rules that are known by name, with a word on each.
pub const PRESETS: [(&str, &str, &str); 20] = [
    ("Life", "B3/S23", "Conway's own"),
    ("HighLife", "B36/S23", "Like Life, with a small replicator"),
    ("Day & Night", "B3678/S34678", "Live and dead regions behave alike"),
    ("Seeds", "B2/S", "Every cell dies at once, yet most patterns explode"),
    ("Life without Death", "B3/S012345678", "Ink blots that grow ladders"),
    ("Maze", "B3/S12345", "Grows corridors"),
    ("Replicator", "B1357/S1357", "Every pattern copies itself"),
    ("2x2", "B36/S125", "Patterns of 2×2 blocks stay so"),
    ("Morley", "B368/S245", "Rich in slow spaceships"),
    ("Diamoeba", "B35678/S5678", "Large, restless diamonds"),
    ("Anneal", "B4678/S35678", "Blobs that smooth themselves"),
    ("Coral", "B3/S45678", "Grows slowly, with a rough edge"),
    ("Gnarl", "B1/S1", "One cell is enough"),
    ("34 Life", "B34/S34", "Small oscillators, then explosions"),
    ("DryLife", "B37/S23", "Like Life, but soups spread"),
    ("Pedestrian Life", "B38/S23", "Like Life, with a natural oblique ship"),
    ("EightLife", "B3/S238", "Most of Life's patterns work"),
    ("HoneyLife", "B38/S238", "Like Life, with other natural ships"),
    ("tlife", "B3/S2-i34q", "The T-tetromino flies"),
    ("Just Friends", "B2-a/S12", "No birth from two cells that share an edge"),
];
const ALIASES: [(&str, &str); 5] = [
    ("conway", "life"),
    ("conwaylife", "life"),
    ("conwayslife", "life"),
    ("dayandnight", "daynight"),
    ("move", "morley"),
];

/// Golly writes no padding, and accepts it.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// An error completes "the rule … ".
pub fn parse(text: &str) -> Result<Table, String> {
    let unsupported = |what: &str| Err(format!("is {what}, which Herschel does not run"));
    let lower = text.to_lowercase();
    let numbered = |letter| {
        lower
            .strip_prefix(letter)
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if let Some(data) = text.strip_prefix("MAP").or(text.strip_prefix("map")) {
        parse_map(data)
    } else if let Some(preset) = by_name(&lower) {
        parse(preset)
    } else if lower.ends_with("investigator") {
        unsupported("an Investigator rule")
    } else if numbered('g')
        || lower.matches(['/', '_']).count() == 2
            && lower.ends_with(|c: char| "0123456789hv".contains(c))
            && is_lists(&lower)
    {
        unsupported("a Generations rule")
    } else if numbered('r') && (lower.contains(',') || lower.contains('b')) {
        unsupported("a Larger than Life rule")
    } else if numbered('w') && lower[1..].bytes().all(|byte| byte.is_ascii_digit()) {
        unsupported("a one-dimensional rule")
    } else if is_lists(&lower) {
        parse_lists(&lower.replace(char::is_whitespace, ""))
            .map_err(|cause| format!("cannot be read: {cause}"))
    } else {
        unsupported("a rule file's name")
    }
}

fn by_name(lower: &str) -> Option<&'static str> {
    let key = |name: &str| name.to_lowercase().replace([' ', '&', '\'', '’', '-'], "");
    let wanted = key(lower);
    let wanted =
        ALIASES.iter().find(|(alias, _)| *alias == wanted).map_or(&*wanted, |(_, name)| name);
    PRESETS.iter().find(|(name, ..)| key(name) == wanted).map(|&(_, rule, _)| rule)
}

/// Whether it starts as birth and survival lists do, and not as a word.
fn is_lists(lower: &str) -> bool {
    let rest = lower.trim_start_matches(['b', 's']);
    !lower.is_empty()
        && (rest.is_empty() || rest.starts_with(|c: char| c.is_ascii_digit() || "/_".contains(c)))
}

fn parse_lists(text: &str) -> Result<Table, String> {
    let (text, neighbours) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(text), _) => (text, Neighbours::Hexagonal),
        (_, Some(text)) => (text, Neighbours::VonNeumann),
        _ => (text, Neighbours::Moore),
    };
    let (first, second) = (text.split_once(['/', '_']))
        .or_else(|| text.rfind(['b', 's']).map(|letter| text.split_at(letter)))
        .ok_or("it needs a slash between two lists, or B and S before them")?;
    // Without letters, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let list = |text: &str, letter| {
        hensel::parse(text.strip_prefix(letter).unwrap_or(text), neighbours.cells())
    };
    let (birth, survival) = (list(birth, 'b')?, list(survival, 's')?);
    Ok(Table::from_fn(
        |cells| if cells & CENTRE == 0 { birth[cells] } else { survival[cells ^ CENTRE] },
    ))
}

fn parse_map(data: &str) -> Result<Table, String> {
    let neighbours_of = |data: &str| {
        let bits = BASE64.decode(data).ok()?;
        Some((Neighbours::ALL.into_iter().find(|n| 8 * bits.len() == 2 << n.count())?, bits))
    };
    let (used, bits) = match neighbours_of(data) {
        // Golly 3.3 reads its bits in another order than a full MAP's, so its meaning is in doubt.
        Some((Neighbours::Hexagonal, _)) => {
            return Err("is a hexagonal MAP rule, which Herschel does not run".into());
        }
        Some((neighbours, bits)) => (neighbours.cells() | CENTRE, bits),
        None if data.rsplit_once('/').is_some_and(|(map, _)| neighbours_of(map).is_some()) => {
            return Err("is a Generations rule, which Herschel does not run".into());
        }
        None => return Err("cannot be read: MAP needs 86 or 6 characters of base64".into()),
    };
    Ok(Table::from_fn(|cells| {
        let index = (0..9)
            .rev()
            .filter(|bit| used >> bit & 1 == 1)
            .fold(0, |index, bit| index << 1 | cells >> bit & 1);
        bits[index / 8] << (index % 8) & 0x80 != 0
    }))
}

/// The plainest notation that can hold the rule.
pub fn write(table: &Table) -> String {
    if let Some(Counts { neighbours, birth, survival }) =
        Neighbours::ALL.into_iter().find_map(|n| table.counts(n))
    {
        let digits = |set: u16| {
            String::from_iter(
                ('0'..='8').zip(0..).filter(|(_, n)| set >> n & 1 == 1).map(|(digit, _)| digit),
            )
        };
        return format!("B{}/S{}{}", digits(birth), digits(survival), neighbours.suffix());
    }
    match [0, CENTRE].map(|centre| hensel::write(|cells| table.lives(cells | centre))) {
        [Some(birth), Some(survival)] => format!("B{birth}/S{survival}"),
        _ => {
            let byte = |first| {
                (first..first + 8).fold(0, |byte, cells| byte << 1 | u8::from(table.lives(cells)))
            };
            format!(
                "MAP{}",
                BASE64.encode((0..=cell::ALL).step_by(8).map(byte).collect::<Vec<_>>())
            )
        }
    }
}
