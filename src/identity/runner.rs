//! Sees through the programs that run other programs: shells, package runners, interpreters.

use super::{Identity, Source, container};
use crate::word_list::WordList;

const MAX_WRAPPERS: usize = 4;
const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "fish", "cmd", "pwsh", "powershell"];
const INTERPRETERS: &[&str] = &["node", "bun", "deno", "tsx", "ruby", "java", "dotnet", "py", "uv"];

/// A package runner's options that take a value, and among them those that name the package.
struct Runner {
    source: Source,
    valued: WordList,
    naming: &'static [&'static str],
}

static NPM: Runner = Runner {
    source: Source::Npm,
    valued: WordList::new("--registry --cache --prefix --node-options --loglevel --userconfig -w"),
    naming: &["-p", "--package"],
};

static PYPI: Runner = Runner {
    source: Source::Pypi,
    valued: WordList::new(
        "--python -p --with -w --with-requirements --with-editable --index --index-url -i \
         --default-index --extra-index-url --directory --project --env-file --cache-dir \
         --constraints -c --exclude-newer --prerelease --refresh-package --pip-args",
    ),
    naming: &["--from", "--spec"],
};

pub fn identify(words: &[&str]) -> Option<Identity> {
    unwrap(words, MAX_WRAPPERS)
}

/// Follows at most `depth` wrappers.
fn unwrap(words: &[&str], depth: usize) -> Option<Identity> {
    let program = program_name(words.first()?);
    let found = match (program.as_str(), &words[1..]) {
        _ if depth == 0 => None,
        ("npx" | "bunx" | "pnpx", _) => package(&NPM, words, 1),
        ("npm" | "pnpm" | "yarn" | "bun", ["exec" | "dlx" | "x", ..]) => package(&NPM, words, 2),
        ("uvx", _) => package(&PYPI, words, 1),
        ("pipx", ["run", ..]) => package(&PYPI, words, 2),
        ("uv", ["tool", "run", ..]) => package(&PYPI, words, 3),
        ("docker" | "podman" | "nerdctl", _) => container::identify(words),
        ("env" | "exec" | "wsl", rest) => {
            let start = rest.iter().position(|word| !word.contains('=') && !word.starts_with('-'));
            start.and_then(|start| wrapped(words, start + 1, depth))
        }
        (shell, _) if SHELLS.contains(&shell) => script(words, depth),
        _ => None,
    };
    found.or_else(|| Some(local(&program, words)))
}

fn wrapped(words: &[&str], start: usize, depth: usize) -> Option<Identity> {
    let inner = unwrap(&words[start..], depth - 1)?;
    Some(Identity { fetched_by: inner.fetched_by.map(|word| word + start), ..inner })
}

fn script(words: &[&str], depth: usize) -> Option<Identity> {
    let takes_script = |word: &&str| {
        ["-c", "-lc", "-ic", "/c", "-command"].contains(&word.to_lowercase().as_str())
    };
    let start = words.iter().position(takes_script)? + 1;
    let [text] = &words[start..] else { return wrapped(words, start, depth) };
    let split = shlex::split(text)?;
    let last_command = split.rsplit(|word| ["&&", ";"].contains(&word.as_str())).next()?;
    let inner: Vec<&str> =
        last_command.iter().map(String::as_str).skip_while(|word| word.contains('=')).collect();
    let identity =
        unwrap(&inner, depth - 1).filter(|identity| identity.source != Source::Command)?;
    Some(Identity { fetched_by: identity.fetched_by.map(|_| start), ..identity })
}

fn package(runner: &Runner, words: &[&str], start: usize) -> Option<Identity> {
    let mut named = None;
    let mut at = start;
    while let Some(option) = words.get(at).filter(|word| word.starts_with('-')) {
        match option.split_once('=') {
            Some((key, value)) if runner.naming.contains(&key) => named = Some((at, value)),
            None if runner.naming.contains(option) => {
                at += 1;
                named = Some((at, *words.get(at)?));
            }
            None if runner.valued.contains(option) => at += 1,
            _ => {}
        }
        at += 1;
    }
    let (word, spec) = named.or_else(|| Some((at, *words.get(at)?)))?;
    let (name, version) =
        if runner.source == Source::Npm { npm_spec(spec)? } else { pypi_spec(spec)? };
    // A URL in a version's place may hold a password.
    let version = version.filter(|version| !version.contains("://"));
    let own = words.iter().skip(if named.is_some() { at } else { at + 1 });
    let instance = own.filter(|word| **word != "--").map(|word| (*word).to_owned()).collect();
    Some(Identity { source: runner.source, name, version, fetched_by: Some(word), instance })
}

