//! Names an entry's file in the cache, so that a changed entry gets another file.
//!
//! Only text that a report could show goes into the name. So it tells nothing of a secret, and
//! stays the same when a secret is replaced.

use harnesses::Host;
use harnesses::model::entry::{Entry, Scope};
use harnesses::model::launch::Target;
use harnesses::model::written::{Field, Setting};
use sha2::{Digest, Sha256};

use crate::audit::guard;
use crate::base::redact::{Mask, Safe, looks, safe};

/// `None` for an entry that could not be launched.
pub fn of(host: &Host, harness: &'static str, entry: &Entry, mask: &Mask) -> Option<String> {
    let target = entry.target()?;
    let mut parts = vec![harness.into(), mask.line(&entry.name)];
    match target {
        Target::Stdio(process) => {
            parts.push(mask.command_line(&process.words().collect::<Vec<_>>()));
            parts.extend(process.folder.iter().map(|folder| mask.path(folder)));
        }
        Target::Remote(remote) => {
            parts.extend([mask.url(remote.url()), mask.line(&format!("{:?}", remote.protocol))]);
        }
    }
    let settings = entry.written.all(Field::Env).chain(entry.written.all(Field::Header));
    parts.extend(settings.map(|setting| public_part(setting, target, mask)));
    let belongs_to_project = entry.shaped_by_project
        || entry.scope == Scope::Local
        || entry.process().is_some_and(|process| guard::is_relative(host, process));
    parts.extend(belongs_to_project.then(|| mask.path(&host.cwd)));
    Some(hex::encode(&Sha256::digest(Safe::join(parts, "\n").as_str())[..16]))
}

/// The name of a variable or header, and the value that the server gets if that is harmless.
fn public_part(setting: &Setting, target: &Target, mask: &Mask) -> Safe {
    let name = setting.name.as_str();
    let value = match target {
        Target::Stdio(process) => process.env.get(name),
        Target::Remote(remote) => {
            remote.header_pairs().find(|pair| pair.0 == name).map(|pair| pair.1)
        }
    };
    let shown = value.filter(|value| !looks::secret_name(name) && looks::harmless(value));
    let masked =
        |value: &str| if value.contains("://") { mask.url(value) } else { mask.line(value) };
    safe!("{}={}", mask.line(name), shown.map(masked).unwrap_or_default())
}
