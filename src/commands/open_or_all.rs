//! The `--open` and `--all` flags, which mean the same in every list of things that can be finished.

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct OpenOrAllArgs {
    /// List only what is not finished
    #[arg(long, conflicts_with = "all")]
    open: bool,

    /// List everything, including what is finished
    #[arg(long)]
    all: bool,
}

impl OpenOrAllArgs {
    /// Returns whether to list finished items, or `None` if neither flag was given and the list's default applies.
    pub fn includes_finished(&self) -> Option<bool> {
        (self.open || self.all).then_some(self.all)
    }
}