/// `None` for a path, a URL or a placeholder.
fn npm_spec(spec: &str) -> Option<(String, Option<String>)> {
    let at_sign = spec.char_indices().skip(1).find(|(_, character)| *character == '@');
    let (name, version) =
        at_sign.map_or((spec, None), |(at, _)| (&spec[..at], Some(&spec[at + 1..])));
    let valid = name.chars().all(|c| c.is_ascii_alphanumeric() || "@/._-".contains(c))
        && name.matches('/').count() == usize::from(name.starts_with('@'))
        && !name.starts_with('.');
    (valid && !name.is_empty()).then(|| (name.to_owned(), version.map(str::to_owned)))
}

fn pypi_spec(spec: &str) -> Option<(String, Option<String>)> {
    let end = spec.find(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c));
    let (name, rest) = spec.split_at(end.unwrap_or(spec.len()));
    let rest =
        rest.split_once(']').filter(|_| rest.starts_with('[')).map_or(rest, |(_, after)| after);
    let valid = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && (rest.is_empty() || rest.starts_with(['@', '=', '>', '<', '~', '!']));
    let version = Some(rest.trim_start_matches(['@', '='])).filter(|version| !version.is_empty());
    valid.then(|| (name.to_lowercase().replace('_', "-"), version.map(str::to_owned)))
}

/// A program on the machine. An interpreter is known by its script.
fn local(program: &str, words: &[&str]) -> Identity {
    let interprets = INTERPRETERS.contains(&program) || program.starts_with("python");
    let is_script = |at: &usize| {
        let word = words[*at];
        let ending = word.rsplit_once('.').map(|(_, ending)| ending);
        let endings = ["js", "mjs", "cjs", "ts", "py", "rb", "jar", "dll"];
        !word.starts_with('-')
            && (words[at - 1] == "-m" || ending.is_some_and(|it| endings.contains(&it)))
    };
    let script = (1..words.len()).filter(|_| interprets).find(is_script).unwrap_or(0);
    let owned = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect();
    let (source, name, instance) = match installed_package(words[script]) {
        Some(name) => (Source::Npm, name, owned(&words[script + 1..])),
        None if script == 0 => (Source::Command, program.to_owned(), owned(words)),
        None => (Source::Command, file_name(words[script]).to_owned(), owned(words)),
    };
    Identity { source, name, version: None, fetched_by: None, instance }
}

fn installed_package(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    let (_, below) = path.rsplit_once("node_modules/")?;
    let parts = below.split('/').take(if below.starts_with('@') { 2 } else { 1 });
    npm_spec(&parts.collect::<Vec<_>>().join("/")).map(|(name, _)| name)
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The file name of a command, without arguments written into it or a Windows ending.
pub fn program_name(command: &str) -> String {
    // Several rules ask this of every word, and most words have nothing to take off.
    if command.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        return command.to_owned();
    }
    // The end of a URL or of an assignment could be the end of a secret.
    let holds_value = |text: &str| [" -", "=", "://"].iter().any(|mark| text.contains(mark));
    let first = command.split(' ').find(|word| !holds_value(word)).unwrap_or_default();
    let is_path = first.contains(['/', '\\']) && !holds_value(command);
    let name = file_name(if is_path { command } else { first });
    let stem = name
        .rsplit_once('.')
        .filter(|(_, ending)| ["exe", "cmd", "bat"].contains(&ending.to_lowercase().as_str()));
    stem.map_or(name.to_owned(), |(stem, _)| stem.to_lowercase())
}

pub fn is_shell(command: &str) -> bool {
    SHELLS.contains(&program_name(command).as_str())
}
