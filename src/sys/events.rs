//! What work has to say before its report is ready. A front end decides how to show it.

pub trait Events: Sync {
    fn warn(&self, message: &str);

    /// Work of `total` steps begins.
    fn start(&self, total: usize);

    /// One step, about `subject`, is done.
    fn advance(&self, subject: &str);
}
