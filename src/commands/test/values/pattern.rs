//! A string that matches a regular expression.

use regex_syntax::hir::{Class, Hir, HirKind};

/// How many parts of the expression are written in all, since repeats can nest.
const BUDGET: usize = 10_000;
const PLAIN_CHARACTERS: &str = "a1A_-. ";

/// Each repeat is taken `stretch` times, as far as its bounds allow. `None` for an expression
/// with look-around or back-references.
pub fn matching(pattern: &str, stretch: u32) -> Option<String> {
    let mut writer = Writer { text: String::new(), stretch, budget: BUDGET };
    writer.write(&regex_syntax::parse(pattern).ok()?)?;
    Some(writer.text)
}

struct Writer {
    text: String,
    stretch: u32,
    budget: usize,
}

impl Writer {
    fn write(&mut self, part: &Hir) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        match part.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => {
                self.budget = self.budget.checked_sub(literal.0.len())?;
                self.text.push_str(str::from_utf8(&literal.0).ok()?);
            }
            HirKind::Class(class) => self.text.push(member(class)?),
            HirKind::Repetition(repeat) => {
                let times = self.stretch.max(repeat.min).min(repeat.max.unwrap_or(u32::MAX));
                (0..times).try_for_each(|_| self.write(&repeat.sub))?;
            }
            HirKind::Capture(group) => self.write(&group.sub)?,
            HirKind::Concat(parts) => parts.iter().try_for_each(|part| self.write(part))?,
            HirKind::Alternation(options) => self.write(options.first()?)?,
        }
        Some(())
    }
}

fn member(class: &Class) -> Option<char> {
    let Class::Unicode(class) = class else { return None };
    let holds =
        |wanted: &char| class.iter().any(|range| (range.start()..=range.end()).contains(wanted));
    PLAIN_CHARACTERS.chars().find(holds).or_else(|| Some(class.iter().next()?.start()))
}
