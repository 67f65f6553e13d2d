//! For files in any layout: a write only adds its own bytes, twice is once, and undo is exact.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::secrets::seeded;

/// The text with each `~` replaced by one of `gaps`, in turn.
fn laid_out(template: &str, gaps: &[&str]) -> String {
    let parts = template.split('~').zip(gaps.iter().cycle());
    parts.flat_map(|(part, gap)| [part, gap]).collect()
}

fn is_subsequence(short: &str, long: &str) -> bool {
    let mut rest = long.chars();
    short.chars().all(|wanted| rest.any(|found| found == wanted))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_write_keeps_every_byte_and_is_taken_back_exactly(
        json_gaps in prop::collection::vec(select(vec!["", " ", "\n", "\n\t", "\n\n    ", " /* é, } */ ", " // \"x\",\n"]), 3..9),
        toml_gaps in prop::collection::vec(select(vec!["\n", "\n\n", "  # é = [\n", "\n# [mcp_servers.docs]\n  "]), 3..9),
        line_end in select(vec!["\n", "\r\n"]),
    ) {
        let machine = three_harnesses();
        let json = r#"{~"mcpServers":~{~"docs":~{"command":"@SERVER@"},~"notes":{~"command":~"@SERVER@"~}~},~"mcp":{~"excluded":[~"old"~]~},~"ui":{"theme":~"\u00e9"}~}"#;
        let toml = "model = 'x'~[mcp_servers.docs]~command = '@SERVER@'~[mcp_servers.\"notes\"]~command = \"@SERVER@\"~args = [ ]";
        machine.write(GEMINI, laid_out(json, &json_gaps).replace('\n', line_end));
        machine.write(CODEX, laid_out(toml, &toml_gaps).replace('\n', line_end));
        let before = files(&machine);

        machine.run(&DROP).exits(0);
        let once = files(&machine);
        machine.run(&DROP).exits(0);

        prop_assert_eq!(&files(&machine), &once);
        for path in [GEMINI, CODEX].map(|file| machine.path(file)) {
            prop_assert!(before[&path] != once[&path] && is_subsequence(&before[&path], &once[&path]), "{}\n{}", before[&path], once[&path]);
        }
        machine.run(&["undo"]).exits(0);
        prop_assert_eq!(files(&machine), before);
    }
}
