//! A variable reaches the container engine's client, but not the container.

use harnesses::model::written::Field;

use super::asked_variable;
use crate::audit::diagnosis::container::ContainerRun;
use crate::audit::diagnosis::{Diagnosis, Evidence, Kind};

/// The starts of the names that the client itself reads.
const FOR_THE_CLIENT: [&str; 8] =
    ["DOCKER_", "PODMAN_", "CONTAINER", "PATH", "HOME", "XDG_", "WSL", "SSH_"];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let run = ContainerRun::of(evidence)?;
    let fix = |name: &str| {
        format!(r#"Add `"-e", "{name}"` after `run` in `{}`"#, evidence.arguments_key())
    };
    let process = evidence.entry.process();
    let is_at_hand = |name: &str| process.is_some_and(|process| process.env.get(name).is_some());
    let mut asked =
        asked_variable::all(evidence).into_iter().filter(|_| evidence.failed().is_some());
    if let Some((name, line)) = asked.find(|(name, _)| is_at_hand(name) && !run.forwards(name)) {
        let message =
            format!("the server asks for `{name}`, which is not passed into its container");
        return Some(Diagnosis::fails(message, fix(&name)).shown_by(line));
    }
    let words = evidence.entry.written.words();
    let lost = evidence.entry.written.all(Field::Env).find(|variable| {
        let name = variable.name.as_str();
        !run.forwards(name)
            && !FOR_THE_CLIENT.iter().any(|start| name.starts_with(start))
            && !words.iter().any(|word| word.contains(name))
    })?;
    let message = format!("`{}` reaches the container engine, but not the container", lost.name);
    Some(Diagnosis::impairs(Kind::ContainerVariable, message, fix(&lost.name)).at(&lost.at))
}
