//! Parses Python, refusing trees that are too deep to walk or drop.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{Expr, ModModule};
use ruff_python_parser::{
    LexicalErrorType, Mode, ParseErrorType, lexer, parse_expression, parse_module,
};

/// Python's own limit.
const MAX_BRACKETS: usize = 200;
const MAX_DEPTH: usize = 5000;

pub struct Fault {
    pub offset: Option<usize>,
    /// It never quotes the source.
    pub cause: String,
}

pub fn module(text: &str) -> Result<ModModule, Fault> {
    if is_too_deep(text) {
        return Err(Fault { offset: None, cause: "it nests too deeply to be read".to_owned() });
    }
    parse_module(text).map(|parsed| parsed.into_syntax()).map_err(|error| {
        let cause = match error.error {
            // This message would quote the character. The others name only kinds of token.
            ParseErrorType::Lexical(LexicalErrorType::UnrecognizedToken { .. }) => {
                "syntax error: A character is not allowed here".to_owned()
            }
            other => format!("syntax error: {other}"),
        };
        Fault { offset: Some(error.location.start().to_usize()), cause }
    })
}

/// A type hint that is written as a string.
pub fn expression(text: &str) -> Option<Expr> {
    if is_too_deep(text) {
        return None;
    }
    parse_expression(text.trim()).ok().map(|parsed| parsed.into_expr())
}

/// The state of the depth estimate within one pair of brackets, or within a statement.
#[derive(Default)]
struct Level {
    /// Each token since the last comma can add one level to the tree.
    run: usize,
    longest: usize,
    /// How many lambdas have begun. A comma among the parameters of one does not end its nesting.
    lambdas: usize,
}

/// Estimates the depth of the tree from the tokens. Counting brackets is not enough, since `a + a +
/// ...` makes a deep tree without any.
fn is_too_deep(text: &str) -> bool {
    let mut tokens = lexer::lex(text, Mode::Module);
    let (mut outer, mut level): (Vec<Level>, _) = (Vec::new(), Level::default());
    loop {
        match tokens.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                outer.push(std::mem::take(&mut level));
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                let inner = level.longest.max(level.run);
                level = outer.pop().unwrap_or_default();
                level.run += inner + 1;
            }
            TokenKind::Comma => {
                level.longest = level.longest.max(level.run);
                level.run = level.lambdas;
            }
            TokenKind::Lambda => (level.run, level.lambdas) = (level.run + 1, level.lambdas + 1),
            TokenKind::Newline => level = Level::default(),
            TokenKind::String | TokenKind::Comment | TokenKind::NonLogicalNewline => {}
            _ => level.run += 1,
        }
        let depth = level.run + outer.iter().map(|level| level.run).sum::<usize>();
        if outer.len() > MAX_BRACKETS || depth > MAX_DEPTH {
            return true;
        }
    }
}
