pub mod apply;
pub mod discard;
pub mod list;
pub mod reply;
pub mod resume;
pub mod show;
pub mod steer;
pub mod stop;
pub mod wait;

use crate::{
    capability::Context,
    commands::prose,
    error::{Code, Error, Result},
};

const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// What is said to a job, with or without quotes around it. A command lists `more` as for people only.
fn message(first: String, more: &[String], cx: &Context) -> Result<String> {
    let text = prose::or_stdin([&[first], more].concat().join(" "), cx)?;
    match text.trim() {
        "" => Err(Error::new(Code::Usage, "the message is empty", "give its text")),
        text if text.len() > MAX_MESSAGE_BYTES => {
            Err(Error::new(Code::Usage, "the message is over 1 MiB", "shorten it"))
        }
        text => Ok(text.to_owned()),
    }
}
