//! One file or folder for each harness, and the list of them.
//!
//! A harness with few rules of its own is a [`Description`](crate::reading::described::Description). The
//! others implement [`Harness`], and use these names for the jobs that they have. A small job may
//! share the file of a related one, and each `mod` says which file to read first.
//!
//! - `mod`, `profile`: the trait, and the fixed facts
//! - `read`: the steps of a session's start, in order
//! - `places`, `settings`, `state`, `trust`: where its files are, their layers, its own records
//! - `schema`, `definition`: the types that it demands, and what one definition means
//! - `plugins`, `policy`, `servers`: plugins' servers, allow and deny lists, which definitions load
//! - `environment`, `variables`, `launch`: the session's variables, placeholders, what is started
//! - `misplaced`, `check`: servers where it does not look, and one committed file alone
//! - `session`, `tools`, `edits`: what is kept of a reading, what the model gets, how to trim
//! - `records`: the calls in its conversation records

mod amp;
mod antigravity;
mod claude_code;
mod claude_desktop;
mod cline;
mod codex;
mod copilot_cli;
mod cursor;
mod gemini_cli;
mod kiro;
mod opencode;
mod pi;
mod vscode;
mod windsurf;
mod zed;

use serde_json::Value;

use crate::harness::Harness;

/// Every harness, in the order of a report.
pub fn all() -> Vec<&'static dyn Harness> {
    vec![
        &claude_code::ClaudeCode,
        &codex::Codex,
        &gemini_cli::GeminiCli,
        &opencode::OpenCode,
        &cursor::Cursor,
        &vscode::DESCRIPTION,
        &copilot_cli::DESCRIPTION,
        &pi::Pi,
        &claude_desktop::DESCRIPTION,
        &windsurf::DESCRIPTION,
        &zed::DESCRIPTION,
        &cline::DESCRIPTION,
        &kiro::DESCRIPTION,
        &amp::DESCRIPTION,
        &antigravity::DESCRIPTION,
    ]
}

/// Whether every harness can parse the tool's definition. Gemini CLI demands the most.
pub fn is_well_formed(tool: &Value) -> bool {
    gemini_cli::tools::wire::DEMANDS.first_mismatch(tool).is_none()
}
