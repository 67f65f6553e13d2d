//! The checks on a repository. What could not be fetched counts neither way.

use jiff::Timestamp;
use serde_json::Value;

use super::github::{Fetched, GitHub, List};
use crate::base::prose::{counted, number};
use crate::base::redact::{Mask, Safe, safe};
use crate::commands::test::part::Check;

const MAX_IDLE_DAYS: usize = 180;
const SECONDS_A_DAY: i64 = 24 * 60 * 60;
const NOT_STATED: &str = "GitHub's answer does not say";

pub async fn checks(github: &GitHub, mask: &Mask) -> Vec<Check> {
    let repository = match github.repository().await {
        Ok(repository) => repository,
        Err(why) => return vec![Check::not_run("repository", mask.line(&why))],
    };
    let (archived, fork) = (&repository["archived"], &repository["fork"]);
    let mut checks = vec![
        licence(&repository, mask).weighing(20),
        last_push(&repository).weighing(20),
        is_not("not-archived", archived, "archived", "unarchive it, or name its successor")
            .weighing(20),
        is_not("not-fork", fork, "a fork", "name the original, or detach the fork").weighing(5),
        readme(github.has("readme").await, mask).weighing(10),
        // A release lists all its files, so its pages are kept short.
        releases(&github.list("releases", 30).await, mask).weighing(15),
        contributors(&github.list("contributors", 100).await, mask).weighing(10),
    ];
    let stars =
        repository["stargazers_count"].as_u64().and_then(|count| usize::try_from(count).ok());
    checks.extend(stars.map(|stars| Check::shown("stars", number(stars))));
    checks.extend(owner(&repository["owner"], mask));
    checks
}

fn licence(repository: &Value, mask: &Mask) -> Check {
    const ID: &str = "licence";
    match repository.get("license").map(|found| (found, found["spdx_id"].as_str())) {
        None => Check::not_run(ID, NOT_STATED),
        Some((Value::Null, _)) => {
            Check::failed(ID, "GitHub finds no licence", "add a LICENSE file")
        }
        Some((_, None | Some("NOASSERTION"))) => Check::passed(ID, "one that GitHub cannot name"),
        Some((_, Some(name))) => Check::passed(ID, mask.line(name).cut(60)),
    }
}

fn last_push(repository: &Value) -> Check {
    const ID: &str = "last-push";
    let Some(pushed) = time(&repository["pushed_at"]) else {
        return Check::not_run(ID, NOT_STATED);
    };
    let days = (Timestamp::now().as_second() - pushed.as_second()) / SECONDS_A_DAY;
    let days = usize::try_from(days).unwrap_or(0);
    let detail = safe!("the last push was {} ago", counted(days, "day"));
    let fix = safe!("keep it up to date, at least every {} days", MAX_IDLE_DAYS);
    Check::judged(ID, days <= MAX_IDLE_DAYS, detail, fix)
}

/// Passes if `flag` is false, which means that the repository is not `what`.
fn is_not(id: &'static str, flag: &Value, what: &'static str, fix: &'static str) -> Check {
    match flag.as_bool() {
        None => Check::not_run(id, NOT_STATED),
        Some(false) => Check::passed(id, safe!("the repository is not {}", what)),
        Some(true) => Check::failed(id, safe!("the repository is {}", what), fix),
    }
}

fn readme(exists: Fetched<bool>, mask: &Mask) -> Check {
    const ID: &str = "readme";
    match exists {
        Err(why) => Check::not_run(ID, mask.line(&why)),
        Ok(true) => Check::passed(ID, "there is a README"),
        Ok(false) => {
            Check::failed(ID, "there is no README", "add one that says how to set the server up")
        }
    }
}

fn releases(list: &List, mask: &Mask) -> Check {
    const ID: &str = "releases";
    let published = || list.items.iter().filter(|release| release["draft"] != true);
    let count = published().count();
    if count == 0 {
        let fix = "publish a release that users can pin";
        return too_few(ID, list, "no release is published", fix, mask);
    }
    let latest = published().filter_map(|release| time(&release["published_at"])).max();
    let day = latest.map(|at| mask.line(&format!(", the latest on {}", at.strftime("%Y-%m-%d"))));
    Check::passed(ID, safe!("{}{}", tally(list, count, "release"), day.unwrap_or_default()))
}

fn contributors(list: &List, mask: &Mask) -> Check {
    const ID: &str = "contributors";
    let count = list.items.iter().filter(|contributor| contributor["type"] != "Bot").count();
    let detail = safe!("{}, bots aside", tally(list, count, "contributor"));
    if count < 2 {
        return too_few(ID, list, detail, "bring in a second maintainer", mask);
    }
    Check::passed(ID, detail)
}

/// Fails the check, unless the list is incomplete and so cannot show that something is missing.
fn too_few(
    id: &'static str,
    list: &List,
    detail: impl Into<Safe>,
    fix: &'static str,
    mask: &Mask,
) -> Check {
    match &list.cut_short {
        Some(why) => Check::not_run(id, mask.line(why)),
        None => Check::failed(id, detail, fix),
    }
}

fn tally(list: &List, count: usize, noun: &'static str) -> Safe {
    let bound = if list.cut_short.is_some() { "at least " } else { "" };
    safe!("{}{}", bound, counted(count, noun))
}

fn owner(owner: &Value, mask: &Mask) -> Option<Check> {
    let kind = if owner["type"] == "Organization" { "an organisation" } else { "a user" };
    Some(Check::shown("owner", safe!("{}, {}", mask.line(owner["login"].as_str()?).cut(60), kind)))
}

fn time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}
