//! toolscore as an MCP server on stdio.
//!
//! A tool has no argument for a command, a URL or a folder, so a caller cannot choose what is
//! started. Nothing starts before a tool is called, and an audit calls no tool, so a server that
//! finds itself among the configured ones lists itself once and stops there.

mod answer;
pub(super) mod args;
mod handler;
mod pages;
mod tools;
