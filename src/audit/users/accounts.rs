//! Finds every home folder and its owner. Accounts from a directory service are in no file, so
//! the usual parent folders are listed as well.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use harnesses::Host;

use super::User;
use crate::base::error::Result;

const NO_GROUP: u32 = 65534;

struct Account<'t> {
    name: &'t str,
    uid: u32,
    group: u32,
    home: PathBuf,
    can_log_in: bool,
}

pub fn all(host: &Host) -> Result<Vec<User>> {
    let [passwd, groups] = ["/etc/passwd", "/etc/group"]
        .map(|file| host.read_text(&host.system(file)).unwrap_or_default());
    let accounts: Vec<Account> = passwd.lines().filter_map(|line| account(host, line)).collect();
    Ok(homes(host, &accounts)
        .into_iter()
        .filter_map(|home| user(home, &accounts, &groups))
        .collect())
}

fn homes(host: &Host, accounts: &[Account]) -> BTreeSet<PathBuf> {
    let listed = ["/home", "/Users"]
        .into_iter()
        .flat_map(|parent| host.files.list(&host.system(parent)).unwrap_or_default());
    let declared =
        accounts.iter().filter(|account| account.can_log_in).map(|account| account.home.clone());
    let all = listed.chain(declared).chain([host.system("/root")]);
    let is_shared = |home: &PathBuf| {
        host.is_root(home) || home.ends_with("lost+found") || home.ends_with("Users/Shared")
    };
    all.map(|home| host.files.real_path(&home))
        .filter(|home| host.is_dir(home) && !is_shared(home))
        .collect()
}

/// `groups` is the text of `/etc/group`.
fn user(home: PathBuf, accounts: &[Account], groups: &str) -> Option<User> {
    let owner = home.metadata().ok()?.uid();
    let by_owner = || accounts.iter().find(|account| account.uid == owner && owner != 0);
    let Some(account) = accounts.iter().find(|account| account.home == home).or_else(by_owner)
    else {
        let name = home.file_name()?.to_string_lossy().into_owned();
        return Some(User { name, home, uid: owner, groups: vec![NO_GROUP] });
    };
    let supplementary = groups.lines().filter_map(|line| group_of(line, account.name));
    let groups = [account.group].into_iter().chain(supplementary).collect();
    Some(User { name: account.name.to_owned(), home, uid: account.uid, groups })
}

fn account<'t>(host: &Host, line: &'t str) -> Option<Account<'t>> {
    let [name, _, uid, group, _, home, shell] = line.split(':').collect::<Vec<_>>()[..] else {
        return None;
    };
    Some(Account {
        name,
        uid: uid.parse().ok()?,
        group: group.parse().ok()?,
        home: host.files.real_path(&host.system(home)),
        can_log_in: !["nologin", "false", "sync", "halt", "shutdown"]
            .iter()
            .any(|name| shell.ends_with(name)),
    })
}

fn group_of(line: &str, member: &str) -> Option<u32> {
    let [_, _, id, members] = line.split(':').collect::<Vec<_>>()[..] else { return None };
    members.split(',').any(|name| name == member).then(|| id.parse().ok())?
}
