//! Each way to fail loses its own part of the score.

use super::*;
use crate::support::token;

fn rates(card: &Value) -> [f64; 2] {
    ["happy_pass_rate", "edge_resilience_rate"].map(|rate| card["scores"][rate].as_f64().unwrap())
}

fn error(text: &str) -> Value {
    json!({"isError": true, "content": [{"type": "text", "text": text}]})
}

#[test]
fn a_sound_server_gets_full_marks() {
    let card = card(&behaving(json!([])), &["--fail-under", "A"]);
    assert_eq!((&card["grade"], &card["score"]), (&json!("A"), &json!(1.0)));
    assert_eq!(card["tools"][0]["edge"], json!({"passed": 5, "total": 5}));
    assert!(card["tools"][0]["latency_ms"].is_u64());
}

#[test]
fn errors_lose_only_the_valid_cases() {
    let machine = behaving(json!([{"result": error("No such note.")}]));
    let card = run(&machine, &["--json", "--fail-under", "D"]).exits(1).json();
    assert_eq!(rates(&card), [0.0, 1.0]);
    assert_eq!((&card["grade"], &card["score"]), (&json!("F"), &json!(0.4)));
    assert!(card["fixes"][0]["message"].as_str().unwrap().ends_with("No such note"));
}

#[test]
fn a_crash_loses_one_edge_case_and_the_rest_go_on() {
    let crash = json!([{"stderr": "IndexError\n"}, {"exit": 3}]);
    let card = card(&behaving(json!([{"when": {"title": ""}, "steps": crash}])), &[]);
    assert_eq!((rates(&card), &card["score"]), ([1.0, 0.8], &json!(0.96)));
    let fix = &card["fixes"][0];
    assert_eq!(fix["message"], "with `title` empty, it exited with code 3");
    assert_eq!(fix["stderr"], "IndexError");
}

#[test]
fn a_crash_just_after_an_answer_is_put_down_to_that_call() {
    let rules = json!([{"when": {"title": null}, "steps": ["answer", {"exit": 1}]}]);
    let card = card(&behaving(rules), &[]);
    let expected = ["passed", "crashed", "passed", "passed", "passed", "passed"];
    assert_eq!(column(&card["results"], "outcome"), expected);
}

#[test]
fn a_hung_server_is_replaced() {
    let machine = behaving(json!([{"when": {"title": 12345}, "steps": ["hang"]}]));
    let card = card(&machine, &["--timeout", "3"]);
    let expected = ["passed", "passed", "timed-out", "passed", "passed", "passed"];
    assert_eq!(column(&card["results"], "outcome"), expected);
    assert_eq!(rates(&card), [1.0, 0.8]);
}

#[test]
fn a_structured_result_must_fit_the_output_schema() {
    let mut tool = reader("get_note");
    tool["outputSchema"] = json!({"type": "object", "properties": {"words": {"type": "integer"}}});
    for (result, outcome) in [
        (json!({"content": [], "structuredContent": {"words": 3}}), "passed"),
        (json!({"content": [], "structuredContent": {"words": "three"}}), "bad-result"),
        (json!({"content": []}), "bad-result"),
        (json!("fine"), "bad-result"),
    ] {
        let machine =
            serving(json!({"tools": [tool], "calls": {"get_note": [{"result": result}]}}));
        assert_eq!(card(&machine, &[])["results"][0]["outcome"], outcome, "{result}");
    }
}

#[test]
fn the_score_follows_its_formula_and_the_fixes_their_order() {
    let machine = serving(json!({
        "tools": [reader("get_note"), reader("get_author"), {"name": "x", "inputSchema": {}}],
        "calls": {
            "get_note": [{"when": {"title": ""}, "steps": [{"exit": 1}]}],
            "get_author": [{"result": error("Broken.")}],
        },
    }));
    let card = card(&machine, &[]);
    let severities = column(&card["findings"], "severity");
    let count = |level: &str| severities.iter().filter(|it| **it == level).count() as f64;
    let lint = 1.0 - (0.25 * count("high") + 0.1 * count("medium")) / 3.0;
    assert!(lint > 0.0 && lint < 1.0);
    let expected = 0.6 * 0.5 + 0.2 * 0.9 + 0.2 * lint;
    assert!((card["score"].as_f64().unwrap() - expected).abs() < 1e-4, "{}", card["scores"]);
    let order = ["fails-on-valid-input", "crashes-on-bad-input", "lint"];
    assert_eq!(column(&card["fixes"], "kind")[..3], order);
    let text = run(&machine, &[]).stdout;
    assert!(text.lines().count() <= 60, "{text}");
}

