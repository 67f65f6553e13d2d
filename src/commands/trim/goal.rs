//! What the user asked for, and which tools that concerns.

use globset::GlobMatcher;
use harnesses::model::offer::{Offered, tool_name};
use indexmap::IndexSet;

use super::HideCause;
use crate::audit::{Audit, Loadout};
use crate::base::suggest::did_you_mean;
use crate::judge::definition::effect::Effect;
use crate::judge::definition::tool::Tool;

#[derive(Clone, Default)]
pub struct Goal {
    /// Switch off the servers that were never called.
    pub unused: bool,
    /// Also hide the other servers' tools that were never called.
    pub unused_tools: bool,
    pub read_only: bool,
    pub keep: Vec<Pattern>,
    pub drop: Vec<Pattern>,
    pub max_tokens: Option<Budget>,
}

/// For each harness, in every request.
#[derive(Clone, Copy)]
pub enum Budget {
    Tokens(usize),
    /// Of what it has now.
    Percent(usize),
}

#[derive(Clone)]
pub struct Pattern(GlobMatcher);

/// A pattern that matches no listed tool of any harness.
pub struct Unmatched<'p> {
    pub pattern: &'p str,
    /// A sentence, with its full stop or question mark.
    pub hint: Option<String>,
}

impl Goal {
    /// Whether no flag asks to give anything up.
    pub fn is_plain(&self) -> bool {
        !self.unused
            && !self.read_only
            && self.keep.is_empty()
            && self.drop.is_empty()
            && self.max_tokens.is_none()
    }

    pub fn needs_records(&self) -> bool {
        self.unused || self.max_tokens.is_some() || self.is_plain()
    }

    pub fn keeps_server(&self, name: &str) -> bool {
        self.keep.iter().any(|pattern| pattern.names_server(name))
    }

    pub fn drops_server(&self, name: &str) -> bool {
        self.drop.iter().any(|pattern| pattern.names_server(name)) && !self.keeps_server(name)
    }

    pub fn budget(&self, loadout: &Loadout) -> Option<usize> {
        self.max_tokens.map(|budget| match budget {
            Budget::Tokens(tokens) => tokens,
            Budget::Percent(percent) => loadout.cost.up_front * percent / 100,
        })
    }

    /// `--keep` beats every other flag.
    pub fn keeps(&self, loadout: &Loadout, tool: &Offered) -> bool {
        self.keep.iter().any(|pattern| pattern.matches(loadout, tool))
    }

    /// Why the tool has to go, whatever the budget.
    pub fn cause_to_hide(&self, loadout: &Loadout, tool: &Offered) -> Option<HideCause> {
        if self.keeps(loadout, tool) {
            None
        } else if self.keeps_only() {
            Some(HideCause::NotKept)
        } else if self.drop.iter().any(|pattern| pattern.matches(loadout, tool)) {
            Some(HideCause::Dropped)
        } else if self.read_only && !is_known_read(&Tool::read(loadout.definition(tool))) {
            Some(HideCause::NotARead)
        } else {
            None
        }
    }

    /// Whether `--keep` is the only flag that chooses tools. It then hides all that it does not name.
    pub fn keeps_only(&self) -> bool {
        !self.keep.is_empty()
            && !self.read_only
            && !self.unused
            && self.drop.is_empty()
            && self.max_tokens.is_none()
    }
}

/// An annotation can show that a tool writes, but is never trusted to show that it only reads.
fn is_known_read(tool: &Tool) -> bool {
    // The protocol gives `destructiveHint` a meaning only where `readOnlyHint` is not true.
    let hinted = tool.hint("readOnlyHint").unwrap_or(tool.hint("destructiveHint") != Some(true));
    tool.effect == Effect::Read && hinted
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        crate::base::glob::compile(text).map(Self)
    }

    pub fn text(&self) -> &str {
        self.0.glob().glob()
    }

    fn matches(&self, loadout: &Loadout, tool: &Offered) -> bool {
        self.names_server(&loadout.members[tool.server].name)
            || names(loadout, tool).iter().any(|name| self.0.is_match(name))
    }

    /// Whether it is `SERVER` or `SERVER/*`, and so needs no list of tools.
    fn names_server(&self, name: &str) -> bool {
        self.text().strip_suffix("/*").unwrap_or(self.text()) == name
    }

    pub fn names_a_server(&self, audit: &Audit) -> bool {
        audit.loadouts.iter().flat_map(Loadout::entries).any(|entry| self.names_server(&entry.name))
    }

    /// Tools that are hidden already count as matches.
    pub fn unmatched(&self, audit: &Audit) -> Option<Unmatched<'_>> {
        let tools = || {
            audit
                .loadouts
                .iter()
                .flat_map(|loadout| loadout.offer.tools.iter().map(move |tool| (loadout, tool)))
        };
        if self.names_a_server(audit) || tools().any(|(loadout, tool)| self.matches(loadout, tool))
        {
            return None;
        }
        let pattern = self.text();
        let spelling = |(loadout, tool)| {
            let [own, _, qualified] = names(loadout, tool);
            if pattern.contains('/') { qualified } else { own }
        };
        let servers =
            audit.loadouts.iter().flat_map(Loadout::entries).map(|entry| entry.name.clone());
        let known: IndexSet<String> = tools().map(spelling).chain(servers).collect();
        let hint = did_you_mean(pattern.trim_matches('*'), known.iter().map(String::as_str));
        Some(Unmatched { pattern, hint })
    }
}

/// Its own name, its exposed name, and `server/tool`.
fn names(loadout: &Loadout, tool: &Offered) -> [String; 3] {
    let own = tool_name(loadout.definition(tool));
    let qualified = format!("{}/{own}", loadout.members[tool.server].name);
    [own.to_owned(), tool.exposed_as.clone(), qualified]
}
