//! Where an audit was made.

use harnesses::Host;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::place::Folders;
use crate::base::redact::{Mask, Safe};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Machine {
    /// `--machine-id`, or the host name.
    pub id: Safe,
    /// The owner of the audited home folder.
    pub user: Safe,
    /// `linux`, `macos` or `windows`.
    pub os: Safe,
    #[serde(flatten)]
    pub folders: Folders,
}

impl Machine {
    pub fn new(host: &Host, id: &str, mask: &Mask) -> Self {
        let login = ["USER", "USERNAME"].into_iter().find_map(|name| host.config_var(name));
        let folder_name = host.home.file_name().unwrap_or_default().to_string_lossy();
        Self {
            id: mask.line(id),
            user: mask.line(login.unwrap_or(&folder_name)),
            os: host.os.id().into(),
            folders: Folders::of(host, mask),
        }
    }
}
