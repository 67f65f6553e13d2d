//! What a stored entry runs, and at which version.

use super::command;
use super::entry::{EntryRow, Software};
use super::server::{Listing, ServerRow};
use crate::audit::identity::{Identity, Role, Source};
use crate::base::redact::{Mask, Safe, safe};

impl ServerRow {
    /// The public identity, or else the name behind `unknown:`.
    pub fn id(&self) -> Safe {
        self.identity.clone().unwrap_or_else(|| safe!("unknown:{}", self.name))
    }

    pub fn listing<'s>(&'s self, entry: &EntryRow) -> Option<&'s Listing> {
        self.listings.get(entry.listing?)
    }

    /// Whether it is a package, an image or a repository.
    pub fn is_package(&self) -> bool {
        Source::of_id(self.id().as_str()).is_some_and(Source::is_package)
    }

    /// Everything that the entry runs, its server first.
    pub fn runs(&self, entry: &EntryRow) -> Vec<Software> {
        let own =
            |identity| Software { identity, version: entry.version.clone(), role: Role::Server };
        let stored = entry.runs.clone();
        stored.unwrap_or_else(|| {
            command::runs(self.identity.clone().map(own), entry.command.as_ref())
        })
    }

    /// The version of the entry's server, if it is one release.
    pub fn pinned_version<'s>(&self, entry: &'s EntryRow) -> Option<&'s Safe> {
        entry.own_version().filter(|version| is_pinned(&self.id(), version))
    }

    /// The requested or installed version, or else the one that the server reported.
    pub fn version<'s>(&'s self, entry: &'s EntryRow) -> Option<&'s Safe> {
        entry.own_version().or_else(|| self.listing(entry)?.server_version.as_ref())
    }
}

impl EntryRow {
    fn own_version(&self) -> Option<&Safe> {
        self.version.as_ref().or_else(|| self.runs.as_ref()?.first()?.version.as_ref())
    }
}

pub fn is_pinned(identity: &Safe, version: &Safe) -> bool {
    Source::of_id(identity.as_str()).is_some_and(|source| source.pins(version.as_str()))
}

/// What must be equal, besides the package and the harness, for two tool lists to be comparable.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Conditions {
    /// The version asked for if that names one release, else the one that the server gave.
    pub release: Safe,
    /// The server's own arguments, which often select tools. Paths are left out, since they differ
    /// for every user.
    pub arguments: Safe,
}

impl Conditions {
    /// `None` unless the entry is a listed package or image. A host may serve each account other
    /// tools, and two local programs may share nothing but their name.
    pub fn of(server: &ServerRow, entry: &EntryRow) -> Option<Self> {
        let listing = server.listing(entry).filter(|_| server.is_package())?;
        let release = server.pinned_version(entry).or(listing.server_version.as_ref());
        let arguments = entry.command.as_ref().and_then(arguments).unwrap_or_default();
        Some(Self { release: release?.clone(), arguments })
    }
}

fn arguments(stored: &Safe) -> Option<Safe> {
    let mut own =
        Identity::of_command(&command::words(command::masked_again(stored).as_str()))?.instance;
    own.retain(|word| !word.contains(['/', '\\']) && word != ".");
    Some(Mask::default().line(&own.join(" ")))
}
