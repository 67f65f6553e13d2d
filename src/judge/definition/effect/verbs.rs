//! What a word says about an effect when it stands as a verb.

use crate::base::word_list::WordList;
use crate::judge::definition::words::stem;

static DESTROYS: WordList = WordList::new(
    "delete del remove rm rmdir destroy purge erase wipe truncate drop kill terminate revoke \
     uninstall prune flush clear reset discard overwrite evict unlink expunge deprovision \
     deregister teardown shred",
);

static WRITES: WordList = WordList::new(
    "create add insert upsert append prepend write edit modify replace put set unset rename move \
     mkdir save persist send submit publish unpublish broadcast notify mark unmark assign unassign \
     attach detach enable disable activate deactivate toggle approve reject accept decline dismiss \
     acknowledge ack cancel apply restore revert undo redo rollback rebase unstage register \
     unregister subscribe unsubscribe unfollow unpin unlock unblock unarchive unmute install \
     provision configure initialize init migrate rotate renew resend retry rerun restart reboot \
     shutdown suspend resume pause reopen finalize confirm pay buy sell withdraw increment \
     decrement increase decrease adjust reorder resize navigate go click hover drag press fill tap \
     swipe scroll select emulate connect disconnect login logout authorize invalidate consume \
     dequeue enqueue pop remember forget ingest manage make cordon uncordon drain promote demote \
     reschedule reassign kick ban mutate alter turn reload regenerate reindex replicate redeem \
     acquire advance receive uncheck rebuild",
);

/// Verbs of writing that are as often nouns: compare `commit` with `get_commit`.
static WRITES_OR_NOUNS: WordList = WordList::new(
    "update patch post push pull commit merge fork clone branch tag checkout stash stage switch \
     copy duplicate upload import sync deploy release build upgrade scale start stop launch trigger \
     dispatch schedule book order charge refund transfer void capture close open lock block archive \
     trash pin star follow mute like react vote comment reply forward share invite join leave grant \
     link label log record store cache index change complete finish fix sign type play refresh \
     reserve claim new draft backup expire mount transition annotate request",
);

/// The effect depends on what is run or made.
static OPEN_ENDED: WordList = WordList::new(
    "run execute exec evaluate eval invoke call perform do process handle generate analyze analyse \
     simulate render export convert transform resolve verify test scrape crawl interact take",
);

static READS: WordList = WordList::new(
    "get fetch retrieve read find lookup look describe show inspect enumerate browse obtain \
     calculate estimate compare explain peek ls cat grep glob whoami exist wait echo \
     extract discover locate identify determine validate summarize recall parse",
);

/// Verbs of reading that are as often nouns: compare `list_users` with `shuffle_list`.
static READS_OR_NOUNS: WordList =
    WordList::new("list search view query count check diff preview display download compute");

/// Verbs that nobody uses for moving about a page, or for computing an answer.
static STORING: WordList = WordList::new(
    "delete remove update edit modify write insert upsert append rename save send submit publish \
     upload install uninstall cancel approve assign mark overwrite",
);

pub fn changes_stored_state(verb: &str) -> bool {
    STORING.contains(verb)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Destroys,
    Writes,
    WritesOrNoun,
    OpenEnded,
    Reads,
    ReadsOrNoun,
}

impl Verb {
    /// Classifies a word of a name. A word with a final `s` is taken for a noun there.
    pub fn of(word: &str) -> Option<Self> {
        let lists = [
            (&READS, Self::Reads),
            (&READS_OR_NOUNS, Self::ReadsOrNoun),
            (&DESTROYS, Self::Destroys),
            (&WRITES, Self::Writes),
            (&WRITES_OR_NOUNS, Self::WritesOrNoun),
            (&OPEN_ENDED, Self::OpenEnded),
        ];
        lists.into_iter().find(|(list, _)| list.contains(word)).map(|(_, verb)| verb)
    }

    /// Classifies a word of a sentence, where "deletes" counts as "delete".
    pub fn in_prose(word: &str) -> Option<Self> {
        Self::of(&stem(word))
    }

    /// Classifies a word such as "marking", "saving" or "setting".
    pub fn of_gerund(word: &str) -> Option<Self> {
        let root = word.strip_suffix("ing")?;
        let undoubled = &root[..root.floor_char_boundary(root.len().saturating_sub(1))];
        [root, &format!("{root}e"), undoubled].into_iter().find_map(Self::of)
    }

    /// Of two verbs of writing, one that destroys, or else the later.
    pub fn stronger(earlier: Option<Self>, later: Option<Self>) -> Option<Self> {
        if earlier == Some(Self::Destroys) { earlier } else { later.or(earlier) }
    }

    pub fn reads(self) -> bool {
        matches!(self, Self::Reads | Self::ReadsOrNoun)
    }

    pub fn surely_writes(self) -> bool {
        matches!(self, Self::Destroys | Self::Writes)
    }

    pub fn may_write(self) -> bool {
        self.surely_writes() || self == Self::WritesOrNoun
    }
}
