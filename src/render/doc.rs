//! A report's layout, before it becomes text, Markdown or HTML. Backticks in prose mark code.

use crate::base::redact::Safe;

/// What a table's cell holds where its row does not apply to its column.
pub const BLANK_CELL: &str = "-";

pub struct Doc<B = Block> {
    pub blocks: Vec<B>,
}

pub enum Block {
    Heading(Safe),
    Paragraph(Line),
    Table(Table),
    List(Vec<Item>),
    /// A numbered list.
    Steps(Vec<Item>),
    Code {
        language: &'static str,
        text: Safe,
    },
}

/// Tone only stresses what the words already say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    Muted,
    Good,
    Warning,
    Bad,
}

#[derive(Clone, Default)]
pub struct Line(pub Vec<(Tone, Safe)>);

pub struct Item {
    pub head: Line,
    pub details: Vec<Line>,
    /// Shown as it is, such as the end of a log.
    pub verbatim: Option<Safe>,
}

pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Line>>,
    /// Small print below it.
    pub caption: Safe,
}

#[derive(Clone)]
pub struct Column {
    pub title: Safe,
    /// Numbers are set to the right and never wrapped.
    pub numeric: bool,
}

impl<B> Default for Doc<B> {
    fn default() -> Self {
        Self { blocks: Vec::new() }
    }
}

impl<B: From<Block>> Doc<B> {
    fn push(&mut self, block: Block) {
        self.blocks.push(block.into());
    }

    pub fn followed_by(mut self, rest: Doc) -> Self {
        rest.blocks.into_iter().for_each(|block| self.push(block));
        self
    }

    pub fn heading(&mut self, text: impl Into<Safe>) {
        self.push(Block::Heading(text.into()));
    }

    pub fn paragraph(&mut self, line: impl Into<Line>) {
        self.push(Block::Paragraph(line.into()));
    }

    /// Adds small print made of those sentences that are present.
    pub fn note(&mut self, sentences: impl IntoIterator<Item = Option<Safe>>) {
        let text = Safe::join(sentences.into_iter().flatten(), " ");
        if !text.is_empty() {
            self.paragraph(Tone::Muted.of(text));
        }
    }

    pub fn table(&mut self, columns: Vec<Column>, rows: impl IntoIterator<Item = Vec<Line>>) {
        self.captioned_table(columns, rows, []);
    }

    /// The caption is made of those sentences that are present.
    pub fn captioned_table(
        &mut self,
        columns: Vec<Column>,
        rows: impl IntoIterator<Item = Vec<Line>>,
        caption: impl IntoIterator<Item = Option<Safe>>,
    ) {
        let rows: Vec<Vec<Line>> = rows.into_iter().collect();
        let caption = Safe::join(caption.into_iter().flatten(), " ");
        if !rows.is_empty() {
            self.push(Block::Table(Table { columns, rows, caption }));
        }
    }

    /// A heading and a numbered list, or nothing if there are no items.
    pub fn steps(&mut self, heading: impl Into<Safe>, items: Vec<Item>) {
        if !items.is_empty() {
            self.heading(heading);
            self.push(Block::Steps(items));
        }
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Item>) {
        let items: Vec<Item> = items.into_iter().collect();
        if !items.is_empty() {
            self.push(Block::List(items));
        }
    }

    /// A heading and a list, or nothing if there are no items.
    pub fn section(&mut self, heading: impl Into<Safe>, items: impl IntoIterator<Item = Item>) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.heading(heading);
            self.list(items);
        }
    }

    pub fn code(&mut self, language: &'static str, text: impl Into<Safe>) {
        self.push(Block::Code { language, text: text.into() });
    }
}

impl Tone {
    pub fn of(self, text: impl Into<Safe>) -> Line {
        Line(vec![(self, text.into())])
    }
}

impl Line {
    pub fn then(mut self, next: impl Into<Line>) -> Self {
        self.0.extend(next.into().0);
        self
    }
}

impl<T: Into<Safe>> From<T> for Line {
    fn from(text: T) -> Self {
        Tone::Plain.of(text)
    }
}

impl Item {
    pub fn new(head: impl Into<Line>) -> Self {
        Self { head: head.into(), details: Vec::new(), verbatim: None }
    }

    pub fn detail(self, line: impl Into<Line>) -> Self {
        self.details(Some(line))
    }

    pub fn details<L: Into<Line>>(mut self, lines: impl IntoIterator<Item = L>) -> Self {
        self.details.extend(lines.into_iter().map(Into::into));
        self
    }

    pub fn verbatim(self, text: Option<Safe>) -> Self {
        Self { verbatim: text.filter(|text| !text.is_empty()), ..self }
    }
}

impl Column {
    pub fn text(title: impl Into<Safe>) -> Self {
        Self { title: title.into(), numeric: false }
    }

    pub fn number(title: impl Into<Safe>) -> Self {
        Self { title: title.into(), numeric: true }
    }
}
