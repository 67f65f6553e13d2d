//! `--server`

use super::*;

#[test]
fn server_answers_who_runs_this() {
    let (old, new) =
        (audit(&["@acme/notes@1.0.0", "wiki"], &[]), audit(&["@acme/notes@2.0.0"], &[]));
    let machine = gather(&[on(&old, "a", 0), on(&new, "b", 0)]);
    let who =
        |glob| column(&fleet(&machine, &["--json", "--server", glob]).json()["matches"], "machine");

    assert_eq!(who("*notes*"), json!(["a", "b"]));
    assert_eq!(who("@acme/notes@2.*"), json!(["b"]));
    assert_eq!(who("server1"), json!(["a"]));
    assert_eq!(who("nothing"), json!([]));
    let text = fleet(&machine, &["--server", "wiki"]).exits(0).stdout;
    assert!(
        text.starts_with("`wiki` loads on 1 of 2 machines.") && !text.contains("notes"),
        "{text}"
    );
}

#[test]
fn a_package_without_a_pin_may_be_at_the_version_asked_about() {
    let lines = [("a", "notes@1.0.0"), ("b", "notes"), ("c", "notes@latest"), ("d", "notes@2.0.0")];
    let machine = gather(&lines.map(|(id, line)| on(&audit(&[line], &[]), id, 0)));

    let report = fleet(&machine, &["--server", "notes@1.0.0", "--json"]).json();

    assert_eq!(
        report["headline"],
        "`notes@1.0.0` loads on 1 of 4 machines, and may on 2 more, where it is not pinned."
    );
    assert_eq!(column(&report["matches"], "machine"), json!(["a", "b", "c"]));
    assert_eq!(column(&report["matches"], "certain"), json!([true, false, false]));
    assert_eq!(fleet(&machine, &["--server", "notes==1.0.0", "--json"]).json(), report);
    assert!(fleet(&machine, &["--server", "notes@<2"]).exits(2).stderr.contains("no range"));
    assert_eq!(fleet(&machine, &["--server", "*@acme*", "--json"]).json()["matches"], json!([]));
}

#[test]
fn a_pattern_that_falls_short_is_told_what_it_may_have_meant() {
    let machine = gather(&[
        on(&audit(&["@acme/server-notes"], &[]), "a", 0),
        on(&audit(&["wiki", "@acme/server-notes"], &[]), "b", 0),
    ]);
    let related = |glob| fleet(&machine, &["--server", glob, "--json"]).json()["related"].take();

    assert_eq!(related("server-notes"), json!(["npm:@acme/server-notes"]));
    assert_eq!(related("server1"), json!(["npm:@acme/server-notes"]));
    assert_eq!(related("@acme/server-notes"), json!([]));
}

#[test]
fn the_version_that_a_server_gives_of_itself_is_no_proof() {
    let report = audit(&["notes"], &["--launch"]);
    let own = report["servers"][0]["listings"][0]["server_version"].as_str().unwrap();
    let machine = gather(std::slice::from_ref(&report));

    let answer = fleet(&machine, &["--server", &format!("notes@{own}"), "--json"]).json();

    assert_eq!(column(&answer["matches"], "certain"), json!([false]));
}
