//! The server waits for someone to log in, or to answer a question.

use crate::audit::diagnosis::{Diagnosis, Evidence};

const LOGIN: [&str; 11] = [
    "please authorize",
    "waiting for auth",
    "authentication required",
    "opening browser",
    "browser opened",
    "open the following url",
    "visit this url",
    "to sign in",
    "please log in",
    "please login",
    "device code",
];
const QUESTION: [&str; 6] =
    ["(y/n)", "[y/n]", "ok to proceed", "press enter", "enter your ", "password:"];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    if !evidence.timed_out() {
        return None;
    }
    let (message, line) = match evidence.line_with(&LOGIN) {
        Some(line) => ("it waits for a login in the browser", line),
        None => {
            ("it waits for an answer that a harness cannot type", evidence.line_with(&QUESTION)?)
        }
    };
    let fix = "Run the entry's command once in a terminal, and complete what it asks for";
    Some(Diagnosis::fails(message, fix).shown_by(line))
}
