//! Collects the definitions, and decides which load in the editor or the CLI.

use std::path::Path;

use super::candidate::{Candidate, Origin, Verdict};
use super::cli::CliState;
use super::editor::EditorState;
use super::plugins;
use super::profile::{CONFIG_FORMAT, MANIFEST, PROJECT_FILES, SERVERS_FILE};
use super::tools::ToolSettings;
use crate::host::Host;
use crate::model::entry::{Scope, State};
use crate::reading::Reading;
use crate::reading::described::session::DescribedSession;

pub fn read(reading: &mut Reading) -> DescribedSession {
    let host = reading.host;
    let (editor, cli) = (EditorState::read(reading), CliState::read(reading));
    let mut candidates = gather(reading, &editor, &cli);
    reading.setup.project_trusted = cli.trusts || editor.trusts(host, &candidates);
    if editor.tools_off != Some(0) {
        let count =
            editor.tools_off.map_or("how many is unknown".to_owned(), |count| count.to_string());
        reading.note(format!(
            "Tools switched off in the editor ({count}) are counted as on: it stores them in a \
             form that is not documented."
        ));
    }
    editor.judge(host, &mut candidates);
    cli.judge(&editor, &mut candidates);
    let mut session = ToolSettings::read(reading, cli.in_use).into_session();
    for mut candidate in candidates {
        if candidate.server.entry.loads() {
            note_differences(reading, &cli, &candidate);
        }
        let stop = candidate.stop(host.accept_prompts);
        candidate.server.entry.stop_loading(stop);
        if candidate.server.filter().keep.is_some() && candidate.server.entry.loads() {
            let name = &candidate.server.entry.name;
            reading.note(format!(
                "`enabledTools` of `{name}` is not documented, and is taken as the tools to keep."
            ));
        }
        let project = match candidate.origin {
            Origin::Project { editor: false, .. } => &cli.root,
            _ => &host.cwd,
        };
        session.add(reading, candidate.server, project);
    }
    session
}

fn gather(reading: &mut Reading, editor: &EditorState, cli: &CliState) -> Vec<Candidate> {
    let host = reading.host;
    let mut candidates = defined_in(reading, &host.home, &Origin::User);
    let open_folder = as_project(host, &host.cwd);
    if let Some(folder) = open_folder {
        let origin = Origin::Project { editor: true, cli: cli.root == folder };
        candidates.extend(defined_in(reading, folder, &origin));
    }
    if let Some(root) = as_project(host, &cli.root).filter(|root| *root != host.cwd) {
        candidates.extend(defined_in(reading, root, &Origin::Project { editor: false, cli: true }));
    }
    candidates.extend(plugins::servers(reading, open_folder, editor.imports_claude_plugins));
    candidates
}

/// In the home folder, `.cursor` is the user's own.
fn as_project<'f>(host: &Host, folder: &'f Path) -> Option<&'f Path> {
    (folder != host.files.real_path(&host.home)).then_some(folder)
}

fn defined_in(reading: &mut Reading, folder: &Path, origin: &Origin) -> Vec<Candidate> {
    let (scope, right_file) = match origin {
        Origin::User => (Scope::User, "~/.cursor/mcp.json"),
        _ => (Scope::Project, SERVERS_FILE),
    };
    let servers = CONFIG_FORMAT.read(reading, &folder.join(SERVERS_FILE), scope);
    if reading.host.is_dir(&folder.join(".cursor")) {
        for misplaced in
            PROJECT_FILES.iter().filter(|file| ![SERVERS_FILE, MANIFEST].contains(file))
        {
            CONFIG_FORMAT.vocabulary.report_misplaced(
                reading,
                &folder.join(misplaced),
                scope,
                right_file,
            );
        }
    }
    servers.into_iter().map(|server| Candidate::new(server, origin.clone())).collect()
}

/// Notes what an entry's state cannot show: that the two programs differ, or that an approval is
/// in doubt.
fn note_differences(reading: &mut Reading, cli: &CliState, candidate: &Candidate) {
    let name = &candidate.server.entry.name;
    let state = |verdict: &Option<Verdict>| {
        let verdict = verdict.as_ref().filter(|verdict| verdict.in_use)?;
        Some(verdict.stop.as_ref().map_or(State::Loaded, |stop| stop.state))
    };
    let (in_editor, in_cli) = (state(&candidate.in_editor), state(&candidate.in_cli));
    let stops = |state| !matches!(state, None | Some(State::Loaded | State::Unknown));
    if in_editor == Some(State::Loaded) && stops(in_cli) {
        reading.note(format!("`{name}` loads in the editor, but not in the CLI."));
    }
    if in_cli == Some(State::Loaded) && stops(in_editor) {
        reading.note(format!("`{name}` loads in the CLI, but not in the editor."));
    }
    if in_cli == Some(State::Loaded) && cli.approves_by_name_only(candidate) {
        reading.note(format!(
            "The CLI's approval of `{name}` was matched by name: its hash is unverified."
        ));
    }
}
