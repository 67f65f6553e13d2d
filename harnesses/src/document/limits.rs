//! Limits on what is parsed. A parsed value takes a few hundred bytes however short its text, and a
//! server takes several thousand on its way to the report, so a limit on a file's size is not enough.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Diagnostic, Location, Node, Syntax, Value};

pub const MAX_DEPTH: usize = 128;
/// For all the files of one audit. The rest of 500 MB is the program's own, and a margin.
const MAX_MEMORY: usize = 400 << 20;
/// The limit for a file that is not JSON. Only JSON files hold a harness's state and grow large.
const MAX_SMALL_FILE_BYTES: usize = 8 << 20;
/// The most servers that one table may hold.
const MAX_SERVERS: usize = 50_000;
/// How much of the start of a refused file is still searched for servers and secrets.
const HEAD_BYTES: usize = 1 << 20;
const MAX_MEMBERS_KEPT: usize = 100;
/// Values are estimated by counting commas, which a damaged file may lack, so they have a cap too.
pub(super) const MAX_SALVAGED_VALUES: usize = 200_000;

// The bytes of memory that each part takes at its peak, as measured and rounded up. A container
// or a key is counted as an item too.
const PER_JSON_CONTAINER: usize = 60;
const PER_JSON_ITEM: usize = 190;
const PER_JSON_KEY: usize = 185;
const PER_TOML_VALUE: usize = 1600;
const PER_TOML_BYTE: usize = 40;
const PER_SERVER: usize = 5200;
const PER_SETTING: usize = 2250;
const PER_SETTING_BYTE: usize = 24;

/// What stands under a key with one of these in it becomes entries, rules or findings.
const SETTING_KEYS: [&str; 12] = [
    "mcp",
    "server",
    "permission",
    "tool",
    "env",
    "allow",
    "exclude",
    "plugin",
    "agent",
    "command",
    "args",
    "headers",
];

#[derive(Clone, Copy)]
pub(super) enum Limit {
    Depth,
    Memory,
    SmallFile,
    Servers,
}

impl Limit {
    pub fn fault(self, at: &Location) -> Diagnostic {
        let cause = match self {
            Self::Depth => "nesting deeper than the limit of 128",
            Self::Memory => "more values than fit in the limit of 400 MiB of memory",
            Self::SmallFile => "more than the limit of 8 MiB for this kind of file",
            Self::Servers => "more than the limit of 50,000 servers",
        };
        let fix =
            if matches!(self, Self::Depth) { "Flatten the file" } else { "Make the file smaller" };
        Diagnostic::unreadable(at, cause, fix)
    }
}

impl Diagnostic {
    /// The fault of a file that is over the lower limit, which holds for all but plain JSON.
    pub(crate) fn unless_small(path: &Path, bytes: &[u8]) -> Option<Self> {
        (bytes.len() > MAX_SMALL_FILE_BYTES).then(|| Limit::SmallFile.fault(&Location::file(path)))
    }
}

/// What JSON text holds, counted without parsing it. Punctuation inside comments is counted too.
#[derive(Clone, Copy, Default)]
pub struct JsonSize {
    pub bytes: usize,
    /// Objects and arrays, but for those written `{}` or `[]`.
    pub containers: usize,
    /// The items and members after the first of each container.
    pub commas: usize,
    pub keys: usize,
    pub depth: usize,
}

impl JsonSize {
    pub fn of(text: &[u8]) -> Self {
        let (mut size, mut depth) = (Self { bytes: text.len(), ..Self::default() }, 0_usize);
        let (mut in_string, mut escaped) = (false, false);
        for (at, &byte) in text.iter().enumerate() {
            match byte {
                // No string spans lines, so a stray quote in a comment misleads only up to here.
                b'\n' => (in_string, escaped) = (false, false),
                _ if escaped => escaped = false,
                b'"' => in_string = !in_string,
                b'\\' => escaped = in_string,
                _ if in_string => {}
                b'{' | b'[' => {
                    depth += 1;
                    size.depth = size.depth.max(depth);
                    // An empty one takes about as much as one more item.
                    let is_empty = matches!(text.get(at + 1), Some(b'}' | b']'));
                    let count = if is_empty { &mut size.commas } else { &mut size.containers };
                    // Nothing parses what lies deeper.
                    *count += usize::from(depth <= 2 * MAX_DEPTH);
                }
                b'}' | b']' => depth = depth.saturating_sub(1),
                b',' => size.commas += 1,
                b':' => size.keys += 1,
                _ => {}
            }
        }
        size
    }

    pub fn values(self) -> usize {
        self.containers + self.commas
    }

    /// About how many bytes it takes as a `serde_json::Value`, apart from its text.
    pub fn memory(self) -> usize {
        self.containers * 400 + self.commas * 100 + self.keys * 60
    }
}

