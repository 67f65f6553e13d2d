//! The fixed facts about OpenCode 2.

use crate::harness::{Evidence, Profile};
use crate::model::client::Client;
use crate::model::launching::Launching;
use crate::supported::opencode::profile as version_1;

pub const PROFILE: Profile = Profile {
    evidence: Evidence::Recorded("2.2.5"),
    blind_spots: &[
        "config that an organisation serves",
        "changes that plugins make at run time",
        "the agent and model chosen by a flag or in the session",
        "the variables of the shell that first started the background service",
    ],
    client: Client {
        capabilities: r#"{"elicitation":{"form":{},"url":{}},"roots":{}}"#,
        retries: 2,
        ..Client::JAVASCRIPT
    },
    launching: Launching { sse_entry: None, ..version_1::PROFILE.launching },
    builtin_tools: &[
        "edit",
        "execute",
        "glob",
        "grep",
        "patch",
        "question",
        "read",
        "shell",
        "skill",
        "subagent",
        "webfetch",
        "websearch",
        "write",
    ],
    ..version_1::PROFILE
};
