//! What work has to say before its report is ready. A front end decides how to show it, or that it has no use for it.

pub trait Events: Sync {
    fn warn(&self, _message: &str) {}

    /// Work of `total` steps begins.
    fn start(&self, _total: usize) {}

    /// One step, about `subject`, is done.
    fn advance(&self, _subject: &str) {}

    /// A long step begins, with the bytes that it will move if those are known.
    fn step(&self, _name: &str, _total_bytes: Option<u64>) {}

    /// The step has moved this many more.
    fn moved(&self, _bytes: u64) {}

    /// How the step stands, in words.
    fn detail(&self, _text: &str) {}

    /// What an agent or a server is doing.
    fn inform(&self, _activity: &str) {}

    /// More of a model's answer.
    fn answer(&self, _piece: &str) {}

    /// A reply has ended, whole or not.
    fn end_answer(&self) {}
}

pub struct NoEvents;

impl Events for NoEvents {}
