//! Tool search: whether the model gets a tool's name only, and looks the rest up.

use super::permissions::Permissions;
use crate::host::Host;
use crate::model::language_model::Family;
use crate::model::offer::Wire;
use crate::reading::javascript;
use crate::supported::claude_code::config::StartupConfig;
use crate::supported::claude_code::environment::parse_flag;

pub const SWITCH: &str = "ENABLE_TOOL_SEARCH";
pub const NO_BETAS: &str = "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS";

/// The keys and punctuation of a definition, which `auto` does not count.
const FRAME_CHARACTERS: usize = r#"{"name":"","description":"","input_schema":}"#.len();

#[derive(Default)]
pub struct Deferral {
    /// [`SWITCH`] turns tool search off. This and the next three each keep it off.
    pub switched_off: bool,
    pub no_betas: bool,
    pub search_denied: bool,
    /// The model or its provider has no tool search.
    pub unsupported: bool,
    /// Under `auto`: how many characters of servers' tools turn it on.
    pub threshold: Option<usize>,
}

impl Deferral {
    pub fn new(
        host: &Host,
        config: &StartupConfig,
        model: &str,
        permissions: &Permissions,
    ) -> Self {
        let environment = &config.environment;
        let switch = environment.option(host, SWITCH).unwrap_or_default();
        let percent = auto_percent(switch);
        Self {
            switched_off: parse_flag(switch) == Some(false) || percent == Some(100),
            no_betas: environment.is_on(host, NO_BETAS),
            search_denied: permissions.denies_built_in("ToolSearch"),
            unsupported: generation(model).is_some_and(|version| version < (4, 5))
                || environment.is_on(host, "CLAUDE_CODE_USE_FOUNDRY"),
            threshold: percent.map(|percent| threshold(model, percent)),
        }
    }

    fn is_possible(&self) -> bool {
        !(self.switched_off || self.no_betas || self.search_denied || self.unsupported)
    }

    /// Whether tool search is on, given the definitions that it would defer.
    pub fn applies_to<'w>(&self, definitions: impl Iterator<Item = &'w Wire>) -> bool {
        let size = |wire: &Wire| javascript::length(&wire.text).saturating_sub(FRAME_CHARACTERS);
        self.is_possible()
            && self.threshold.is_none_or(|limit| definitions.map(size).sum::<usize>() >= limit)
    }

    pub fn note(&self) -> Option<String> {
        let threshold = self.threshold.filter(|&limit| limit > 0 && self.is_possible())?;
        Some(format!(
            "With `{SWITCH}=auto`, tools are taken to be deferred from {threshold} characters. \
             Online, Claude Code counts tokens instead, so it may differ near that size."
        ))
    }
}

fn auto_percent(switch: &str) -> Option<usize> {
    if switch == "auto" {
        return Some(10);
    }
    let percent: i64 = switch.strip_prefix("auto:")?.trim().parse().ok()?;
    usize::try_from(percent.clamp(0, 100)).ok()
}

/// `percent` of the context window, at 2.5 characters a token, minus the characters of Claude
/// Code's own deferrable tools.
fn threshold(model: &str, percent: usize) -> usize {
    let is_older = generation(model).is_some_and(|(major, _)| major < 5);
    let window: usize = if is_older && !model.ends_with("[1m]") { 200_000 } else { 1_000_000 };
    let built_in = if is_older { 45_750 } else { 35_450 };
    (window * percent / 40).saturating_sub(built_in)
}

/// `None` for an alias, which names a current model, and for a model that is not Claude.
fn generation(model: &str) -> Option<(u8, u8)> {
    match Family::of(model)? {
        Family::Claude(generation) => generation,
        _ => None,
    }
}
