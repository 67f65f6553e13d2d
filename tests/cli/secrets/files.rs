//! Odd and huge files in the place of configs, and the file that `--out` writes.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use serde_json::{Value, json};

use crate::support::{Machine, Run};

const CONFIGS: [&str; 8] = [
    "@HOME@/.claude.json",
    "@HOME@/.codex/config.toml",
    "@HOME@/.gemini/settings.json",
    "@HOME@/.config/opencode/opencode.json",
    "@HOME@/.cursor/mcp.json",
    "@PROJECT@/.mcp.json",
    "@PROJECT@/opencode.json",
    "@HOME@/.kiro/settings/mcp.json",
];
const SIDE_FILES: [&str; 3] = ["@HOME@/.codex/.env", "@HOME@/.gemini/.env", "@PROJECT@/.git"];
const MIB: usize = 1 << 20;

/// An audit that may take `mebibytes` of memory, beside a sound config that must not suffer.
fn audit_within(machine: &Machine, mebibytes: usize) -> Value {
    machine.write_json(
        "@HOME@/.copilot/mcp-config.json",
        json!({"mcpServers": {"sound": {"command": "sh"}}}),
    );
    // macOS refuses this limit, and runs without it.
    let script = format!("ulimit -v {} 2>/dev/null; exec \"$@\"", mebibytes << 10);
    let mut command = machine.program("/bin/sh");
    command.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_toolscore"), "--json", "--system-root"]);
    let report = Run::from(command.arg(machine.path("/")).output().unwrap()).exits(0).json();
    assert!(report["servers"].as_array().unwrap().iter().any(|it| it["name"] == "sound"));
    report
}

#[track_caller]
fn assert_refused(machine: &Machine, report: &Value, config: &str, cause: &str) {
    let findings = report["findings"].as_array().unwrap().iter();
    let mut own =
        findings.filter(|it| it["path"] == machine.fill(config) && it["rule"] == "file-unreadable");
    assert!(
        own.any(|it| it["message"].as_str().unwrap().contains(cause)),
        "{config}: {}",
        report["findings"]
    );
}

fn in_place_of_every_file(cause: &str, make: impl Fn(&Machine, &str)) {
    let machine = Machine::new();
    for path in CONFIGS.iter().chain(&SIDE_FILES) {
        fs::remove_file(machine.write(path, "").path(path)).unwrap();
        make(&machine, path);
    }
    let report = audit_within(&machine, 200);
    CONFIGS.iter().for_each(|config| assert_refused(&machine, &report, config, cause));
    let check = machine.run(&["check", ".mcp.json"]);
    assert!(check.code != 0 && check.code < 4, "{check}");
}

#[test]
fn a_fifo_does_not_block() {
    in_place_of_every_file("not a regular file", |machine, path| {
        assert!(machine.program("mkfifo").arg(machine.path(path)).status().unwrap().success());
    });
}

#[test]
fn a_device_is_not_read() {
    in_place_of_every_file("not a regular file", |machine, path| {
        std::os::unix::fs::symlink("/dev/zero", machine.path(path)).unwrap();
    });
}

#[test]
fn a_link_loop_is_reported() {
    in_place_of_every_file("symbolic links", |machine, path| _ = machine.link(path, path));
}

#[test]
fn a_file_over_256_mib_is_refused_unread() {
    in_place_of_every_file("limit of 256 MiB", |machine, path| {
        File::create(machine.path(path)).unwrap().set_len(256 * MIB as u64 + 1).unwrap();
    });
}

#[test]
fn a_huge_file_of_tiny_values_is_refused_in_bounded_memory() {
    let machine = Machine::new();
    let (json, toml) = (CONFIGS[0], CONFIGS[1]);
    machine.write_bytes(json, format!("{{\"a\":[{}0]}}", "0,".repeat(125 * MIB)));
    machine.write_bytes(toml, format!("a=[{}0]", "0,".repeat(2 * MIB)));
    let report = audit_within(&machine, 500);
    assert_refused(&machine, &report, json, "limit of 400 MiB of memory");
    assert_refused(&machine, &report, toml, "limit of 400 MiB of memory");
}

#[test]
fn the_files_of_an_audit_share_one_limit() {
    let machine = Machine::new();
    let arguments = json!({"mcpServers": {"a": {"command": "x", "args": vec![0; 110_000]}}});
    for config in [CONFIGS[0], CONFIGS[4]] {
        machine.write_bytes(config, arguments.to_string());
    }
    let report = audit_within(&machine, 500);
    assert_eq!(report["harnesses"]["claude-code"]["unknown"], 0);
    assert_refused(&machine, &report, CONFIGS[4], "limit of 400 MiB of memory");
}

