//! The model that a session starts with.

use super::config::StartupConfig;
use crate::host::Host;

/// What the alias `opus` stands for, which is also the default.
pub const DEFAULT: &str = "claude-opus-5-6";

/// A variable can give each alias another meaning, as it must on Bedrock and Vertex.
pub fn chosen(host: &Host, config: &StartupConfig) -> String {
    let option = |name: &str| config.environment.option(host, name);
    let in_settings = || config.settings.highest(&["model"])?.1.as_str();
    let name = option("ANTHROPIC_MODEL")
        .or_else(in_settings)
        .filter(|name| !["", "default"].contains(name));
    let size = match name.unwrap_or("opus").trim_end_matches("[1m]") {
        // `opusplan` uses Opus only while it plans.
        "opusplan" => "sonnet",
        size => size,
    };
    let pinned = option(&format!("ANTHROPIC_DEFAULT_{}_MODEL", size.to_uppercase()));
    pinned.or(name).unwrap_or(DEFAULT).to_owned()
}