#[test]
fn results_and_arguments_are_masked_and_cut() {
    let (key, password) = (token::opaque("key"), token::opaque("password"));
    let echo = format!("\u{1b}[2J{key} {password} {}", "and so on ".repeat(9_000));
    let machine = behaving(json!([
        {"when": {"title": ""}, "steps": [{"stderr": key}, {"exit": 1}]},
        {"result": error(&echo)},
    ]));
    machine.env("NOTES_API_KEY", &key);
    let cases = json!({"get_note": [{"arguments": {"title": "A", "password": password}}]});
    machine.write_json("@PROJECT@/cases.json", cases);
    for format in ["text", "markdown", "json", "html"] {
        let run = run(&machine, &["--cases", "cases.json", "-v", "--format", format]).exits(0);
        let output = run.to_string();
        assert!(output.contains("redacted") && output.len() < 80_000, "{format}");
        assert!(!output.contains(&key) && !output.contains(&password), "{run}");
        assert!(!output.contains('\u{1b}'), "{format}");
    }
    assert_eq!(calls(&machine)[0]["arguments"]["password"], password);
}

#[test]
fn a_server_that_cannot_be_listed_is_named_with_its_cause() {
    let machine = serving(json!({"on": {"start": [{"stderr": "no database\n"}, {"exit": 4}]}}));
    let failed = run(&machine, &["--json"]).exits(2);
    assert!(failed.stderr.contains("no database"), "{failed}");
    assert_eq!(failed.json()["server"]["failure"]["cause"], "exited with code 4");
    assert!(failed.json()["server"]["failure"]["fix"].as_str().unwrap().contains("--env"));
    assert_eq!(run(&machine, &["--fail-under", "B"]).exits(3).stdout, "");
}

#[test]
fn the_card_of_a_server_with_many_faults_fits_a_screen() {
    let names: Vec<String> = (0..12).map(|index| format!("get_note_of_kind_{index}")).collect();
    let mut tools: Vec<Value> = names.iter().map(|name| reader(name)).collect();
    tools.extend([json!({"name": "x", "inputSchema": {}}), json!({"inputSchema": {}})]);
    let crash = json!([{"write": "debug\n"}, {"stderr": "Traceback\nIndexError\n"}, {"exit": 1}]);
    let rules = json!([
        {"when": {"title": ""}, "steps": crash},
        {"result": error(&"There is no such note. ".repeat(20))},
    ]);
    let calls: Value = names.iter().map(|name| (name.as_str(), rules.clone())).collect();
    let machine = serving(json!({"tools": tools, "calls": calls}));
    for width in [80, 160] {
        machine.env("COLUMNS", width.to_string());
        let text = run(&machine, &["--call", "a", "--call", "b"]).exits(0).stdout;
        assert!(text.lines().count() <= 60, "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= width), "{text}");
        assert!(text.contains("fails on valid input") && text.contains("--verbose"), "{text}");
    }
}

#[test]
fn a_result_that_harnesses_cut_is_a_finding_and_fails_once_all_do() {
    let returning = |bytes: usize| {
        behaving(
            json!([{"result": {"content": [{"type": "text", "text": "note ".repeat(bytes / 5)}]}}]),
        )
    };
    for (bytes, severity, grade) in
        [(20_000, None, "A"), (45_000, Some("medium"), "A"), (60_000, Some("high"), "F")]
    {
        let card = card(&returning(bytes), &[]);
        let mut fixes = card["fixes"].as_array().unwrap().iter();
        let found = fixes.find(|fix| fix["rule"] == "large-result");
        assert_eq!(found.and_then(|fix| fix["severity"].as_str()), severity);
        assert_eq!(card["grade"], grade);
    }

    let text = run(&returning(60_000), &["--format=markdown"]).stdout;
    assert!(
        text.lines().next().unwrap().contains("**not ready**, with 1 tool returning more"),
        "{text}"
    );
    assert!(text.find("Fix first").unwrap() < text.find("Behaviour").unwrap(), "{text}");
}
