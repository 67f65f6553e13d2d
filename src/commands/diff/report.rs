//! The report of `diff`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::tokens::Basis;
use crate::base::redact::Safe;
use crate::judge::policy::Finding;

/// What changed between two reports. Between `lint` reports every `harness` is null, except in
/// findings and tokens.
#[derive(Serialize, JsonSchema)]
pub struct Diff {
    pub schema_version: u32,
    /// Once for each harness in which it is seen, and in the order of the kinds.
    pub changes: Vec<Change>,
    pub not_compared: Vec<NotCompared>,
    /// How many servers had their tools compared, each name counted once.
    pub servers_compared: usize,
    /// Tokens in every request. They follow from the changes, and are none themselves.
    pub tokens: Vec<Tokens>,
    /// How many tools `--ignore` passed over.
    pub ignored_tools: usize,
    /// The `--ignore` patterns that match no tool of either report.
    pub unmatched_ignores: Vec<Safe>,
    /// Ways in which the two runs were not alike.
    pub notes: Vec<Safe>,
    /// By harness id.
    pub harness_names: IndexMap<Safe, Safe>,
}

#[derive(Serialize, JsonSchema)]
pub struct Change {
    pub kind: Kind,
    pub harness: Option<Safe>,
    pub server: Option<Safe>,
    pub tool: Option<Safe>,
    pub edits: Vec<Edit>,
    /// The one that was added or resolved.
    pub finding: Option<Finding>,
}

/// What a model is told comes first, since that is what can turn against its user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    DescriptionChanged,
    InstructionsChanged,
    SchemaChanged,
    AnnotationsChanged,
    /// Any other field of a tool, such as `title` or `_meta`.
    DefinitionChanged,
    /// The command line, URL or transport.
    CommandChanged,
    VersionChanged,
    ServerAdded,
    ServerRemoved,
    /// It was configured before, and now loads.
    ServerEnabled,
    ServerDisabled,
    ToolAdded,
    ToolRemoved,
    /// The server listed it before, and now it reaches the model.
    ToolEnabled,
    ToolDisabled,
    /// A server's tools are now sent in full instead of deferred, or the reverse.
    DeferralChanged,
    FindingAdded,
    FindingResolved,
}

/// One value that differs.
#[derive(Serialize, JsonSchema)]
pub struct Edit {
    /// A JSON pointer into the tool's definition, or the name of a server's field.
    pub at: Safe,
    /// The whole value, as JSON unless both are strings. Null where it is absent.
    pub old: Option<Safe>,
    pub new: Option<Safe>,
    /// The words that differ, with a little context.
    pub words: Vec<Words>,
}

#[derive(Serialize, JsonSchema)]
pub struct Words {
    pub role: Role,
    pub text: Safe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Context,
    Removed,
    Added,
}

/// A server whose tools at least one of the reports does not hold.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Gap")]
pub struct NotCompared {
    pub harness: Option<Safe>,
    pub server: Safe,
    pub reason: Safe,
    /// If so, a change may have been missed, and the exit code is not 0.
    pub listed_in_old: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Tokens {
    pub harness: Safe,
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub old_basis: Option<Basis>,
    pub new_basis: Option<Basis>,
    /// Null unless both counts have one basis and cover the same servers, those added and removed aside.
    pub change: Option<i64>,
}

impl Change {
    /// The caller fills in what the change is about.
    pub(super) fn new(kind: Kind, edits: impl IntoIterator<Item = Edit>) -> Self {
        let edits = edits.into_iter().collect();
        Self { kind, harness: None, server: None, tool: None, edits, finding: None }
    }
}

impl Diff {
    pub fn harness_name(&self, id: &Safe) -> Safe {
        self.harness_names.get(id).unwrap_or(id).clone()
    }
}
