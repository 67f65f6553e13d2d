//! Finds and validates a policy file. Any fault is an error: a gate must not weaken by a typo.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use harnesses::Host;
use harnesses::document::{Document, Location, Node, Syntax, Value};
use harnesses::host::git;

use super::{Ignore, Policy};
use crate::audit::identity::Pattern;
use crate::base::error::{Error, Result};
use crate::base::glob;
use crate::base::suggest::did_you_mean;
use crate::judge::rule::Rule;
use crate::judge::rules;

const FILE_NAME: &str = "toolscore.toml";
const VERSION: i64 = 1;

impl Policy {
    /// The nearest policy file from the working folder up to the repository's root.
    pub fn find(host: &Host) -> Option<PathBuf> {
        let top = git::root(host, &host.cwd).unwrap_or_else(|| host.cwd.clone());
        let folders = host.ancestors(&host.cwd).take_while(|folder| folder.starts_with(&top));
        folders.map(|folder| folder.join(FILE_NAME)).find(|file| host.exists(file))
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let document =
            Document::parse(path, harnesses::document::text_of(bytes).as_bytes(), Syntax::Toml);
        if let Some(fault) = document.fault {
            return Err(error(
                &fault.at,
                format!("the policy holds {}", fault.message),
                &fault.fix.text,
            ));
        }
        let mut policy = Self { path: Some(path.to_owned()), ..Self::default() };
        for (key, node) in
            table(&document.root, &["version", "severity", "ignore", "gates", "budget", "servers"])?
        {
            match key {
                "version" if matches!(node.value, Value::Integer(VERSION)) => {}
                "version" => {
                    return Err(error(
                        &node.at,
                        "this policy version is not known",
                        "Write `version = 1`, or upgrade toolscore",
                    ));
                }
                "severity" => policy.read_severities(node)?,
                "ignore" => {
                    policy.ignores = list(node)?.iter().map(ignore).collect::<Result<_>>()?
                }
                "gates" => policy.read_gates(node)?,
                "budget" => policy.read_budgets(node)?,
                _ => policy.read_servers(node)?,
            }
        }
        Ok(policy)
    }

    fn read_severities(&mut self, node: &Node) -> Result<()> {
        for (id, level) in table(node, &rules::all().map(|rule| rule.id).collect::<Vec<_>>())? {
            self.severities.insert(rule(id, level)?.id, choice(level)?);
        }
        Ok(())
    }

    fn read_gates(&mut self, node: &Node) -> Result<()> {
        for (key, value) in table(node, &["fail-on", "fail-under", "max-tokens"])? {
            match key {
                "fail-on" => self.gates.fail_on = Some(choice(value)?),
                "fail-under" => self.gates.fail_under = Some(choice(value)?),
                _ => self.gates.max_tokens = Some(count(value)?),
            }
        }
        Ok(())
    }

    fn read_budgets(&mut self, node: &Node) -> Result<()> {
        for (id, tokens) in table(node, &harness_ids())? {
            self.gates.budgets.insert(id.to_owned(), count(tokens)?);
        }
        Ok(())
    }

    fn read_servers(&mut self, node: &Node) -> Result<()> {
        for (key, patterns) in table(node, &["allow", "deny"])? {
            let patterns = list(patterns)?.iter().map(|item| pattern(item, Pattern::new));
            let patterns = patterns.collect::<Result<_>>()?;
            match key {
                "allow" => self.servers.allow = Some(patterns),
                _ => self.servers.deny = patterns,
            }
        }
        Ok(())
    }
}

fn ignore(node: &Node) -> Result<Ignore> {
    _ = table(node, &["rule", "reason", "harness", "server", "tool", "path"])?;
    let required = |key: &str| {
        let given =
            node.get(key).filter(|value| value.as_str().is_none_or(|text| !text.trim().is_empty()));
        given.ok_or_else(|| {
            error(&node.at, format!("this ignore has no `{key}`"), format!("Add `{key} = \"...\"`"))
        })
    };
    let rule_node = required("rule")?;
    text(required("reason")?)?;
    let optional_glob = |key| node.get(key).map(|value| pattern(value, glob::compile)).transpose();
    let harness = |id: &Node| one_of(text(id)?, &harness_ids(), "harness", id);
    Ok(Ignore {
        at: node.at.clone(),
        rule: rule(text(rule_node)?, rule_node)?,
        harness: node.get("harness").map(harness).transpose()?,
        server: optional_glob("server")?,
        tool: optional_glob("tool")?,
        path: optional_glob("path")?,
    })
}

fn harness_ids() -> Vec<&'static str> {
    harnesses::all().iter().map(|harness| harness.profile().id).collect()
}

fn rule(id: &str, node: &Node) -> Result<&'static Rule> {
    rules::by_id(id).ok_or_else(|| {
        unknown(id, &rules::all().map(|rule| rule.id).collect::<Vec<_>>(), "rule", node)
    })
}

/// A table's members, if all of its keys are known.
fn table<'n>(
    node: &'n Node,
    keys: &[&str],
) -> Result<impl Iterator<Item = (&'n str, &'n Node)> + use<'n>> {
    node.as_table().ok_or_else(|| wrong_type(node, "a table"))?;
    for (key, member) in node.members() {
        one_of(key, keys, "key", member)?;
    }
    Ok(node.members())
}

fn one_of<'k>(word: &str, known: &[&'k str], what: &str, node: &Node) -> Result<&'k str> {
    known.iter().copied().find(|name| *name == word).ok_or_else(|| unknown(word, known, what, node))
}

fn unknown(word: &str, known: &[&str], what: &str, node: &Node) -> Error {
    let advice = did_you_mean(word, known.iter().copied()).unwrap_or_else(|| match known.len() {
        ..=20 => format!("Use one of `{}`", known.join("`, `")),
        _ => "Run `toolscore rules` for the ids".to_owned(),
    });
    error(&node.at, format!("unknown {what} `{word}`"), &advice)
}

fn choice<T: ValueEnum>(node: &Node) -> Result<T> {
    let word = text(node)?;
    T::from_str(word, true).map_err(|_| {
        let values: Vec<_> = T::value_variants().iter().filter_map(T::to_possible_value).collect();
        unknown(
            word,
            &values.iter().map(|value| value.get_name()).collect::<Vec<_>>(),
            "value",
            node,
        )
    })
}

fn list(node: &Node) -> Result<&[Node]> {
    node.as_list().ok_or_else(|| wrong_type(node, "a list"))
}

fn text(node: &Node) -> Result<&str> {
    node.as_str().ok_or_else(|| wrong_type(node, "a string"))
}

fn count(node: &Node) -> Result<usize> {
    let whole =
        if let Value::Integer(number) = node.value { usize::try_from(number).ok() } else { None };
    whole.ok_or_else(|| wrong_type(node, "a whole number of tokens"))
}

fn pattern<T>(node: &Node, compile: fn(&str) -> std::result::Result<T, String>) -> Result<T> {
    compile(text(node)?)
        .map_err(|cause| error(&node.at, format!("bad pattern: {cause}"), "Correct the pattern"))
}

fn wrong_type(node: &Node, wanted: &str) -> Error {
    error(&node.at, format!("{} where {wanted} should be", node.kind()), format!("Write {wanted}"))
}

fn error(at: &Location, message: impl Display, advice: impl Display) -> Error {
    Error::new(format!("{}:{}:{}: {message}", at.path.display(), at.line, at.column), advice)
}
