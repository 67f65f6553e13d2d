//! Positions in files, and how their paths are shortened for display.

use std::path::{Path, PathBuf};

use harnesses::Host;
use harnesses::document::Location;
use harnesses::host::git;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::redact::{Mask, Safe, safe};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    pub path: Safe,
    /// From 1; null when the place is the file as a whole.
    pub line: Option<u32>,
    pub column: Option<u32>,
}

impl Place {
    pub fn new(at: &Location, mask: &Mask) -> Self {
        let known = |number: u32| (number > 0).then_some(number);
        let column = known(at.column).filter(|_| !mask.follows_secret(at));
        Self { path: mask.path(&at.path), line: known(at.line), column }
    }
}

/// The folders that paths are shown relative to.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Folders {
    pub home: Safe,
    pub project: Safe,
}

impl Folders {
    pub fn of(host: &Host, mask: &Mask) -> Self {
        Self { home: mask.path(&host.home), project: mask.path(&host.cwd) }
    }

    /// Relative inside the project, and from `~` inside the home folder.
    pub fn short(&self, path: &Safe) -> Safe {
        let below = |folder: &Safe| {
            let rest =
                path.as_str().strip_prefix(folder.as_str()).filter(|_| !folder.is_empty())?;
            let start = path.as_str().len() - rest.strip_prefix(['/', '\\'])?.len();
            Some(path.slice(|text| &text[start..]))
        };
        match (below(&self.project), below(&self.home)) {
            (Some(relative), _) if !self.home.as_str().starts_with(self.project.as_str()) => {
                relative
            }
            (_, Some(_)) => safe!("~{}", path.slice(|text| &text[self.home.as_str().len()..])),
            _ => path.clone(),
        }
    }

    /// `path:line`, which editors and terminals can open.
    pub fn line(&self, path: &Safe, line: Option<u32>) -> Safe {
        line.map_or_else(|| self.short(path), |line| safe!("{}:{}", self.short(path), line))
    }

    pub fn place(&self, place: &Place) -> Safe {
        self.line(&place.path, place.line)
    }
}

/// The project's path inside its repository.
pub fn subfolder(host: &Host) -> PathBuf {
    let inside = git::root(host, &host.cwd).and_then(|root| host.cwd.strip_prefix(root).ok());
    inside.map(Path::to_owned).unwrap_or_default()
}
