//! Finds the server behind programs that run other programs: shells, wrappers, package runners and
//! interpreters.

use super::software::{Origin, Role, Software, Source};
use super::{Identity, container, spec};
use crate::base::redact::arguments;
use crate::base::shell::{self, file_name, program_name};
use crate::base::word_list::WordList;

const MAX_WRAPPERS: usize = 6;

static INTERPRETERS: WordList = WordList::new("node bun deno tsx ruby java dotnet py uv");
static SCRIPT_ENDINGS: WordList = WordList::new("js mjs cjs ts py rb jar dll sh ps1");

/// These run the command that follows their options, and add nothing of their own.
static PREFIX_COMMANDS: WordList = WordList::new("env exec wsl sudo nohup call cross-env");
static PREFIX_OPTIONS_WITH_VALUE: WordList =
    WordList::new("-d -u -C --distribution --user --cd --unset --chdir --shell-type");

/// These run a command after `--` or after arguments of their own.
static WRAPPERS: WordList = WordList::new(
    "op doppler infisical aws-vault dotenv dotenvx direnv mise asdf fnm volta nix conda poetry \
     pipenv pixi timeout nice stdbuf ssh",
);

/// The steps of a script that are never its server.
static UTILITIES: WordList = WordList::new(
    ". : [ [[ { } # cd pushd export set setlocal unset source eval echo printf cat tee grep sed awk \
     jq cut tr xargs test true false exit sleep wait trap mkdir rm chmod dirname pwd which if then \
     else fi chcp nvm",
);

/// The options of a package runner such as `npx`. All that are listed take a value.
struct Runner {
    registry: Source,
    value_options: WordList,
    /// These name the package instead of the first argument.
    package_options: &'static [&'static str],
    /// These fetch a further package.
    extra_package_options: &'static [&'static str],
}

static NPM: Runner = Runner {
    registry: Source::Npm,
    value_options: WordList::new(
        "--registry --cache --prefix --node-options --loglevel --userconfig -w",
    ),
    package_options: &["-p", "--package"],
    extra_package_options: &[],
};

static PYPI: Runner = Runner {
    registry: Source::Pypi,
    value_options: WordList::new(
        "--python -p --with-requirements --with-editable --index --index-url -i --default-index \
         --extra-index-url --directory --project --env-file --cache-dir --constraints -c --extra \
         --exclude-newer --prerelease --refresh-package --pip-args --package --group",
    ),
    package_options: &["--from", "--spec"],
    extra_package_options: &["--with", "-w"],
};

pub fn identify(words: &[&str]) -> Option<Identity> {
    follow(words, 0, MAX_WRAPPERS)
}

/// What runs from the word at `start` on, through at most `depth` wrappers.
fn follow(words: &[&str], start: usize, depth: usize) -> Option<Identity> {
    let program = program_name(words.get(start)?);
    let Some(depth) = depth.checked_sub(1) else { return Some(local_program(words, start)) };
    let wrapped = match program.as_str() {
        prefix if PREFIX_COMMANDS.contains(prefix) => {
            follow(words, after_prefix(words, start), depth)
        }
        shell if shell::is_shell(shell) => in_shell(words, start, depth),
        _ => None,
    };
    if wrapped.is_some() {
        return wrapped;
    }
    let outer = fetched_software(words, start).unwrap_or_else(|| local_program(words, start));
    let last_own_word =
        outer.software().filter_map(|(_, software)| software.fetched_by()).max().unwrap_or(start);
    let Some((mut inner, follows_dashes)) = inner_command(words, last_own_word + 1, depth) else {
        return Some(outer);
    };
    if ["ssh", "docker", "podman"].contains(&program.as_str()) {
        let local = inner.software_mut().filter(|software| software.fetched_by().is_none());
        local.for_each(|software| software.origin = Origin::Elsewhere);
    }
    let is_package = inner.server.source.is_package();
    let wraps_package = follows_dashes && is_package && !outer.server.source.is_package();
    Some(if WRAPPERS.contains(&program) || wraps_package {
        // The wrapper's arguments, such as a host or a vault, tell two instances apart.
        inner.including(outer).with_instance(&words[start..])
    } else if is_package || outer.is_bridge() {
        outer.including(inner)
    } else {
        outer
    })
}

fn after_prefix(words: &[&str], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(word) = words.get(at).filter(|word| word.starts_with('-') || word.contains('='))
    {
        at += if PREFIX_OPTIONS_WITH_VALUE.contains(word) { 2 } else { 1 };
    }
    at
}

