//! Rules on a server's list as a whole.

mod cursor_loop;
mod duplicate_name;
mod heavy_footprint;
mod inconsistent_naming;
mod many_tools;
pub mod near_duplicate;
mod stdout_noise;

use crate::judge::definition::footprint::Footprint;
use crate::judge::definition::tool::Tool;
use crate::judge::rule::group;
use crate::mcp::catalog::Listed;

group!(Subject:
    duplicate_name, near_duplicate, inconsistent_naming, stdout_noise, cursor_loop,
    heavy_footprint, many_tools,
);

pub struct Subject<'a> {
    pub listed: &'a Listed,
    pub tools: &'a [Tool<'a>],

    pub footprint: &'a Footprint,
}

impl Subject<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.tools.iter().map(|tool| tool.name).filter(|name| !name.is_empty())
    }
}
