use super::*;
use crate::document::Code::*;
use crate::testing::{check_file, found};

#[test]
fn a_correct_file_has_no_problem() {
    let setup = check_file(
        CODEX,
        PROJECT,
        "model = 'gpt-5.5'\nprofile = 'ignored here'\napproval_policy = { granular = {} }\n\
         [features]\nplugins = true\ncode_mode = { enabled = true }\n\
         [mcp_servers.local]\ncommand = 'notes'\ntype = 'stdio'\nstartup_timeout_sec = 0.5\n\
         env_vars = ['A', { name = 'B', source = 'local' }]\ntools.add.approval_mode = 'prompt'\n\
         [mcp_servers.'@team/wiki']\nurl = 'https://example.com'\nauth = 'oauth'\n\
         bearer_token_env_var = 'WIKI_V2_TOKEN'\n",
    );
    assert_eq!(found(&setup), []);
    assert_eq!(setup.entries.iter().filter(|it| it.loads() && it.launch.is_none()).count(), 2);
}

#[test]
fn each_fault_of_an_entry_is_found_on_its_line() {
    let (stdio, http) = ("command = 'x'", "url = 'https://example.com'");
    for (first, second, kind) in [
        (stdio, http, RefusesToStart),
        (stdio, "auth = 'oauth'", RefusesToStart),
        (stdio, "args = 'one'", RefusesToStart),
        (stdio, "env = { PORT = 80 }", RefusesToStart),
        (stdio, "startup_timeout_sec = -1", RefusesToStart),
        (stdio, "startup_timeout_ms = 1.5", RefusesToStart),
        (stdio, "tool_input_schema_max_bytes = 0", RefusesToStart),
        (stdio, "omit_tools_from = ['search']", RefusesToStart),
        (stdio, "env_vars = [{ name = 'A', source = 'far' }]", RefusesToStart),
        (stdio, "cwd = unquoted", RefusesToStart),
        (stdio, "[mcp_servers.a]", RefusesToStart),
        (stdio, "env_vars = [{ name = 'A', value = 'x' }]", RefusesToStart),
        (http, "http_headers_helper = ''", RefusesToStart),
        (http, "args = []", RefusesToStart),
        (http, "bearer_token = 'x'", RefusesToStart),
        (http, "http_headers_helper_env_vars = ['A']", RefusesToStart),
        (http, "bearer_token_env_var = '${TOKEN}'", InvalidEntry),
        (http, "env_http_headers = { Key = 'Bearer x' }", IgnoredLaunchKey),
        (http, "headers = { Key = 'x' }", IgnoredLaunchKey),
        (stdio, "disabled = true", IgnoredLaunchKey),
        (stdio, "timeout = 5", IgnoredKey),
        (stdio, "tools.add.enabled = false", IgnoredKey),
        (http, "type = 'sse'", IgnoredKey),
    ] {
        let setup = check_file(CODEX, PROJECT, format!("[mcp_servers.a]\n{first}\n{second}\n"));
        assert_eq!(found(&setup), [(kind, 3)], "{second}");
        assert_eq!(setup.refusal.is_some(), kind == RefusesToStart, "{second}");
        assert_eq!(setup.entries.len(), 1, "{second}");
    }
}

#[test]
fn a_fragment_relies_on_the_user_but_a_misspelt_command_is_fatal() {
    let fragment = check_file(CODEX, PROJECT, "[mcp_servers.a]\nenabled = false");
    assert_eq!(found(&fragment), [(NeedsUserConfig, 1)]);
    let misspelt = check_file(CODEX, PROJECT, "[mcp_servers.a]\ncmd = 'x'");
    assert_eq!(found(&misspelt), [(RefusesToStart, 1), (IgnoredKey, 2)]);
    assert_eq!(misspelt.problems[1].fix.text, "Write `command`");
}

#[test]
fn servers_in_the_wrong_place_are_named() {
    for (file, text, kind) in [
        (PROJECT, "[mcp.servers.a]\ncommand = 'x'", UnreadKey),
        (PROJECT, "[profiles.work.mcp_servers.a]\ncommand = 'x'", UnreadKey),
        (PROJECT, "[mcp_servers.'a b']\ncommand = 'x'", InvalidServerName),
        ("/srv/project/codex.toml", "[mcp_servers.a]\ncommand = 'x'", UnreadFile),
        ("/srv/project/.codex/mcp.json", r#"{"mcpServers": {"a": {"command": "x"}}}"#, UnreadFile),
    ] {
        for setup in [check_file(CODEX, file, text), read(&[TRUSTED, (file, text)]).0] {
            assert_eq!(found(&setup), [(kind, 1)], "{text}");
            assert!(matches!(&setup.entries[..], [entry] if !entry.loads()), "{text}");
        }
    }
}

#[test]
fn a_fault_in_both_merges_is_reported_once() {
    let (setup, _) = read(&[TRUSTED, (USER, "[mcp_servers.a]\nenabled = true"), (PROJECT, "")]);
    assert_eq!(found(&setup), [(RefusesToStart, 1)]);
}

#[test]
fn unset_variables_are_named_but_a_pasted_token_is_not() {
    let token = ["Zq7Lw2Xn9Rb4", "Vt6Hy1Kd8Ms3"].concat();
    let config = format!(
        "[mcp_servers.a]\ncommand = 'x'\nenv_vars = ['UNSET', 'GIVEN']\nenv.GIVEN = 'x'\n\
         [mcp_servers.b]\nurl = 'https://example.com'\nbearer_token_env_var = '{token}'"
    );
    let (setup, _) = read(&[(USER, &config)]);
    assert_eq!(found(&setup), [(UnsetVariable, 3), (InvalidEntry, 7)]);
    assert!(setup.problems[0].message.contains("`UNSET`"));
    assert!(matches!(loaded(&setup, "b").launch, Some(Err(_))));
    assert!(!format!("{:?}{:?}", setup.problems, setup.entries).contains(&token));
}

#[test]
fn a_switch_for_a_server_that_the_plugin_lacks_is_reported() {
    let (setup, _) = read(&[KIT, (USER, "[plugins.'kit@mk'.mcp_servers.typo]\nenabled = false")]);
    assert_eq!(found(&setup), [(UnmatchedSwitch, 1)]);
}

#[test]
fn what_may_change_the_answer_is_noted() {
    let config = "features = { non_prefixed_mcp_tool_names = true, code_mode_tool_search = false }\n\
                  mcp_servers.a = { url = 'https://example.com', required = true }";
    let (setup, _) = read(&[(USER, config)]);
    let subjects: Vec<_> = setup.notes.iter().filter_map(|note| note.split('`').nth(1)).collect();
    assert_eq!(subjects, ["a", "non_prefixed_mcp_tool_names"]);
}
