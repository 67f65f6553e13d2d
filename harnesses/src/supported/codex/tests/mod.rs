//! What recorded worlds do not show: problems, edits, the guard's inputs, and hostile tools.

mod edits;
mod guard;
mod problems;
mod tools;

use crate::harness::{Harness, Session};
use crate::host::Host;
use crate::reading::Setup;
use crate::testing::{self, loaded};

const CODEX: &dyn Harness = &super::Codex;

const USER: &str = "/home/dev/.codex/config.toml";
const PROJECT: &str = "/srv/project/.codex/config.toml";
const MANAGED: &str = "/etc/codex/managed_config.toml";
const MANIFEST: &str = "/home/dev/.codex/plugins/cache/mk/kit/1/.codex-plugin/plugin.json";

const TRUSTED: (&str, &str) =
    ("/etc/codex/config.toml", "[projects.'/srv/project']\ntrust_level = 'trusted'");
const KIT: (&str, &str) = (MANIFEST, r#"{"mcpServers": {"kit": {"command": "kit"}}}"#);

fn host(files: &[(&str, &str)]) -> Host {
    testing::host(&[files, &[("/srv/project/.git/HEAD", "")]].concat())
}

fn read(files: &[(&str, &str)]) -> (Setup, Box<dyn Session>) {
    CODEX.setup(&host(files))
}
