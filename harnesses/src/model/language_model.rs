//! What the name of a language model tells about it.

/// The short names that stand for the newest Claude of a size.
const CLAUDE_ALIASES: [&str; 6] = ["claude", "opus", "sonnet", "haiku", "fable", "mythos"];

/// Makers whose tokenizers toolscore was not calibrated against.
const OTHER_MODELS: &str = "codestral deepseek devstral glm grok kimi llama minimax mistral qwen";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Holds the generation, such as `(4, 5)`. An alias has none, and names a current model.
    Claude(Option<(u8, u8)>),
    Gemini,
    OpenAi,
    Other,
}

impl Family {
    /// Reads any provider's spelling: `us.anthropic.claude-opus-4-1-20250805-v1:0`,
    /// `openrouter/claude-sonnet-4.5`, `sonnet[1m]`. `None` if the name says nothing.
    pub fn of(model: &str) -> Option<Self> {
        let model = model.to_lowercase();
        let words: Vec<&str> = model.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        let find = |starts: &[&str]| {
            words.iter().position(|word| starts.iter().any(|start| word.starts_with(start)))
        };
        if let Some(first) = find(&CLAUDE_ALIASES) {
            let after =
                words[first..].iter().skip_while(|word| word.parse::<u8>().is_err()).take(2);
            let mut numbers = after.map_while(|word| word.parse().ok());
            return Some(Self::Claude(
                numbers.next().map(|major| (major, numbers.next().unwrap_or(0))),
            ));
        }
        let is_o_series = words.iter().any(|word| matches!(*word, "o1" | "o3" | "o4"));
        if find(&["gemini", "gemma"]).is_some() {
            Some(Self::Gemini)
        } else if find(&["gpt", "codex"]).is_some() || is_o_series {
            Some(Self::OpenAi)
        } else {
            find(&Vec::from_iter(OTHER_MODELS.split(' '))).map(|_| Self::Other)
        }
    }
}
