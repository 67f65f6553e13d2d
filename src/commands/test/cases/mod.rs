//! The calls to make to one tool.

mod edge;
pub mod file;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::values::{Inputs, Sample};
use crate::judge::definition::tool::Tool;

/// How many valid cases try further values of a tool's enums.
const MAX_OTHER_CHOICES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CaseKind {
    /// The call must succeed, and a structured result must fit the output schema.
    Valid,
    /// The server must answer, with an error or not.
    Edge,
}

#[derive(Clone)]
pub struct Case {
    pub kind: CaseKind,
    pub name: String,
    pub arguments: Value,
    /// See [`Sample::guessed`].
    pub guessed: Vec<String>,
}

/// A tool's cases, the valid ones first.
pub struct Cases {
    pub all: Vec<Case>,
    pub refused: Vec<Refused>,
}

/// A case that the author gave as valid, but that the input schema does not allow.
pub struct Refused {
    pub case: String,
    pub why: String,
}

impl Cases {
    /// The author's valid cases replace the generated ones. The error says why there is no case.
    pub fn of(tool: &Tool, authored: &[Case]) -> Result<Self, String> {
        let inputs = Inputs::new(tool.schema.root);
        let (mut all, mut refused) = (Vec::new(), Vec::new());
        for case in authored.iter().filter(|case| case.kind == CaseKind::Valid) {
            match inputs.as_ref().ok().and_then(|inputs| inputs.violation(&case.arguments)) {
                Some(why) => refused.push(Refused { case: case.name.clone(), why }),
                None => all.push(case.clone()),
            }
        }
        if all.is_empty() {
            all = generated(
                &inputs.map_err(|why| format!("its input schema cannot be used: {why}"))?,
            )?;
        }
        let edges = all.first().map(|base| edge::cases(tool, &base.arguments));
        all.extend(authored.iter().filter(|case| case.kind == CaseKind::Edge).cloned());
        all.extend(edges.into_iter().flatten());
        Ok(Self { all, refused })
    }
}

fn generated(inputs: &Inputs) -> Result<Vec<Case>, String> {
    let required = inputs.required();
    let required = required.map_err(|why| format!("no arguments fit its input schema: {why}"))?;
    let first = [
        valid("required parameters".to_owned(), required.clone()),
        valid("optional parameters".to_owned(), inputs.with_optional(&required)),
    ];
    let others = inputs.other_choices(&required).map(|(name, sample)| {
        let choice = format!("`{name}` set to {}", sample.value[&name]);
        valid(choice, sample)
    });
    let mut seen = HashSet::new();
    let mut is_new = |case: &Case| seen.insert(case.arguments.to_string());
    let mut cases: Vec<Case> = first.into_iter().filter(&mut is_new).collect();
    cases.extend(others.filter(is_new).take(MAX_OTHER_CHOICES));
    Ok(cases)
}

fn valid(name: String, Sample { value, mut guessed }: Sample) -> Case {
    guessed.sort();
    guessed.dedup();
    Case { kind: CaseKind::Valid, name, arguments: value, guessed }
}
