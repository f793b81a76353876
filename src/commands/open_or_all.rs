//! The same two flags for every list of things that get finished, whichever of them it shows by default.

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct OpenOrAllArgs {
    /// Only the unfinished ones
    #[arg(long, conflicts_with = "all")]
    open: bool,

    /// Every one, finished or not
    #[arg(long)]
    all: bool,
}

impl OpenOrAllArgs {
    /// `None` leaves it to the list.
    pub fn has_finished(&self) -> Option<bool> {
        (self.open || self.all).then_some(self.all)
    }
}
