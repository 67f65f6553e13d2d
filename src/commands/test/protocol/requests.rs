//! The checks that send a request of their own.

use rmcp::model::ErrorCode;

use super::handshake::ServerFacts;
use crate::base::redact::{Mask, Safe, safe};
use crate::commands::test::part::Check;
use crate::commands::test::session::Session;
use crate::mcp::Reply;

/// Each is a capability, the start of its list's method, and the key of that list.
const LISTS: [&str; 3] = ["tools", "prompts", "resources"];
const UNKNOWN_METHOD: &str = "toolscore/no-such-method";

pub async fn capabilities(
    session: &mut Session<'_>,
    server: &ServerFacts<'_>,
    mask: &Mask,
) -> Check {
    const ID: &str = "capabilities";
    let mut mismatches = Vec::new();
    for list in LISTS {
        let reply = session.probe(&format!("{list}/list")).await;
        let items = match &reply {
            Ok(Ok(result)) => result[list].as_array(),
            _ => None,
        };
        match (server.declares(list), items) {
            (true, None) => {
                let what = described(&reply, mask);
                mismatches.push(safe!("it declares {}, but on `{}/list` {}", list, list, what));
            }
            (false, Some(items)) if !items.is_empty() => {
                mismatches.push(safe!("it has {} but does not declare them", list));
            }
            _ => {}
        }
    }
    if mismatches.is_empty() {
        return Check::passed(ID, "it serves the lists that it declares, and no others");
    }
    Check::failed(ID, Safe::join(mismatches, "; "), "declare exactly what the server serves")
}

pub async fn unknown_method(session: &mut Session<'_>, mask: &Mask) -> [Check; 2] {
    const ID: &str = "unknown-method";
    const CODE_ID: &str = "unknown-method-code";
    const FIX: &str = "answer an unknown method with error -32601";
    let reply = session.probe(UNKNOWN_METHOD).await;
    let detail = safe!("on an unknown method it {}", described(&reply, mask));
    let Ok(Err(error)) = reply else {
        let no_code = Check::not_run(CODE_ID, "there was no error to read");
        return [Check::failed(ID, detail, FIX).weighing(2), no_code];
    };
    let code = Check::judged(CODE_ID, error.code == ErrorCode::METHOD_NOT_FOUND.0, detail, FIX);
    [Check::passed(ID, "it refuses an unknown method").weighing(2), code]
}

pub fn ping(reply: &Reply, mask: &Mask) -> Check {
    const ID: &str = "ping";
    match reply {
        Ok(Ok(_)) => Check::passed(ID, "it answers `ping`"),
        _ => {
            let detail = safe!("on `ping` it {}", described(reply, mask));
            Check::failed(ID, detail, "answer `ping` with an empty result")
        }
    }
}

fn described(reply: &Reply, mask: &Mask) -> Safe {
    match reply {
        Ok(Ok(_)) => "answered with some other result".into(),
        Ok(Err(error)) => safe!("answered with error {}", i64::from(error.code)),
        Err(failure) => failure.masked(mask),
    }
}
