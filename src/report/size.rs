//! Refuses a stored report that would take too much memory, before it is parsed.

use harnesses::document::JsonSize;
use serde::Deserialize;
use serde_json::value::RawValue;

const MAX_VALUES: usize = 4_000_000;
/// Tool definitions are kept as trees, which take far more than the rest of a report.
const MAX_DEFINITION_MEMORY: usize = 200 << 20;

/// No text of this length can exceed either limit.
pub const ALWAYS_FITS_BYTES: usize = 256 << 10;

/// The places in which any kind of report has tool definitions.
#[derive(Deserialize)]
struct Definitions<'t> {
    #[serde(default, borrow)]
    reports: Vec<Definitions<'t>>,
    #[serde(default, borrow)]
    servers: Vec<Definitions<'t>>,
    #[serde(default, borrow)]
    listings: Vec<Listing<'t>>,
}

#[derive(Deserialize)]
struct Listing<'t> {
    #[serde(default, borrow)]
    tools: Vec<&'t RawValue>,
}

/// The limit that the text exceeds, if any, as a noun phrase.
pub fn exceeded_limit(text: &[u8], whole: JsonSize) -> Option<&'static str> {
    if whole.values() > MAX_VALUES {
        return Some("the limit of 4 million values");
    }
    let memory = || {
        let of_lint = serde_json::from_slice::<Listing>(text).map_or(0, |listing| listing.memory());
        of_lint + serde_json::from_slice::<Definitions>(text).map_or(0, |report| report.memory())
    };
    (whole.memory() > MAX_DEFINITION_MEMORY && memory() > MAX_DEFINITION_MEMORY)
        .then_some("the limit of 200 MiB of memory for tool definitions")
}

impl Definitions<'_> {
    fn memory(&self) -> usize {
        self.reports
            .iter()
            .chain(&self.servers)
            .map(Self::memory)
            .chain(self.listings.iter().map(Listing::memory))
            .sum()
    }
}

impl Listing<'_> {
    fn memory(&self) -> usize {
        self.tools.iter().map(|tool| 100 + JsonSize::of(tool.get().as_bytes()).memory()).sum()
    }
}