/// A command among a program's arguments, and whether `--` stands before it.
fn inner_command(words: &[&str], from: usize, depth: usize) -> Option<(Identity, bool)> {
    let starts_command = |word: &str| {
        let first = program_name(word.split(' ').next().unwrap_or_default());
        ["npx", "bunx", "uvx", "pipx", "pnpm", "uv", "docker", "podman"].contains(&first.as_str())
    };
    let follows_dashes = |at: usize| words[at - 1] == "--" && !words[at].starts_with('-');
    let at = (from..words.len()).find(|at| follows_dashes(*at) || starts_command(words[*at]))?;
    let is_script = words[at].contains(' ') && starts_command(words[at]);
    let inner = if is_script { script(words[at], at, depth) } else { follow(words, at, depth) };
    Some((inner?, follows_dashes(at)))
}

fn in_shell(words: &[&str], start: usize, depth: usize) -> Option<Identity> {
    let at = (start..words.len()).find(|at| shell::is_script_flag(words[*at]))? + 1;
    let is_posix = words[at - 1].len() <= 5 && words[at - 1].starts_with('-');
    let mut identity = match &words[at..] {
        [text] => script(text, at, depth)?,
        // What follows a POSIX shell's script are the script's own arguments.
        [text, ..] if is_posix && text.contains(' ') && !text.contains("$@") => {
            script(text, at, depth)?
        }
        rest => {
            let mut next = at + usize::from(is_posix && rest.first()?.contains("$@"));
            let commands =
                words[next..].split(|word| shell::is_separator(word)).filter_map(|command| {
                    let first = next;
                    next += command.len() + 1;
                    script_step(&words[..first + command.len()], first, depth)
                });
            main_step(commands.collect())?
        }
    };
    if identity.server.source == Source::Command {
        // `cd a && node index.js` and `cd b && node index.js` are two servers.
        let shell = local_program(&words[..=start], start);
        identity = identity.including(shell).with_instance(&words[start..]);
    }
    Some(identity)
}

/// `word` is the script's index in the command line.
fn script(text: &str, word: usize, depth: usize) -> Option<Identity> {
    let hidden = arguments::hidden_in_script(text)?;
    let steps = shell::commands(text).into_iter().filter_map(|command| {
        // A password that lacks its quotes can end in what the shell takes for a command.
        let start = command.first()?.span()?.start;
        if hidden.iter().any(|part| part.range.start < start && start < part.range.end) {
            return None;
        }
        let arguments = command.iter().filter(|argument| !argument.is_redirection);
        let words: Vec<&str> = arguments.map(|argument| argument.text.as_str()).collect();
        script_step(&words, words.iter().position(|word| !word.contains('='))?, depth)
    });
    let mut identity = main_step(steps.collect())?;
    let fetched = identity.software_mut().filter(|software| software.fetched_by().is_some());
    fetched.for_each(|software| software.origin = Origin::Fetched(word));
    Some(identity)
}

fn script_step(words: &[&str], start: usize, depth: usize) -> Option<Identity> {
    let is_own = |identity: &Identity| {
        !UTILITIES.contains(&identity.server.name) && !identity.server.name.starts_with('$')
    };
    follow(words, start, depth).filter(is_own)
}

/// The last step of a script is taken for the server.
fn main_step(mut steps: Vec<Identity>) -> Option<Identity> {
    let last = steps.pop()?;
    Some(steps.into_iter().fold(last, Identity::including))
}

/// `None` unless the program at `start` downloads what it runs.
fn fetched_software(words: &[&str], start: usize) -> Option<Identity> {
    match (program_name(words[start]).as_str(), &words[start + 1..]) {
        ("npx" | "bunx" | "pnpx", _) => package(&NPM, words, start + 1),
        ("npm" | "pnpm" | "yarn" | "bun", ["exec" | "dlx" | "x", ..]) => {
            package(&NPM, words, start + 2)
        }
        ("uvx", _) => package(&PYPI, words, start + 1),
        ("pipx", ["run", ..]) => package(&PYPI, words, start + 2),
        ("uv", ["tool", "run", ..]) => package(&PYPI, words, start + 3),
        ("uv", rest) => {
            uv_run(words, start, start + 2 + rest.iter().position(|word| *word == "run")?)
        }
        ("deno", rest) => {
            let at = start + 1 + rest.iter().position(|word| word.starts_with("npm:"))?;
            let (server, _) = spec::read(Source::Npm, &words[at]["npm:".len()..], at)?;
            Some(Identity::new(server, &words[at + 1..]))
        }
        ("go", ["run", module, rest @ ..]) => {
            Some(Identity::new(spec::go_module(module, start + 2)?, rest))
        }
        (engine, _) if shell::is_container_engine(engine) => container::identify(words, start),
        _ => None,
    }
}

