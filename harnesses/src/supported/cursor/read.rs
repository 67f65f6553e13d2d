//! Gathers the definitions, and puts each before the editor's and the CLI's gates.

use std::path::Path;

use super::cli::Cli;
use super::definition::OWN;
use super::editor::Editor;
use super::gate::{Candidate, Origin, Verdict};
use super::session::Settings;
use super::{PROJECT_FILES, SERVERS_FILE, plugins};
use crate::host::Host;
use crate::model::entry::{Scope, State};
use crate::reading::Reading;
use crate::reading::described::session::DescribedSession;

pub fn session(reading: &mut Reading) -> DescribedSession {
    let host = reading.host;
    let (editor, cli) = (Editor::read(reading), Cli::read(reading));
    let candidates = gather(reading, &editor, &cli);
    reading.setup.project_trusted = cli.trusts || editor.trusts(host, &candidates);
    if editor.tools_off != Some(0) {
        let count = editor.tools_off.map_or("how many is unknown".to_owned(), |it| it.to_string());
        reading.note(format!(
            "Tools switched off in the editor ({count}) are counted as on: it stores them in a \
             form that is not documented."
        ));
    }
    let in_editor = editor.verdicts(host, &candidates);
    let in_cli = cli.verdicts(&candidates, |candidate| editor.identifier(candidate));
    let mut session = Settings::read(reading, cli.in_use).into_session();
    for (mut candidate, verdicts) in candidates.into_iter().zip(in_editor.into_iter().zip(in_cli)) {
        let answers = [(editor.in_use, verdicts.0), (cli.in_use, verdicts.1)];
        if candidate.server.entry.loads() {
            explain(reading, &cli, &candidate, &answers);
        }
        candidate.server.entry.halt(decide(answers).stop(host.accept_prompts));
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

fn gather(reading: &mut Reading, editor: &Editor, cli: &Cli) -> Vec<Candidate> {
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
    let servers = OWN.read(reading, &folder.join(SERVERS_FILE), scope);
    if reading.host.is_dir(&folder.join(".cursor")) {
        for misplaced in PROJECT_FILES.iter().filter(|file| **file != SERVERS_FILE) {
            OWN.vocabulary.report_misplaced(reading, &folder.join(misplaced), scope, right_file);
        }
    }
    servers.into_iter().map(|server| Candidate { server, origin: origin.clone() }).collect()
}

/// For the editor, then the CLI: whether it is in use, and its verdict if it reads the server.
type Answers = [(bool, Option<Verdict>); 2];

/// Where neither is in use, the editor's answer is that of a first start.
fn decide(answers: Answers) -> Verdict {
    let in_use = answers.iter().filter(|(in_use, _)| *in_use).filter_map(|(_, it)| it.as_ref());
    let best = in_use.min_by_key(|verdict| verdict.rank()).cloned();
    best.or_else(|| answers.into_iter().find_map(|(_, verdict)| verdict)).unwrap_or(Verdict::Loads)
}

/// Says what one state cannot: that the two programs differ, or that an approval is in doubt.
fn explain(reading: &mut Reading, cli: &Cli, candidate: &Candidate, answers: &Answers) {
    let name = &candidate.server.entry.name;
    let [in_editor, in_cli] = answers.each_ref().map(|(used, it)| it.as_ref().filter(|_| *used));
    let stops =
        |verdict: &Verdict| matches!(verdict, Verdict::Stops(it) if it.state != State::Unknown);
    if in_editor.is_some_and(Verdict::loads) && in_cli.is_some_and(stops) {
        reading.note(format!("`{name}` loads in the editor, but not in the CLI."));
    }
    if in_cli.is_some_and(Verdict::loads) {
        if in_editor.is_some_and(stops) {
            reading.note(format!("`{name}` loads in the CLI, but not in the editor."));
        }
        if cli.approves_by_name_only(candidate) {
            reading.note(format!(
                "The CLI's approval of `{name}` was matched by name: its hash is unverified."
            ));
        }
    }
}
