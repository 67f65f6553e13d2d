//! What a harness did in a world, or what toolscore says that it does.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Machine, Run};

const TOKEN_TOLERANCE_PERCENT: u64 = 2;

#[derive(Deserialize)]
pub struct Outcome {
    /// The release that was recorded. It is not compared.
    #[serde(default)]
    pub version: String,
    started: BTreeMap<String, Value>,
    tools: Vec<String>,
    deferred: Vec<String>,
    #[serde(default)]
    refused: bool,
    definition_tokens: Option<u64>,
    up_front_tokens: Option<u64>,
}

impl Outcome {
    /// `None` if the run gave no report on the harness.
    pub fn of_run(machine: &Machine, run: &Run, harness: &str) -> Option<Self> {
        let report: Value = serde_json::from_str(&run.stdout).ok()?;
        let row = &report["harnesses"][harness];
        let load = row["load"].as_array()?;
        Some(Self {
            version: String::new(),
            started: started(machine),
            tools: exposed_names(load, false)?,
            deferred: exposed_names(load, true)?,
            refused: row["refuses_to_start"].as_bool()?,
            definition_tokens: row["definition_tokens"].as_u64(),
            up_front_tokens: row["o200k_tokens"].as_u64(),
        })
    }

    /// One line for each way in which `seen` leaves this recording.
    pub fn differences(&self, seen: &Self) -> Vec<String> {
        let tags: BTreeSet<&String> = self.started.keys().chain(seen.started.keys()).collect();
        let starts = tags.into_iter().map(|tag| {
            let field = format!("started.{tag}");
            differing(&field, json!(self.started.get(tag)), json!(seen.started.get(tag)))
        });
        let others = [
            differing_names("tools", &self.tools, &seen.tools),
            differing_names("deferred", &self.deferred, &seen.deferred),
            differing("refused", self.refused.into(), seen.refused.into()),
            differing_cost("definition_tokens", self.definition_tokens, seen.definition_tokens),
            differing_cost("up_front_tokens", self.up_front_tokens, seen.up_front_tokens),
        ];
        starts.chain(others).flatten().collect()
    }
}

fn differing(field: &str, recorded: Value, seen: Value) -> Option<String> {
    (recorded != seen).then(|| format!("{field}: recorded {recorded}, got {seen}"))
}

fn differing_names(field: &str, recorded: &[String], seen: &[String]) -> Option<String> {
    let (missing, extra) = (without(recorded, seen), without(seen, recorded));
    let same = missing.is_empty() && extra.is_empty();
    (!same).then(|| format!("{field}: missing {missing:?}, extra {extra:?}"))
}

/// Takes each of `others` away once, so that a repeated name counts.
fn without(names: &[String], others: &[String]) -> Vec<String> {
    let mut rest = names.to_vec();
    for other in others {
        if let Some(index) = rest.iter().position(|name| name == other) {
            rest.remove(index);
        }
    }
    rest
}

fn differing_cost(field: &str, recorded: Option<u64>, seen: Option<u64>) -> Option<String> {
    let recorded = recorded?;
    let close = |seen: u64| seen.abs_diff(recorded) * 100 <= recorded * TOKEN_TOLERANCE_PERCENT;
    if seen.is_some_and(close) {
        return None;
    }
    differing(field, json!(recorded), json!(seen))
}

fn exposed_names(load: &[Value], deferred: bool) -> Option<Vec<String>> {
    let tools = load.iter().filter(|tool| tool["deferred"] == deferred);
    tools.map(|tool| Some(tool["exposed_as"].as_str()?.to_owned())).collect()
}

/// The last contact under each tag, spelled as in a world.
fn started(machine: &Machine) -> BTreeMap<String, Value> {
    let entry = |contact: Value| {
        let text = machine.unfill(&decided_by_config(&contact).to_string()).replace("@ROOT@", "");
        (contact["tag"].as_str().unwrap().to_owned(), serde_json::from_str(&text).unwrap())
    };
    machine.lab().contacts().into_iter().map(entry).collect()
}

fn decided_by_config(contact: &Value) -> Value {
    if contact.get("path").is_some() {
        json!({"path": contact["path"], "headers": probes(&contact["headers"])})
    } else {
        json!({"args": contact["args"], "cwd": contact["cwd"], "env": probes(&contact["env"])})
    }
}

fn probes(named: &Value) -> Value {
    let mut named = named.as_object().unwrap().clone();
    named.retain(|name, _| {
        name == "authorization" || name.to_lowercase().replace('-', "_").contains("probe_")
    });
    named.into()
}
