//! Reports as they arrive: torn, foreign, streamed or hostile.

use super::*;

#[cfg(unix)]
#[test]
fn bad_input_is_named_and_spoils_nothing() {
    let good = audit(&["notes@1.0.0"], &[]);
    let machine = gather(&[on(&good, "a", 0)]);
    let at = |name: &str| format!("@PROJECT@/reports/{name}.json");
    machine
        .write(&at("torn"), &format!("{good:#}")[..900])
        .write(&at("empty"), "")
        .write(&at("deep"), "[".repeat(100_000))
        .write_bytes(&at("binary"), [0xff, 0xfe, b'{', 0])
        .write_json(&at("foreign"), json!({"name": "left-pad"}))
        .write_json(&at("newer"), with(good.clone(), "/schema_version", 2))
        .write_json(&at("damaged"), with(good.clone(), "/servers", "private words"))
        .write_json(&at("future"), on(&good, "a", -48))
        .link(&at("loop"), "loop.json")
        .link("@PROJECT@/reports/up", "..")
        .write("@PROJECT@/reports/README.md", "Gathered nightly.");
    assert!(machine.program("mkfifo").arg(machine.path(&at("pipe"))).status().unwrap().success());
    std::fs::File::create(machine.path(&at("huge"))).unwrap().set_len(3 << 30).unwrap();

    let run = fleet(&machine, &["--json"]).exits(0);
    let report = run.json();
    let causes = [
        ("binary", "cut short"),
        ("damaged", "wrong type"),
        ("deep", "not JSON"),
        ("empty", "empty"),
        ("foreign", "not a report"),
        ("future", "clock"),
        ("huge", "2 GiB"),
        ("loop", "symbolic links"),
        ("newer", "newer schema"),
        ("pipe", "not a regular file"),
        ("torn", "cut short"),
    ];
    assert_eq!(report["summary"]["unreadable"], causes.len());
    for (row, (name, cause)) in report["unreadable"].as_array().unwrap().iter().zip(causes) {
        assert_eq!(row["path"], format!("reports/{name}.json"));
        assert!(row["cause"].as_str().unwrap().contains(cause), "{row}");
    }
    assert_eq!(report["summary"]["skipped"], 2);
    assert_eq!(report["servers"], merged(&[good])["servers"]);
    assert!(!run.stdout.contains("private words"));
    fleet(&machine, &["--fail-on", "high"]).exits(3);
}

#[test]
fn a_stream_goes_on_after_a_torn_report() {
    let good = audit(&["notes@1.0.0"], &[]);
    let [a, b, c, d, e] = ["a", "b", "c", "d", "e"].map(|id| on(&good, id, 0));
    let first = format!("\u{feff}{a:#}\n");
    let stream = format!("{first}{}{c:#}\n{d}{e}\n", &format!("{b:#}")[..900]);

    let report = Machine::new().run_with_input(&["fleet", "-", "--json"], &stream).exits(0).json();
    assert_eq!(report["summary"]["machines"], 4);
    assert_eq!(column(&report["unreadable"], "path"), json!(["stdin"]));
    assert_eq!(report["unreadable"][0]["line"], first.lines().count() + 1);
}

#[test]
fn a_report_of_all_projects_counts_as_its_members() {
    let machine = Machine::new();
    let project = |name: &str| json!({"mcpServers": {name: {"command": "npx", "args": [name]}}});
    let projects = json!({"@HOME@/a": project("notes"), "@HOME@/b": project("wiki")});
    machine.mkdir("@HOME@/a").mkdir("@HOME@/b");
    machine.write_json("@HOME@/.claude.json", json!({"projects": projects}));
    let survey = machine.run(&["installed", "--all-projects", "--json"]).exits(0).json();

    let report = merged(std::slice::from_ref(&survey));
    assert_eq!(report["summary"]["machines"], 1);
    assert_eq!(report["summary"]["reports"], survey["reports"].as_array().unwrap().len());
    assert_eq!(column(&report["servers"], "identity"), json!(["npm:notes", "npm:wiki"]));
}

#[test]
fn a_report_is_untrusted_text() {
    let secret = token::github("fleet");
    let hostile = format!("\u{1b}[2J<script>alert(1)</script> {secret}");
    let report = with(audit(&["notes"], &[]), "/servers/0/identity", &*hostile);
    let mut report = on(&report, &hostile, 0);
    report["from_a_later_release"] = json!({"a": [1]});
    let machine = gather(&[report]);

    for format in ["text", "markdown", "json", "ndjson", "html"] {
        let output = fleet(&machine, &["--format", format, "--verbose"]).exits(0).stdout;
        assert!(output.contains("alert"), "{output}");
        assert!(!output.contains(&secret) && !output.contains('\u{1b}'), "{output}");
        assert!(format != "html" || !output.contains("<script>alert"), "{output}");
    }
}

#[test]
fn a_report_that_powershell_saved_reads_the_same() {
    let report = audit(&["notes@1.0.0"], &[]);
    let machine = gather(&[]);
    let utf16 = format!("\u{feff}{report:#}").replace('\n', "\r\n");
    let bytes: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    machine.write_bytes("@PROJECT@/reports/a.json", bytes);

    assert_eq!(fleet(&machine, &["--json"]).json(), merged(&[report]));
}
