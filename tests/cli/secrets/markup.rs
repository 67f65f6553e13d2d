//! Text from configs and servers stays text, in a terminal, in Markdown and in HTML.

use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde::Serialize;
use serde_json::json;
use toolscore::base::output::Screen;
use toolscore::base::redact::{Mask, Safe, is_invisible};
use toolscore::render::doc::{Column, Doc, Item, Tone};
use toolscore::render::{Detail, Format, Report, render};

use super::outputs::{ON_A_MACHINE, WRITE_EMPTY_REPORT, in_every_format, words};
use super::seeded;
use crate::support::Machine;

const HOSTILE: &str = "\x1b]0;owned\x07\x1b[2J\u{9b}\u{202e}\r\n# owned\n<img src=x onerror=owned>\
    </script>[owned](https://owned.example) ![owned](x) | ``` `<owned>` \"'><owned>";

#[test]
fn no_command_lets_foreign_text_become_markup() {
    let machine = Machine::new();
    let schema = json!({"type": "object", "properties": {HOSTILE: {}}});
    let tool = json!({"name": HOSTILE, "description": HOSTILE, "inputSchema": schema});
    machine.catalogue("talker", json!({"tools": [tool], "instructions": HOSTILE}));
    machine.catalogue("crash", json!({"on": {"start": [{"stderr": HOSTILE}, {"exit": 1}]}}));
    let trust = json!({"@PROJECT@": {"hasTrustDialogAccepted": true}});
    let servers = json!({"projects": trust, "mcpServers": {
        "local": {"command": "@SERVER@", "args": ["talker", HOSTILE]},
        "joined": {"command": HOSTILE, HOSTILE: 1},
        HOSTILE: {"command": "@SERVER@", "args": ["crash"], "env": {HOSTILE: "${env:A}"}},
    }});
    machine.write_json("@HOME@/.claude.json", &servers).write_json("@PROJECT@/.mcp.json", &servers);
    machine.run(&words("installed --launch --out old.json")).exits(0);
    machine.run(&words(WRITE_EMPTY_REPORT)).exits(0);

    let commands = ON_A_MACHINE.iter().map(|(command, _)| *command);
    for command in commands.chain(["lint --tools @ROOT@/lab/catalogues/talker.json"]) {
        for (format, run) in in_every_format(&machine, &words(command)) {
            assert_ne!(run.code, 2, "{command}: {run}");
            let hidden = run.to_string().find(|c| is_invisible(c) && c != '\n');
            assert_eq!(hidden, None, "{command} as {format}");
            match format {
                "markdown" => {
                    assert_eq!(structure(&run.stdout).iter().find(|it| it.contains("owned")), None)
                }
                "html" => assert!(!run.stdout.contains("<owned") && !run.stdout.contains("<img")),
                _ => {}
            }
        }
    }
}

/// What a Markdown parser finds beside text, code and stress.
fn structure(markdown: &str) -> Vec<String> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH;
    let is_text = |event: &Event| {
        matches!(event, Event::Text(_) | Event::Code(_) | Event::End(_) | Event::Start(Tag::Strong))
    };
    Parser::new_ext(markdown, options)
        .filter(|it| !is_text(it))
        .map(|it| format!("{it:?}"))
        .collect()
}

/// Two texts, in every place of a layout.
#[derive(Serialize)]
struct Everywhere(Safe, Safe);

impl Report for Everywhere {
    fn view(&self, _: Detail) -> Doc {
        let Self(first, second) = self;
        let line = || Tone::Plain.of(first).then(Tone::Strong.of(second)).then(first).then(second);
        let mut doc = Doc::default();
        doc.heading(first);
        doc.paragraph(line());
        doc.table(vec![Column::text(first), Column::number(second)], [vec![line(), second.into()]]);
        doc.list([Item::new(line()).detail(second).detail(first).verbatim(Some(second.clone()))]);
        doc.code("text", first);
        doc
    }
}

fn rendered(first: &str, second: &str, format: Format, width: usize) -> String {
    let report = Everywhere(Mask::default().text(first), Mask::default().text(second));
    render(&report, format, true, Screen { width, lines: usize::MAX, color: false })
        .unwrap()
        .to_string()
}

fn marked_up() -> impl Strategy<Value = String> {
    "([-+=:#>*_~`|\\\\!&$<\\[\\]() \n\t\r\x1b]|1\\.|a|é|```|<b>|\\[a\\]\\(b\\)|<a://b>){1,8}"
        .prop_filter("blank", |text| !text.trim().is_empty())
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_text_changes_the_structure_of_markdown(first in marked_up(), second in marked_up()) {
        let markdown = rendered(&first, &second, Format::Markdown, 80);
        prop_assert_eq!(structure(&markdown), structure(&rendered("a", "b", Format::Markdown, 80)), "{}", markdown);
    }

    #[test]
    fn no_text_reaches_a_terminal_as_a_control(first in marked_up(), second in ".{0,20}", width in 1..60_usize) {
        let text = rendered(&first, &second, Format::Text, width);
        prop_assert!(!text.contains(|c| is_invisible(c) && !"\n\t".contains(c)));
    }
}
