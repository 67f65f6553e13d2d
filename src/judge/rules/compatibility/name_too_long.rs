use crate::judge::rule::{Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "name-too-long",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A tool's name, with what the harness puts before it, is over a limit. The finding is \
        high when the tool is lost.",
    why: "The harness shortens the name beyond recognition or leaves the tool out, or the \
        provider refuses the request.",
    example: r#"{"name": "list_all_open_reservations_for_the_current_property_by_date"}"#,
    fix: "Shorten the tool's name, or the server's name in the config.",
};
