//! What work has to say before its report is ready. A front end decides how to show it.

pub trait Events: Sync {
    fn warn(&self, message: &str);

    /// Work of `total` steps begins.
    fn start(&self, total: usize);

    /// One step, about `subject`, is done.
    fn advance(&self, subject: &str);

    /// A long step begins, with the bytes that it will move if those are known.
    fn step(&self, name: &str, total_bytes: Option<u64>);

    /// The step has moved this many more.
    fn moved(&self, bytes: u64);

    /// What an agent is doing.
    fn inform(&self, activity: &str);

    /// More of a model's answer.
    fn answer(&self, piece: &str);

    /// A reply has ended, whole or not.
    fn end_answer(&self);
}