/// A package spec, and the index of the word that holds it.
#[derive(Clone, Copy)]
struct Spec<'w> {
    text: &'w str,
    word: usize,
}

/// The packages that the options of a runner name.
#[derive(Default)]
struct Options<'w> {
    named: Vec<Spec<'w>>,
    added: Vec<Spec<'w>>,
    /// The index of the first word after the options.
    end: usize,
}

impl<'w> Options<'w> {
    fn read(runner: &Runner, words: &[&'w str], start: usize) -> Self {
        let mut options = Self { end: start, ..Self::default() };
        while let Some(word) = words.get(options.end).filter(|word| word.starts_with('-')) {
            let (key, joined) =
                word.split_once('=').map_or((*word, None), |(key, value)| (key, Some(value)));
            let names = runner.package_options.contains(&key);
            let adds = runner.extra_package_options.contains(&key);
            options.end += usize::from(
                joined.is_none() && (names || adds || runner.value_options.contains(key)),
            );
            let text = joined.or(words.get(options.end).copied());
            let value = text.map(|text| Spec { text, word: options.end });
            options.named.extend(value.filter(|_| names));
            options.added.extend(value.filter(|_| adds));
            options.end += 1;
        }
        options
    }
}

fn package(runner: &Runner, words: &[&str], start: usize) -> Option<Identity> {
    let Options { mut named, added, end } = Options::read(runner, words, start);
    let own = &words[words.len().min(end + usize::from(named.is_empty()))..];
    let main = named.pop().or_else(|| Some(Spec { text: words.get(end)?, word: end }))?;
    let mut identity = match spec::read(runner.registry, main.text, main.word) {
        Some((server, alias)) => {
            let mut identity = Identity::new(server, own);
            identity.instance.retain(|word| word != "--");
            identity.add(Role::Alias, alias);
            identity
        }
        // A folder or an archive is identified by the command that is run from it.
        None if main.word < end && end < words.len() => {
            local_program(words, end).with_instance(words)
        }
        None => return None,
    };
    identity.add(Role::Step, packages(runner, &[named, added].concat()));
    Some(identity)
}

/// `uv run` takes a script or a project's command. `options` is the index after `run`.
fn uv_run(words: &[&str], start: usize, options: usize) -> Option<Identity> {
    let Options { added, end, .. } = Options::read(&PYPI, words, options);
    let by_script = local_program(words, start);
    let has_script = !matches!(by_script.server.origin, Origin::Program(_));
    let mut identity =
        if has_script || end >= words.len() { by_script } else { local_program(words, end) };
    identity.add(Role::Step, packages(&PYPI, &added));
    Some(identity.with_instance(&words[start..]))
}

fn packages(runner: &Runner, specs: &[Spec]) -> Vec<Software> {
    let read = specs.iter().filter_map(|spec| spec::read(runner.registry, spec.text, spec.word));
    read.map(|(software, _)| software).collect()
}

/// A program on the machine. An interpreter or a shell is known by its script.
fn local_program(words: &[&str], start: usize) -> Identity {
    let program = program_name(words[start]);
    let interprets = INTERPRETERS.contains(&program)
        || program.starts_with("python")
        || shell::is_shell(&program);
    let is_script = |at: &usize| {
        let ending = words[*at].rsplit_once('.').map(|(_, ending)| ending);
        !words[*at].starts_with('-')
            && (words[at - 1] == "-m"
                || ending.is_some_and(|ending| SCRIPT_ENDINGS.contains(ending)))
    };
    let script = (start + 1..words.len()).filter(|_| interprets).find(is_script);
    let at = script.unwrap_or(start);
    let (name, origin) = match script.map(|at| words[at].to_owned()) {
        None => (program, Origin::Program(words[start].to_owned())),
        Some(module) if words[at - 1] == "-m" => {
            (module.clone(), Origin::PythonModule { interpreter: words[start].to_owned(), module })
        }
        Some(path) => (file_name(&path).to_owned(), Origin::Script(path)),
    };
    match super::installed::npm_package_in(words[at]) {
        Some((_, name)) => {
            Identity::new(Software::new(Source::Npm, name, origin), &words[at + 1..])
        }
        None => Identity::new(Software::new(Source::Command, name, origin), &words[start..]),
    }
}
