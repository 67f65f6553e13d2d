//! Splits a shell script into commands and words, and keeps the place of each word.
//!
//! It reads what POSIX shells, `cmd` and PowerShell have in common, and accepts any text. `shlex`
//! gives no places, knows no operators, and drops the backslashes of a Windows path.

use std::iter::Peekable;
use std::ops::Range;
use std::str::CharIndices;

/// Replaces `$(...)` or a variable such as `$@` in the text of a word.
const SUBSTITUTION: &str = "${substitution}";
/// A `$(` nested deeper than this is read as ordinary text.
const MAX_DEPTH: usize = 8;

const SHELLS: [&str; 10] =
    ["sh", "bash", "zsh", "dash", "ash", "ksh", "fish", "cmd", "pwsh", "powershell"];

/// One program with its arguments.
pub type Command = Vec<Word>;

#[derive(Default)]
pub struct Word {
    /// Without quotes and escapes.
    pub text: String,
    /// The word is the file after `<` or `>`, not an argument.
    pub is_redirection: bool,
    /// For each byte of `text`, where it came from in the script.
    origins: Vec<Range<usize>>,
}

impl Word {
    /// Where a part of [`Self::text`] stands in the script.
    pub fn origin(&self, part: Range<usize>) -> Option<Range<usize>> {
        let bytes = self.origins.get(part)?;
        Some(bytes.first()?.start..bytes.last()?.end)
    }

    pub fn span(&self) -> Option<Range<usize>> {
        self.origin(0..self.text.len())
    }

    fn push(&mut self, text: &str, origin: Range<usize>) {
        self.text.push_str(text);
        self.origins.resize(self.text.len(), origin);
    }
}

/// The script's commands in the order in which they run, those inside `$(...)` included.
pub fn commands(script: &str) -> Vec<Command> {
    let characters = script.char_indices().peekable();
    let mut reader = Reader { script, characters, commands: Vec::new() };
    reader.read_until(None, 0);
    reader.commands
}

/// `program` is a name as [`program_name`] gives it.
pub fn is_shell(program: &str) -> bool {
    SHELLS.contains(&program)
}

/// Whether a shell takes the argument after this one as a script: `-c`, `-lc`, `/c`, `-Command`.
pub fn is_script_flag(word: &str) -> bool {
    let letters =
        word.strip_prefix('-').filter(|letters| letters.len() <= 4 && !letters.starts_with('-'));
    letters.is_some_and(|letters| letters.contains('c'))
        || ["/c", "/k", "-command"].iter().any(|flag| word.eq_ignore_ascii_case(flag))
}

/// Whether the word ends a command, as `&&` does among the arguments of `cmd /c`.
pub fn is_separator(word: &str) -> bool {
    ["&&", "||", "&", "|", ";"].contains(&word)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The file name of a command, without arguments written into it or a Windows ending.
pub fn program_name(command: &str) -> String {
    // Never take the name from a URL or an assignment, whose last part could be a secret.
    let holds_value = |text: &str| {
        text.contains([' ', '=', ':']) && [" -", "=", "://"].iter().any(|mark| text.contains(mark))
    };
    let first = command.split(' ').find(|word| !holds_value(word)).unwrap_or_default();
    let is_path = first.contains(['/', '\\']) && !holds_value(command);
    let name = file_name(if is_path { command } else { first });
    let stem = name
        .rsplit_once('.')
        .filter(|(_, ending)| ["exe", "cmd", "bat"].contains(&ending.to_lowercase().as_str()));
    stem.map_or(name.to_owned(), |(stem, _)| stem.to_lowercase())
}

/// `program` is a name as [`program_name`] gives it.
pub fn is_container_engine(program: &str) -> bool {
    ["docker", "podman", "nerdctl"].contains(&program)
}

struct Reader<'s> {
    script: &'s str,
    characters: Peekable<CharIndices<'s>>,
    commands: Vec<Command>,
}

