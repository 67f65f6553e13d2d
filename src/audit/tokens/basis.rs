//! Which tokenizer a figure stands for, and how a harness's model picks one.

use harnesses::Harness;
use harnesses::harness::Session;
use harnesses::model::language_model::Family;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The first Claude generation with the newer tokenizer, and the last that it is known to serve.
const NEWER_CLAUDE: (u8, u8) = (4, 7);
const LAST_KNOWN_CLAUDE: u8 = 5;

/// The tokenizer that a figure stands for. Figures on different bases cannot be compared.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[schemars(rename = "TokenBasis")]
pub enum Basis {
    /// An estimate for Claude 3 to 4.6.
    #[serde(rename = "claude-3")]
    Claude3,
    /// An estimate for Claude 4.7 and later.
    #[serde(rename = "claude-4.7")]
    Claude47,
    /// An estimate for Gemini.
    #[serde(rename = "gemini")]
    Gemini,
    /// A count by OpenAI's tokenizer. Reports that name no basis have this one.
    #[default]
    #[serde(rename = "o200k_base")]
    O200k,
}

/// The model that a session's tokens are counted for.
pub struct Model {
    /// `None` if no file tells.
    pub name: Option<String>,
    pub basis: Basis,
    /// The basis is only the nearest to that of the model.
    is_assumed: bool,
}

impl Basis {
    pub fn label(self) -> &'static str {
        match self {
            Self::Claude3 => "Claude 3 to 4.6",
            Self::Claude47 => "Claude 4.7+",
            Self::Gemini => "Gemini",
            Self::O200k => "o200k_base",
        }
    }

    fn nearest_to(family: Family) -> Self {
        match family {
            Family::Claude(Some(generation)) if generation < NEWER_CLAUDE => Self::Claude3,
            Family::Claude(_) => Self::Claude47,
            Family::Gemini => Self::Gemini,
            Family::OpenAi | Family::Other => Self::O200k,
        }
    }
}

impl Model {
    /// A name that says nothing, such as that of a deployment, is taken for the harness's default.
    pub fn of(harness: &dyn Harness, session: &dyn Session) -> Self {
        let named = session.model().and_then(Family::of);
        let family = named.or_else(|| Family::of(harness.default_session().model()?));
        let is_assumed = match named {
            Some(Family::Claude(Some((major, _)))) => !(3..=LAST_KNOWN_CLAUDE).contains(&major),
            Some(Family::Claude(None) | Family::Gemini | Family::OpenAi) => false,
            Some(Family::Other) | None => true,
        };
        let basis = family.map(Basis::nearest_to).unwrap_or_default();
        Self { name: session.model().map(str::to_owned), basis, is_assumed }
    }

    /// Why the basis may not be the model's own, as a sentence.
    pub fn doubt(&self) -> Option<String> {
        let basis = self.basis.label();
        self.is_assumed.then(|| match &self.name {
            Some(name) => {
                format!("The tokenizer of `{name}` is not known, so the nearest is used: {basis}.")
            }
            None => format!("No file tells the model, so tokens are counted by {basis}."),
        })
    }
}