#[test]
fn a_list_or_report_of_tiny_values_is_refused_by_name() {
    let machine = Machine::new();
    let tool =
        |count| format!(r#"{{"name":"a","inputSchema":{{"enum":[{}0]}}}}"#, "0,".repeat(count));
    machine.write_bytes("@PROJECT@/values.json", format!("[{}]", tool(3_000_000)));
    machine.write_json("@PROJECT@/tools.json", vec![json!({"name": "a"}); 50_000]);
    let report = format!(
        r#"{{"schema_version":1,"servers":[{{"listings":[{{"tools":[{}]}}]}}]}}"#,
        tool(3_000_000)
    );
    machine.write_bytes("@PROJECT@/report.json", report);
    for args in [
        &["lint", "--tools", "values.json"][..],
        &["lint", "--tools", "tools.json"],
        &["diff", "report.json", "report.json"],
        &["fleet", "report.json"],
    ] {
        let said = machine.run(args).exits(2).stderr;
        assert!(said.contains("limit of") && said.contains(args[args.len() - 1]), "{said}");
    }
}

#[test]
fn files_that_are_not_json_have_a_lower_limit() {
    let machine = Machine::new();
    for path in [CONFIGS[1], SIDE_FILES[0], SIDE_FILES[1]] {
        machine.write_bytes(path, "a=1\n".repeat(3 * MIB));
    }
    let report = audit_within(&machine, 400);
    assert_refused(&machine, &report, CONFIGS[1], "limit of 8 MiB");
    assert_refused(&machine, &report, SIDE_FILES[0], "limit of 8 MiB");
    assert_refused(&machine, &report, SIDE_FILES[1], "limit of 8 MiB");
}

#[test]
fn a_state_file_of_tens_of_megabytes_is_read() {
    let machine = Machine::new();
    let history = format!("\"{}\",", "a, [b] ".repeat(1000)).repeat(3000);
    let servers = json!({"last": {"command": "cat"}});
    machine
        .write_bytes(CONFIGS[0], format!("{{\"history\":[{history}0],\"mcpServers\":{servers}}}"));
    let report = audit_within(&machine, 400);
    assert_eq!(report["harnesses"]["claude-code"]["unknown"], 0);
    assert!(report["servers"].as_array().unwrap().iter().any(|it| it["name"] == "last"));
}

#[test]
fn a_table_of_over_50_000_servers_is_refused() {
    let machine = Machine::new();
    let servers: Value = (0..=50_000).map(|number| (format!("s{number}"), json!({}))).collect();
    machine.write_bytes(CONFIGS[5], json!({"mcpServers": servers}).to_string());
    assert_refused(&machine, &audit_within(&machine, 200), CONFIGS[5], "limit of 50,000 servers");
}

#[test]
fn nesting_past_128_is_refused() {
    let machine = Machine::new();
    machine.write(CONFIGS[0], "{\"a\":".repeat(100_000));
    machine.write(CONFIGS[1], format!("a = {}", "[".repeat(100_000)));
    assert_refused(&machine, &audit_within(&machine, 200), CONFIGS[0], "limit of 128");
}

#[test]
fn out_replaces_a_file_at_once_and_for_its_owner_only() {
    let machine = Machine::new();
    let (report, earlier) = (machine.path("@PROJECT@/report.json"), machine.path("@HOME@/earlier"));
    machine.write("@PROJECT@/report.json", "earlier");
    fs::set_permissions(&report, fs::Permissions::from_mode(0o666)).unwrap();
    fs::hard_link(&report, &earlier).unwrap();

    machine.run(&["--only", "absent", "--out", "report.json"]).exits(2);
    assert_eq!(fs::read_to_string(&report).unwrap(), "earlier");
    machine.run(&["--out", "report.json"]).exits(0);

    // Whoever has the old file open never sees a part of the new one.
    assert_eq!(fs::read_to_string(earlier).unwrap(), "earlier");
    assert!(fs::read_to_string(&report).unwrap().contains("schema_version"));
    assert_eq!(report.metadata().unwrap().mode() & 0o777, 0o600);
    assert_eq!(fs::read_dir(machine.path("@PROJECT@")).unwrap().count(), 1);
}
