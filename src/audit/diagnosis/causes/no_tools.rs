//! The server starts, and the harness gets no tool from it.

use crate::audit::diagnosis::{Diagnosis, Evidence, Kind};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let listed = evidence.listed().filter(|listed| listed.catalogue.tools.is_empty())?;
    if listed.catalogue.offers_resources && !listed.declares_tools {
        return None;
    }
    let (message, fix) = if listed.declares_tools {
        (
            "the server lists no tools".to_owned(),
            "Check its arguments and variables, which often choose the tools",
        )
    } else {
        (
            format!(
                "the server declares no `tools` capability, so {} never asks for its tools",
                evidence.harness_name()
            ),
            "If it is meant to have tools, update it, or ask its author to declare `capabilities.tools`",
        )
    };
    Some(Diagnosis::impairs(Kind::NoTools, message, fix))
}
