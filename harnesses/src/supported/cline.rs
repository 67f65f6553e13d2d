//! Cline, as an extension and as a CLI. It has no project file.

use std::time::Duration;

use crate::document::{Dialect, Node};
use crate::harness::Profile;
use crate::host::Host;
use crate::model::launch::RemoteProtocol::{Http, Sse};
use crate::model::launching::{Launching, LimitSetting, TimeUnit};
use crate::reading::described::{Description, Source, WORDING, first_present, profile};
use crate::reading::mcp_json::Format;
use crate::reading::mcp_json::variables::{Kind, Variables};

const FILE: &str = "settings/cline_mcp_settings.json";
const OLDER_EXTENSION: &str = "Code/User/globalStorage/saoudrizwan.claude-dev";

static FORMAT: Format = Format {
    keys: &[
        "command",
        "args",
        "env",
        "cwd",
        "url",
        "headers",
        "timeout",
        "disabled",
        "autoApprove",
    ],
    types: &[
        ("stdio", None),
        ("sse", Some(Sse)),
        ("streamableHttp", Some(Http)),
        ("http", Some(Http)),
    ],
    untyped_url: Sse,
    dialect: Dialect { empty: true, ..Dialect::STRICT },
    only_text_in_env: true,
    all_or_nothing: true,
    inherits_only_basics: true,
    normalize: flatten_transport,
    timeout_unit: Some(Duration::from_secs(1)),
    variables: Variables { keeps_unset: true, ..Variables::everywhere(&[Kind::PrefixedEnv]) },
    ..Format::USUAL
};

const PROFILE: Profile = Profile {
    blind_spots: &["older extensions in other editors than VS Code", WORDING],
    launching: Launching {
        limit_setting: LimitSetting::key("timeout", TimeUnit::Seconds),
        http_entry: Some(r#"`"type": "streamableHttp"` and `url`"#),
        ..Launching::TYPED
    },
    ..profile("cline", "Cline")
};

pub static DESCRIPTION: Description =
    Description { sources, ..Description::usual(PROFILE, &FORMAT) };

fn sources(host: &Host) -> Vec<Source> {
    let data = host.config_path("CLINE_DATA_DIR");
    let data = data.or_else(|| Some(host.config_path("CLINE_DIR")?.join("data")));
    let moved = host.config_path("CLINE_MCP_SETTINGS_PATH").or_else(|| Some(data?.join(FILE)));
    let usual = [host.home.join(".cline/data"), host.app_config_dir().join(OLDER_EXTENSION)];
    let file = moved.unwrap_or_else(|| first_present(host, usual.map(|folder| folder.join(FILE))));
    vec![Source::user(file, &FORMAT)]
}

/// `cline mcp add` writes the type and the launch under `transport`.
fn flatten_transport(definition: &mut Node) {
    let nested = definition.get("transport").and_then(Node::as_table).cloned();
    let (Some(nested), Some(members)) = (nested, definition.as_table_mut()) else { return };
    members.shift_remove("transport");
    members.extend(nested);
}
