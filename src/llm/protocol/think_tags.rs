//! Separates the reasoning that a local model writes between think tags from its answer.
//!
//! Only a tag at the start of a reply counts, because an answer may well mention one.

/// Each opening tag with its closing tag.
const TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];

/// The pieces of the text that are ready to pass on.
#[derive(Default)]
pub struct Separated {
    pub thinking: String,
    pub answer: String,
}

#[derive(Clone, Copy, Default)]
enum State {
    /// Nothing but white space has come, so a tag may still follow.
    #[default]
    Start,
    Thinking {
        closing_tag: &'static str,
    },
    /// A closing tag has come, and the white space after it is dropped.
    AfterThinking,
    Answer,
}

/// A filter for text that arrives in pieces, which may split a tag anywhere.
#[derive(Default)]
pub struct ThinkTagFilter {
    state: State,
    /// Text that is held back, because it may be the start of a tag.
    pending: String,
}

impl ThinkTagFilter {
    pub fn feed(&mut self, piece: &str) -> Separated {
        self.pending += piece;
        let mut ready = Separated::default();
        loop {
            match self.state {
                State::Start | State::AfterThinking => {
                    let text = self.pending.trim_start();
                    if let Some((opening_tag, closing_tag)) = TAGS.iter().find(|(tag, _)| text.starts_with(tag)) {
                        self.pending = text[opening_tag.len()..].to_owned();
                        self.state = State::Thinking { closing_tag };
                    } else if TAGS.iter().any(|(tag, _)| tag.starts_with(text)) {
                        return ready;
                    } else {
                        self.start_answer();
                    }
                }
                State::Thinking { closing_tag } => {
                    let Some((thinking, rest)) = self.pending.split_once(closing_tag) else {
                        let tag_start =
                            self.pending.rfind('<').filter(|at| closing_tag.starts_with(&self.pending[*at..]));
                        ready.thinking.extend(self.pending.drain(..tag_start.unwrap_or(self.pending.len())));
                        return ready;
                    };
                    ready.thinking += thinking;
                    self.pending = rest.to_owned();
                    self.state = State::AfterThinking;
                }
                State::Answer => {
                    ready.answer = std::mem::take(&mut self.pending);
                    return ready;
                }
            }
        }
    }

    /// Returns the text that was held back, now that no more will come.
    pub fn finish(&mut self) -> Separated {
        if matches!(self.state, State::Thinking { .. }) {
            return Separated { thinking: std::mem::take(&mut self.pending), answer: String::new() };
        }
        self.start_answer();
        self.feed("")
    }

    fn start_answer(&mut self) {
        if matches!(self.state, State::AfterThinking) {
            self.pending = self.pending.trim_start().to_owned();
        }
        self.state = State::Answer;
    }
}

/// Drops the reasoning from a whole reply that has only the closing tag. Some chat templates put the opening tag in the
/// prompt.
pub fn after_lone_closing_tag(text: &str) -> &str {
    let Some((before, answer)) = text.split_once("</think>") else { return text };
    let is_in_code = before.matches('`').count() % 2 == 1;
    let is_mentioned = is_in_code || before.ends_with([' ', '"', '\'']) || before.contains("<think>");
    if is_mentioned { text } else { answer.trim_start() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn separate(text: &str, piece_chars: usize) -> (String, String) {
        let characters: Vec<char> = text.chars().collect();
        let mut filter = ThinkTagFilter::default();
        let mut parts: Vec<Separated> =
            characters.chunks(piece_chars).map(|piece| filter.feed(&piece.iter().collect::<String>())).collect();
        parts.push(filter.finish());
        parts.into_iter().map(|part| (part.thinking, part.answer)).collect()
    }

    #[test]
    fn the_result_does_not_depend_on_where_the_text_is_split() {
        let cases = [
            ("<think>a < b, 五</think>\n\nFour.", "a < b, 五", "Four."),
            ("\n <thinking>a</thinking><think>b</think>c", "ab", "c"),
            ("<think>never closed </thi", "never closed </thi", ""),
            ("Write <think>this</think> first.", "", "Write <think>this</think> first."),
            ("  <thinker> is a word", "", "  <thinker> is a word"),
            ("<th", "", "<th"),
        ];
        for (text, thinking, answer) in cases {
            for piece_chars in 1..=text.len() {
                assert_eq!(separate(text, piece_chars), (thinking.to_owned(), answer.to_owned()));
            }
        }
    }
}
