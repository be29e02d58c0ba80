//! Finding patterns by what is written about them.

/// Words such as `gun`, `p30`, `period 30` or `c/4`, all of which must be found.
pub struct Query(Vec<String>);

impl Query {
    pub fn new(text: &str) -> Self {
        Self(words(text))
    }

    /// A word with a digit must match a whole one, so that `p3` does not find period 30.
    pub fn matches(&self, text: &str) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let mut known = words(text);
        let periods =
            known.windows(2).filter(|pair| pair[0] == "period").map(|pair| format!("p{}", pair[1]));
        let diagonals = known
            .iter()
            .filter_map(|word| word.strip_prefix("(1,1)"))
            .flat_map(|speed| [speed, "diagonal"]);
        known.extend(periods.chain(diagonals.map(str::to_owned)).collect::<Vec<_>>());
        self.0.iter().all(|wanted| {
            let is_exact = wanted.contains(|c: char| c.is_ascii_digit());
            known.iter().any(|word| if is_exact { word == wanted } else { word.contains(wanted) })
        })
    }
}

fn words(text: &str) -> Vec<String> {
    let words = text
        .split([' ', '-', '_'])
        .map(|word| word.trim_matches([',', '.', ':']).replace('\'', ""));
    words.filter(|word| !word.is_empty()).map(|word| word.to_lowercase()).collect()
}
