//! Findings as SARIF 2.1.0, in the form that GitHub code scanning takes.

use std::collections::HashMap;

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::base::redact::Safe;
use crate::judge::policy::{Finding, Verdict};
use crate::judge::rule::{Rule, Severity};
use crate::judge::rules;

const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub struct Sarif<'a> {
    pub verdict: &'a Verdict,
    /// The project's folder, where relative paths start.
    pub project: Safe,
    /// The project's path inside its repository.
    pub subfolder: Safe,
}

impl Sarif<'_> {
    pub(super) fn to_json(&self) -> Value {
        let findings = &self.verdict.findings;
        let ids: IndexSet<&str> = findings.iter().map(|finding| finding.rule.as_str()).collect();
        let rules: Vec<Value> = ids.into_iter().filter_map(rules::by_id).map(descriptor).collect();
        let mut occurrences = HashMap::new();
        let results: Vec<Value> =
            findings.iter().map(|finding| self.result(finding, &mut occurrences)).collect();
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "toolscore", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
                "columnKind": "unicodeCodePoints",
                "results": results,
            }],
        })
    }

    fn result(&self, finding: &Finding, occurrences: &mut HashMap<String, usize>) -> Value {
        // GitHub refuses a whole upload over one result without a file.
        let uri = finding.path.as_ref().map_or(".".to_owned(), |path| self.uri(path));
        let mut location = json!({"physicalLocation": {
            "artifactLocation": {"uri": uri},
            "region": {
                "startLine": finding.line.unwrap_or(1),
                "startColumn": finding.column.unwrap_or(1),
            },
        }});
        if let Some(name) = finding.tool.as_ref().or(finding.server.as_ref()) {
            location["logicalLocations"] = json!([{"name": name}]);
        }
        let digest = digest(finding, &uri);
        let occurrence = occurrences.entry(digest.clone()).or_default();
        *occurrence += 1;
        let message = super::findings::advice(finding);
        json!({
            "ruleId": finding.rule,
            "level": level(finding.severity),
            "message": {"text": escaped(message.as_str())},
            "locations": [location],
            // GitHub's upload adds `primaryLocationLineHash` itself, and warns about any other value.
            "partialFingerprints": {"toolscore/v1": format!("{digest}:{occurrence}")},
        })
    }

    /// Relative to the repository; a file outside it gets a `file:` URI.
    fn uri(&self, path: &Safe) -> String {
        let [path, project, subfolder] =
            [path, &self.project, &self.subfolder].map(|text| text.as_str().replace('\\', "/"));
        let encode = |text: &str| utf8_percent_encode(text, ESCAPED_IN_PATH).to_string();
        if !matches!(path.as_bytes(), [b'/', ..] | [_, b':', b'/', ..]) {
            return encode(format!("{subfolder}/{path}").trim_start_matches('/'));
        }
        let root = project.strip_suffix(&subfolder).unwrap_or(&project).trim_end_matches('/');
        match path.strip_prefix(&format!("{root}/")).filter(|_| !project.is_empty()) {
            Some(inside) => encode(inside),
            None => format!("file:///{}", encode(path.trim_start_matches('/'))),
        }
    }
}

/// A finding's fingerprint. It is made of names alone, so that it survives moved lines and reveals
/// nothing about a value. The first name that a message quotes tells two findings of one server
/// apart.
fn digest(finding: &Finding, uri: &str) -> String {
    let Finding { rule, harness, server, tool, pointer, message, .. } = finding;
    let quoted = message.as_str().split('`').nth(1);
    let subject = json!([rule, uri, harness, server, tool, pointer, quoted]).to_string();
    hex::encode(&Sha256::digest(subject)[..8])
}

/// SARIF reads brackets as links and braces as its own placeholders.
fn escaped(message: &str) -> String {
    let unlinked = message.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    unlinked.replace('{', "{{").replace('}', "}}")
}

fn descriptor(rule: &Rule) -> Value {
    let Rule { id, what, why, example, fix, .. } = rule;
    json!({
        "id": id,
        "name": id,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": format!("{what} {why}")},
        "help": {
            "text": format!("{what} {why}\n\nExample: {example}\n\nFix: {fix}"),
            "markdown": format!("{what} {why}\n\n```text\n{example}\n```\n\n**Fix:** {fix}"),
        },
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low | Severity::Info => "note",
    }
}