impl<'s> Reader<'s> {
    /// Reads commands up to `closer`, or to the end of the script.
    fn read_until(&mut self, closer: Option<char>, depth: usize) {
        let mut command = Command::new();
        let mut is_redirection = false;
        while let Some(&(at, next)) = self.characters.peek() {
            if !ends_word(next) && Some(next) != closer {
                let word = Word { is_redirection, ..self.word(closer, depth) };
                // The `2` of `2>log` belongs to the operator.
                let is_descriptor = word.text.len() == 1 && self.rest().starts_with('>');
                command.extend((!is_descriptor).then_some(word));
                is_redirection = false;
                continue;
            }
            self.characters.next();
            match next {
                _ if Some(next) == closer => break,
                '<' | '>' => is_redirection = true,
                '&' if self.script[..at].ends_with('>') => {}
                ' ' | '\t' => {}
                _ => self.finish(&mut command),
            }
        }
        self.finish(&mut command);
    }

    fn finish(&mut self, command: &mut Command) {
        if !command.is_empty() {
            self.commands.push(std::mem::take(command));
        }
    }

    fn word(&mut self, closer: Option<char>, depth: usize) -> Word {
        let mut word = Word::default();
        let mut quote = None;
        while let Some((at, next)) =
            self.characters.next_if(|&(_, c)| quote.is_some() || !ends_word(c) && Some(c) != closer)
        {
            let rest = self.rest();
            let expands = quote != Some('\'') && depth < MAX_DEPTH;
            let mut text = &self.script[at..at + next.len_utf8()];
            match next {
                '"' | '\'' if quote.is_none_or(|open| open == next) => {
                    quote = quote.xor(Some(next));
                    continue;
                }
                '\\' if quote != Some('\'') && rest.starts_with(is_escapable) => {
                    self.characters.next();
                    text = &rest[..1];
                }
                '$' if expands && rest.starts_with('(') => {
                    self.characters.next();
                    self.read_until(Some(')'), depth + 1);
                    text = SUBSTITUTION;
                }
                '`' if expands && rest.contains('`') => {
                    self.read_until(Some('`'), depth + 1);
                    text = SUBSTITUTION;
                }
                '$' if expands && word.text.is_empty() => {
                    let length = variable_length(self.script, rest);
                    self.characters.by_ref().take(length).for_each(drop);
                    text = if length > 0 { SUBSTITUTION } else { text };
                }
                _ => {}
            }
            word.push(text, at..self.script.len() - self.rest().len());
        }
        word
    }

    fn rest(&mut self) -> &'s str {
        self.characters.peek().map_or("", |(at, _)| &self.script[*at..])
    }
}

fn ends_word(character: char) -> bool {
    " \t\r\n;&|()<>".contains(character)
}

/// Whether a backslash escapes this character. Any other backslash is part of a Windows path.
fn is_escapable(character: char) -> bool {
    ends_word(character) || "\"'`$!#*?".contains(character)
}

/// The length of the name that `after_sign` starts with, if it is surely a variable's: one of the
/// shell's own, or one that the script sets. Anything else may be a password that starts with `$`.
fn variable_length(script: &str, after_sign: &str) -> usize {
    let end = after_sign.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = &after_sign[..end.unwrap_or(after_sign.len())];
    match name.as_bytes() {
        [] => usize::from(after_sign.starts_with(['@', '*', '?'])),
        [b'0'..=b'9'] => 1,
        [b'a'..=b'z', ..] if script.contains(&format!("{name}=")) => name.len(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn scripts_are_split_into_commands_and_words() {
        let cases = [
            ("cd /a&&npx -y b", "cd,/a | npx,-y,b"),
            (r#"a "b c"'d' e\ f C:\x\y"#, r"a,b cd,e f,C:\x\y"),
            ("A=$(op read b) c 2>&1 >log", "op,read,b | A=${substitution},c,>1,>log"),
            (r#"a "`b`" "$@" '$(c)'"#, "b | a,${substitution},${substitution},$(c)"),
            ("d=/a; b $d/c $e", "d=/a | b,${substitution}/c,$e"),
            ("a 'never closed; b", "a,never closed; b"),
        ];
        for (script, expected) in cases {
            let word = |word: &super::Word| ">".repeat(word.is_redirection.into()) + &word.text;
            let command =
                |words: &super::Command| words.iter().map(word).collect::<Vec<_>>().join(",");
            let found: Vec<String> = super::commands(script).iter().map(command).collect();
            assert_eq!(found.join(" | "), expected);
        }
    }
}
