use secrecy::ExposeSecret;

use super::*;
use crate::model::launch::{Launch, Target};

const NOTES: &str = "[mcp_servers.notes]\ncommand = 'notes'\n";

#[test]
fn accepted_prompts_load_a_project_without_trusting_it() {
    let claim = format!("{}\n{NOTES}", TRUSTED.1);
    let (setup, _) = CODEX.setup(&Host { accept_prompts: true, ..host(&[(PROJECT, &claim)]) });
    assert!(loaded(&setup, "notes").shaped_by_project);
    assert!(!setup.project_trusted);
    assert!(read(&[TRUSTED]).0.project_trusted);
}

#[test]
fn a_project_shapes_what_it_alters_or_switches_on() {
    let user = format!("{NOTES}[mcp_servers.own]\ncommand = 'own'");
    let project = "[mcp_servers.notes]\nenv.PATH = '.'\n[plugins.'kit@mk']";
    let (setup, _) = read(&[TRUSTED, KIT, (USER, &user), (PROJECT, project)]);
    let shaped = ["notes", "kit", "own"].map(|name| loaded(&setup, name).shaped_by_project);
    assert_eq!(shaped, [true, true, false]);
    assert_eq!(loaded(&setup, "notes").sources.len(), 2);
}

#[test]
fn a_codex_home_inside_the_project_is_the_projects() {
    let mut host = host(&[(PROJECT, &format!("{}\n{NOTES}", TRUSTED.1))]);
    host.env.set("CODEX_HOME", ".codex");
    let (setup, _) = CODEX.setup(&host);
    assert!(loaded(&setup, "notes").shaped_by_project);
    assert!(!setup.project_trusted);
}

#[test]
fn the_users_file_is_not_the_projects_when_the_session_starts_at_home() {
    let (setup, _) = CODEX.setup(&Host { cwd: "/home/dev".into(), ..host(&[(USER, NOTES)]) });
    assert!(matches!(&setup.entries[..], [entry] if entry.loads() && !entry.shaped_by_project));
}

#[test]
fn a_plugin_id_cannot_lead_out_of_the_cache() {
    let manifest = ("/srv/project/kit/1/.codex-plugin/plugin.json", KIT.1);
    let (setup, _) = read(&[manifest, (USER, "[plugins.'kit@/srv/project']")]);
    assert!(setup.entries.is_empty());
}

#[test]
fn every_value_of_the_env_file_reaches_the_mask_and_none_grows_without_end() {
    let file = format!("CODEX_KEY=first\nBAD=second third\nA=x\n{}", "A=$A$A\n".repeat(64));
    let (setup, _) = read(&[("/home/dev/.codex/.env", &file)]);
    let values: Vec<&str> = setup.values.iter().map(|(_, value)| value.expose_secret()).collect();
    assert_eq!(values[..2], ["first", "second"]);
    assert_eq!(values.iter().map(|value| value.len()).max(), Some(128 << 10));
}

#[test]
fn a_configured_authorization_beats_a_helpers() {
    let sent = |keys: &str| {
        let config =
            format!("[mcp_servers.a]\nurl = 'https://a.test'\nhttp_headers_helper = 'x'\n{keys}");
        let (setup, _) = read(&[(USER, &config), ("/home/dev/.codex/.env", "WIKI=variable")]);
        let Some(Ok(Launch { target: Target::Remote(remote), .. })) = &loaded(&setup, "a").launch
        else {
            panic!("not remote")
        };
        let headers = remote.headers_with(vec![("authorization".into(), "helper".into())]);
        headers.last().unwrap().1.expose_secret().to_owned()
    };
    assert_eq!(sent("bearer_token_env_var = 'WIKI'"), "Bearer variable");
    assert_eq!(sent("http_headers.Authorization = 'file'"), "file");
    assert_eq!(sent(""), "helper");
}
