//! The diagnostics that several harnesses have, each worded once.

use crate::document::{Code, Diagnostic, Key, Location, Node};
use crate::reading::respelling;

/// On a config.
impl Diagnostic {
    pub(crate) fn listed(key: &str, item: &Location) -> Self {
        let fix = format!("Remove it from `{key}`");
        Self::new(Code::Explanation, item, format!("listed in `{key}`"), fix)
    }

    pub(crate) fn unlisted(key: &str, list: &Location) -> Self {
        let fix = format!("Add it to `{key}`");
        Self::new(Code::Explanation, list, format!("not listed in `{key}`"), fix)
    }

    pub(crate) fn refusal(harness: &str, fault: &Diagnostic) -> Self {
        fault.leads_to(Code::RefusesToStart, &format!("{harness} refuses to start"))
    }

    pub(crate) fn invalid_entry(harness: &str, fault: &Diagnostic) -> Self {
        let outcome = format!("{harness} cannot start the server");
        fault.leads_to(Code::InvalidEntry, &outcome)
    }

    /// `otherwise` is another way to give the variable a value, as a clause.
    pub(crate) fn unset_variable(
        name: &str,
        at: &Location,
        outcome: &str,
        otherwise: &str,
    ) -> Self {
        let message = format!("`{name}` is not set, so {outcome}");
        Self::new(Code::UnsetVariable, at, message, format!("Export `{name}`, or {otherwise}"))
    }

    pub(crate) fn repeated_key(winner: &Location, message: impl Into<String>) -> Self {
        Self::new(Code::RepeatedKey, winner, message, "Merge the two, or rename one")
    }

    /// `key` is the list or file that holds the switch.
    pub(crate) fn unmatched_switch(key: &str, at: &Location) -> Self {
        let message = format!("this name in `{key}` matches no server, so the switch does nothing");
        Self::new(Code::UnmatchedSwitch, at, message, "Correct the name, or remove it")
    }

    pub(crate) fn rewritten_name(harness: &str, at: &Location) -> Self {
        let message = format!("{harness} rewrites this name, so rules must use the new spelling");
        let fix = "Use only letters, digits and `-` in the name";
        Self::new(Code::InvalidServerName, at, message, fix)
    }
}

/// The faults of a definition.
impl Diagnostic {
    /// For a `program` that holds arguments too. `openers` start the harness's placeholders, whose
    /// defaults may hold spaces.
    pub(crate) fn unsplit_command(program: &Node, openers: &[char]) -> Option<Self> {
        let (first, rest) = program.as_str()?.split_once(' ')?;
        // A path may hold spaces, but a name that is looked up on `PATH` does not.
        let is_path = first.contains(['/', '\\']) && !rest.starts_with("--");
        let cause = "arguments in the program's name, which is never split";
        (!is_path && !first.contains(openers))
            .then(|| Self::malformed(&program.at, cause, SPLIT_COMMAND))
    }

    pub(crate) fn partial_url(key: &str, url: &Node) -> Self {
        let fix = "Start it with `https://`, and set any variable in it";
        Self::malformed(&url.at, format!("a `{key}` that is not a whole URL"), fix)
    }

    /// `keys` are those of which a definition needs one, as they are to be printed.
    pub(crate) fn lacking(keys: &str, definition: &Node) -> Self {
        let (path, cause) = (definition.at.keys.to_vec(), format!("a missing {keys}"));
        if let Some(fix) = respelling::misspelt_target(definition) {
            return Self::malformed(&definition.at, cause, fix);
        }
        let fix = match path.last().and_then(Key::name) {
            Some(key @ ("env" | "environment" | "headers")) => {
                format!("Move `{key}` inside the entry of the server that it belongs to")
            }
            _ if definition.find(&["transport", "url"]).is_some() => {
                "Move the keys of `transport` up into the entry".to_owned()
            }
            _ => format!("Add {keys}"),
        };
        Self::malformed(&definition.at, cause, fix)
    }
}

pub(crate) const SPLIT_COMMAND: &str =
    "Keep the program alone in `command`, and list the rest in `args`";

/// On tools.
impl Diagnostic {
    /// `cause` is a clause.
    pub(crate) fn dropped(harness: &str, at: &str, cause: &str, fix: &str) -> Self {
        let message = format!("{harness} drops the tool because {cause}");
        Self::on_tool(Code::ToolDropped, at, message, fix)
    }

    pub(crate) fn nameless(harness: &str) -> Self {
        Self::dropped(harness, "/name", "it has no name", "Give it a `name`")
    }

    pub(crate) fn renamed(harness: &str, exposed_as: &str) -> Self {
        let message = format!("{harness} replaces characters of the name, giving `{exposed_as}`");
        Self::on_tool(Code::Renamed, "/name", message, "Use only letters, digits, `_` and `-`")
    }

    /// `None` within the limit. `outcome` says what the harness does beyond it, after its name.
    pub(crate) fn name_too_long(
        harness: &str,
        length: usize,
        limit: usize,
        outcome: &str,
    ) -> Option<Self> {
        let excess = length.checked_sub(limit).filter(|excess| *excess > 0)?;
        let message = format!(
            "the full name has {length} characters, {excess} over the limit of {limit}, so \
             {harness} {outcome}"
        );
        let fix = format!("Shorten the server's or the tool's name by {excess}");
        Some(Self::on_tool(Code::NameTooLong, "/name", message, fix))
    }

    /// For an `item` of a filter that names no tool. `spelling` says how to name one.
    pub(crate) fn unmatched_filter(item: &str, at: &Location, spelling: &str) -> Self {
        let message = format!("`{item}` in this filter matches no tool");
        let fix = format!("Write {spelling}, or remove the item");
        Self::new(Code::UnmatchedFilter, at, message, fix)
    }
}
