//! `--all-projects` and `--all-users`: one audit for each project and user.

pub mod report;
pub(super) mod run;
mod view;
