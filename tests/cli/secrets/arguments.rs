//! A command line shows what is harmless in it, and no part of a password.

use proptest::prelude::*;
use serde_json::{Value, json};
use toolscore::base::redact::{Mask, REDACTED};

use super::seeded;
use crate::support::Machine;

/// `PW` stands for the password, and `QUOTED` for it in a shell's quotes. `|` parts the words.
const POSITIONS: [&str; 24] = [
    "ledger|--password=PW",
    "ledger|--password|PW|--port|5432",
    "ledger|--dbpass|PW",
    "ledger|-u|app|-p|PW",
    "ledger|-pPW",
    "ledger|-u|app:PW",
    "ledger|db.example.com|app|PW",
    "ledger|SERVER=db;UID=sa;PWD=PW",
    "ledger|Server=db;Password=PW;Database=shop",
    "ledger|host=db user=app password=PW",
    "ledger|--dsn|app:PW@db:3306/shop",
    "ledger|--dsn|app:PW@tcp(db:3306)/shop",
    "ledger|jdbc:oracle:thin:scott/PW@db:1521/orcl",
    "ledger|jdbc:sqlserver://db:1433;user=sa;password=PW",
    "ledger|postgres://app:PW@db.example.com/shop",
    "ledger|--headers|X-API-Key|PW",
    "ledger|--header|Authorization: Bearer PW",
    "ledger|--config|JSON",
    "docker|run|-e|MAIL_APP_PASSWORD=PW|acme/ledger:1.0",
    "env|DB_PASSWORD=PW|ledger",
    "sh|-c|curl -u bob:QUOTED https://ledger.example.com && ledger",
    "sh|-c|export DB_PASSWORD=QUOTED; exec ledger",
    "bash|-lc|cd /srv && ledger -p QUOTED",
    "ssh|db.example.com|npx ledger --password QUOTED",
];

fn line(position: &str, password: &str) -> Vec<String> {
    let quoted = format!("'{}'", password.replace('\'', r"'\''"));
    let fill = |word: &str| match word {
        "JSON" => json!({"host": "db", "password": password}).to_string(),
        _ if word.contains("QUOTED") => word.replace("QUOTED", &quoted),
        _ => word.rsplit_once("PW").map_or(word.to_owned(), |(a, b)| format!("{a}{password}{b}")),
    };
    position.split('|').map(fill).collect()
}

fn shown(words: &[String]) -> String {
    Mask::default().command_line(&words.iter().map(String::as_str).collect::<Vec<_>>()).to_string()
}

/// Four characters in a row of the password that `text` holds, and `harmless` does not.
fn leaked_part(password: &str, text: &str, harmless: &str) -> Option<String> {
    let characters: Vec<char> = password.chars().collect();
    let mut parts = characters.windows(4).map(String::from_iter);
    parts.find(|part| text.contains(part) && !harmless.contains(part))
}

/// With symbols and spaces, and as password managers make them without.
fn password() -> impl Strategy<Value = String> {
    prop_oneof![3 => "[!-~][ -~]{8,22}[!-~]", 1 => "[a-zA-Z0-9 ;:@=/&!$]{11,20}[A-Z][0-9]", 1 => "[a-zA-Z0-9]{8,20}[a-z][A-Z][0-9]"]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_part_of_a_password_comes_out_of_any_position(password in password()) {
        for position in POSITIONS {
            let text = shown(&line(position, &password));
            prop_assert_eq!(leaked_part(&password, &text, position), None, "{} in {}", password, text);
            prop_assert!(text.contains("ledger") && text.contains(REDACTED), "{}", text);
        }
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn nor_out_of_any_other_field_of_a_report(password in password()) {
        let machine = Machine::new();
        let report = |password: &str| {
            let servers = POSITIONS.iter().enumerate().map(|(number, position)| {
                let words = line(position, password);
                (format!("s{number}"), json!({"command": words[0], "args": words[1..]}))
            });
            machine.write_json("@PROJECT@/.mcp.json", json!({"mcpServers": servers.collect::<Value>()}));
            machine.run(&["--verbose"]).stdout + &machine.run(&["--json"]).stdout
        };
        prop_assert_eq!(leaked_part(&password, &report(&password), &report("Winter2024!")), None);
    }
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn only_the_password_is_hidden() {
    for position in POSITIONS {
        let expected = line(position, REDACTED).into_iter().map(|word| match word.contains(' ') {
            true => format!("'{word}'"),
            false => word,
        });
        assert_eq!(shown(&line(position, "Winter2024!")), expected.collect::<Vec<_>>().join(" "));
    }
}

#[test]
#[cfg_attr(windows, ignore = "it expects Unix paths or quotes")]
fn command_lines_are_shown_but_for_what_is_marked() {
    let lines = include_str!("../../../fixtures/command-lines.txt").lines();
    let mut wrong = Vec::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let marked = shlex::split(line).unwrap();
        let words: Vec<String> = marked.iter().map(|it| it.replace(['‹', '›'], "")).collect();
        let expected = marked.iter().map(|word| {
            let kept: Vec<&str> = word.split(['‹', '›']).step_by(2).collect();
            let word = kept.join(REDACTED);
            if word.is_empty() || word.contains(' ') { format!("'{word}'") } else { word }
        });
        if shown(&words) != expected.collect::<Vec<_>>().join(" ") {
            wrong.push(format!("{line}\n  {}\n", shown(&words)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.concat());
}
