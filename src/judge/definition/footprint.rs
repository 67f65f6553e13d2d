//! What definitions cost in tokens, before any harness renames or wraps them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tool::Tool;
use crate::audit::tokens::count;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ToolFootprint {
    /// The three parts as one compact JSON object, which adds a few tokens to their sum.
    #[serde(skip)]
    pub tokens: usize,
    pub name: usize,
    pub description: usize,
    pub schema: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Footprint {
    pub tools: usize,
    pub instructions: usize,
    pub total: usize,
    pub band: Band,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Band {
    Green,
    Yellow,
    Orange,
    Red,
}

impl ToolFootprint {
    pub fn of(tool: &Tool) -> Self {
        let json = |key: &str| tool.definition.get(key).map(ToString::to_string);
        let member = |key: &str| Some(format!("\"{key}\":{}", json(key)?));
        let members: Vec<_> =
            ["name", "description", "inputSchema"].into_iter().filter_map(member).collect();
        Self {
            tokens: count(&format!("{{{}}}", members.join(","))),
            name: count(tool.name),
            description: count(tool.description),
            schema: json("inputSchema").as_deref().map_or(0, count),
        }
    }
}

impl Footprint {
    pub fn new(tools: usize, instructions: Option<&str>) -> Self {
        let instructions = instructions.map_or(0, count);
        let total = tools + instructions;
        let band = match total {
            ..=1500 => Band::Green,
            1501..=4000 => Band::Yellow,
            4001..=8000 => Band::Orange,
            _ => Band::Red,
        };
        Self { tools, instructions, total, band }
    }
}

impl Band {
    pub fn range(self) -> &'static str {
        match self {
            Self::Green => "up to 1,500",
            Self::Yellow => "up to 4,000",
            Self::Orange => "up to 8,000",
            Self::Red => "over 8,000",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Green => "small",
            Self::Yellow => "medium",
            Self::Orange => "large",
            Self::Red => "very large",
        }
    }
}
