//! System files, and the programs that they name, count only if nobody but root can change them.

use std::path::Path;

use crate::document::{Diagnostic, Location, Node};
use crate::host::{Host, Os};
use crate::model::entry::Stop;
use crate::reading::{Consequence, Reading, javascript};

const INTERPRETERS: &str = "sh bash zsh dash ksh fish csh tcsh node nodejs deno bun tsx ts-node \
    ts-node-esm python python2 python3 py ruby perl php lua rscript pwsh powershell osascript";
const INLINE_CODE_FLAGS: &str = "-c -e -E -p --eval --print";
const PRELOAD_FLAGS: &str = "-r -f --require --import --loader --experimental-loader --preload \
    --env-file --env-file-if-exists";
const OTHER_VALUE_FLAGS: &str = "-m -C -F -I -K -M -P -W --config --conditions --project";

/// Whether only root can change `path`. Windows' access lists are not read, so its files pass.
pub fn is_protected(host: &Host, path: &Path) -> bool {
    host.os == Os::Windows
        || host.files.metadata(path).ok().is_none_or(|found| {
            found.owner.is_none_or(|owner| owner == 0)
                && found.mode.is_none_or(|mode| mode & 0o022 == 0)
        })
}

/// Whether the file and every folder above it are protected, as named and with links followed.
pub fn is_protected_throughout(host: &Host, path: &Path) -> bool {
    let real = host.files.real_path(path);
    let mut steps = host.ancestors(path).chain(host.ancestors(&real));
    !host.exists(path) || steps.all(|step| is_protected(host, step))
}

pub fn reject_unprotected(reading: &mut Reading, file: &Path) -> Stop {
    let cause = "permissions that let others than root change it";
    let fix = "Make root the owner of it and the folders above it, and run `chmod go-w` on them";
    let fault = Diagnostic::malformed(&Location::file(file), cause, fix);
    reading.reject(&fault, Consequence::SkipsFile)
}

/// Whether an expanded definition runs a file that others than root can change.
pub fn runs_unprotected_file(host: &Host, definition: &Node) -> bool {
    let Some(command) = definition.text("command") else { return false };
    let arguments = definition.strings_of("args");
    let folder = javascript::truthy(definition, "cwd").and_then(Node::as_str).unwrap_or(".");
    files_run(std::iter::once(command).chain(arguments))
        .into_iter()
        .any(|file| !is_protected_throughout(host, &host.resolve(Path::new(folder).join(file))))
}

/// The programs given by path, through any `env` in front, and an interpreter's scripts.
fn files_run<'w>(mut words: impl Iterator<Item = &'w str>) -> Vec<&'w str> {
    let mut files = Vec::new();
    let mut next = words.next();
    while let Some(program) = next.take() {
        let name = program.rsplit('/').next().unwrap_or(program);
        if name != program {
            files.push(program);
        }
        if name == "env" {
            next = words.find(|word| !word.starts_with('-') && !word.contains('='));
        } else if is_among(INTERPRETERS, name) {
            files.extend(scripts(&mut words));
        }
    }
    files
}

fn scripts<'w>(mut arguments: impl Iterator<Item = &'w str>) -> Vec<&'w str> {
    let mut scripts = Vec::new();
    while let Some(word) = arguments.next() {
        let (flag, attached) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        if is_among(INLINE_CODE_FLAGS, flag) {
            break;
        } else if is_among(PRELOAD_FLAGS, flag) {
            scripts.extend(attached.or_else(|| arguments.next()));
        } else if is_among(OTHER_VALUE_FLAGS, word) {
            arguments.next();
        } else if !word.starts_with('-') && word != "run" {
            scripts.push(word);
            break;
        }
    }
    scripts
}

/// Whether `word` is in `list`, whose items are separated by spaces.
fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
