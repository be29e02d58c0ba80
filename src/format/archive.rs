//! gzip and zip.

use std::{
    borrow::Cow,
    io::{Cursor, Read},
};

use super::{MAX_BYTES, ReadError, detect, text};

/// A gzipped zip of gzipped files needs three.
const MAX_DEPTH: usize = 4;
/// What lies beside patterns in real archives. A script's `x = 3` would pass for an RLE header.
const NOT_PATTERNS: [&str; 14] = [
    "lua", "py", "pl", "js", "rule", "table", "tree", "colors", "icons", "html", "htm", "png",
    "gif", "zip",
];

/// The text inside any layers of compression.
pub fn unpack<'a>(bytes: &'a [u8], member: Option<&str>) -> Result<Cow<'a, [u8]>, ReadError> {
    let mut bytes = Cow::Borrowed(bytes);
    for _ in 0..MAX_DEPTH {
        bytes = match *bytes {
            _ if bytes.len() as u64 > MAX_BYTES => return Err(ReadError::TooLarge),
            [0x1f, 0x8b, ..] => gunzip(&bytes, MAX_BYTES)?.into(),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => unzip(&bytes, member)?.into(),
            _ => return Ok(bytes),
        };
    }
    Err(ReadError::Damaged("it is compressed again and again".into()))
}

fn damaged(error: impl ToString) -> ReadError {
    ReadError::Damaged(error.to_string())
}

fn inflate(source: impl Read, most: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    source.take(most + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 > most { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

fn gunzip(bytes: &[u8], most: u64) -> Result<Vec<u8>, ReadError> {
    inflate(flate2::bufread::MultiGzDecoder::new(bytes), most)
}

fn unzip(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<u8>, ReadError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    // Each pattern's name, and the contents of those that may be the one wanted.
    let (mut names, mut matches) = (Vec::new(), Vec::new());
    let mut room = MAX_BYTES;
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(damaged)?;
        let name = file.name().map_err(damaged)?.into_owned();
        let base = name.rsplit('/').next().unwrap_or(&name);
        let extension = base.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
        let litter = name.starts_with("__MACOSX/") || base.is_empty() || base.starts_with('.');
        if litter || extension.is_some_and(|extension| NOT_PATTERNS.contains(&&*extension)) {
            continue;
        } else if file.size() > room {
            return Err(ReadError::TooLarge);
        }
        let mut contents = inflate(file, room)?;
        if contents.starts_with(&[0x1f, 0x8b]) {
            contents = gunzip(&contents, room)?;
        }
        room -= contents.len() as u64;
        if wanted == Some(&name) {
            return Ok(contents);
        } else if matches!(
            detect::kind_of(&text::decode(&contents)),
            Ok(_) | Err(ReadError::MCell(_))
        ) {
            if wanted.is_none_or(|wanted| wanted == base) && matches.len() < 2 {
                matches.push(contents);
            }
            names.push(name);
        }
    }
    names.sort();
    match (<[_; 1]>::try_from(matches), wanted) {
        (Ok([contents]), _) => Ok(contents),
        _ if names.is_empty() => Err(ReadError::NoMember),
        (_, Some(wanted)) => Err(ReadError::UnknownMember(wanted.to_owned(), names)),
        (_, None) => Err(ReadError::SeveralMembers(names)),
    }
}