/// The memory that is left for the files of one audit. Its clones share it.
#[derive(Clone)]
pub struct Allowance(Arc<AtomicUsize>);

impl Default for Allowance {
    fn default() -> Self {
        Self(Arc::new(AtomicUsize::new(MAX_MEMORY)))
    }
}

impl Allowance {
    fn take(&self, bytes: usize) -> Result<usize, Limit> {
        let taken = self
            .0
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes));
        taken.map(|_| bytes).map_err(|_| Limit::Memory)
    }

    pub(crate) fn give_back(&self, bytes: usize) {
        self.0.fetch_add(bytes, Ordering::Relaxed);
    }

    /// Takes the memory that parsing `bytes` needs, and returns how much that is.
    pub(super) fn take_for_text(&self, bytes: &[u8], syntax: Syntax) -> Result<usize, Limit> {
        // The bytes and the tree's strings. Decoding makes one more copy, which can be three times as long.
        let copies = if str::from_utf8(bytes).is_ok() { 2 } else { 7 };
        let tree = match syntax {
            Syntax::Json(_) => {
                let size = JsonSize::of(bytes);
                size.containers * PER_JSON_CONTAINER
                    + size.values() * PER_JSON_ITEM
                    + size.keys * PER_JSON_KEY
            }
            _ if bytes.len() > MAX_SMALL_FILE_BYTES => return Err(Limit::SmallFile),
            // Counts the punctuation that can start a value. Counting it in strings too is safe.
            _ => {
                bytes.iter().filter(|byte| b",=.[\n".contains(byte)).count() * PER_TOML_VALUE
                    + bytes.len() * PER_TOML_BYTE
            }
        };
        self.take(copies * bytes.len() + tree)
    }

    /// Takes what the servers and settings need up to the report, or else cuts the tree short.
    pub(super) fn take_for_servers(&self, root: &mut Node) -> Option<Diagnostic> {
        let limit = memory_for(root, Part::Top).and_then(|bytes| self.take(bytes)).err()?;
        let mut left = MAX_MEMBERS_KEPT * MAX_MEMBERS_KEPT;
        truncate(root, &mut left);
        Some(limit.fault(&root.at))
    }
}

/// What a value of a config stands for, which decides the memory that it takes later.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// Some files have their servers at the top.
    Top,
    Servers,
    Setting,
    Other,
}

fn memory_for(node: &Node, part: Part) -> Result<usize, Limit> {
    let count = node.as_table().map_or(0, |members| members.len());
    let own = match part {
        Part::Top | Part::Servers if count > MAX_SERVERS => return Err(Limit::Servers),
        Part::Top => {
            node.members().filter(|(_, member)| member.as_table().is_some()).count() * PER_SERVER
        }
        Part::Servers => count * PER_SERVER,
        Part::Setting => PER_SETTING + node.as_str().map_or(0, str::len) * PER_SETTING_BYTE,
        Part::Other => 0,
    };
    let below =
        if matches!(part, Part::Servers | Part::Setting) { Part::Setting } else { Part::Other };
    let members = node.members().map(|(key, member)| {
        let key_bytes = if below == Part::Setting { key.len() * PER_SETTING_BYTE } else { 0 };
        let is_setting = || SETTING_KEYS.iter().any(|word| key.to_ascii_lowercase().contains(word));
        let part = match below {
            // A project's folder says nothing of what stands under it.
            _ if key.contains(['/', '\\']) => below,
            _ if ["mcp", "servers", "Servers"].iter().any(|end| key.ends_with(end))
                && member.as_table().is_some() =>
            {
                Part::Servers
            }
            Part::Other if is_setting() => Part::Setting,
            _ => below,
        };
        Ok(key_bytes + memory_for(member, part)?)
    });
    let items = node.items().map(|item| memory_for(item, below));
    Ok(own + members.chain(items).sum::<Result<usize, Limit>>()?)
}

/// Keeps the start of each table and list, and `left` values in all.
fn truncate(node: &mut Node, left: &mut usize) {
    let kept = MAX_MEMBERS_KEPT.min(*left);
    *left =
        left.saturating_sub(node.members().take(kept).count() + node.items().take(kept).count());
    if node.as_str().is_some_and(|text| text.len() > HEAD_BYTES) {
        node.value = Value::Null;
    } else if let Value::List(items) = &mut node.value {
        items.truncate(kept);
        items.shrink_to_fit();
        items.iter_mut().for_each(|item| truncate(item, left));
    } else if let Some(members) = node.as_table_mut() {
        members.truncate(kept);
        members.retain(|key, _| key.len() <= HEAD_BYTES);
        members.shrink_to_fit();
        members.values_mut().for_each(|member| truncate(member, left));
    }
}

pub(super) fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(HEAD_BYTES)]
}

pub fn head_bytes(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(HEAD_BYTES)]
}
