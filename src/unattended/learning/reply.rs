//! Splits a model's reply into its prose and the block of JSON that it was asked to end with.

use serde::de::DeserializeOwned;

use crate::error::{Code, Error, Result};

/// Returns the prose, and the block if there is one. Fails if the block is not a `T`.
pub fn split<T: DeserializeOwned>(reply: &str) -> Result<(&str, Option<T>)> {
    // A JSON string cannot hold a line break, so a line that starts like this is never inside one.
    let starts_a_line = |index: &usize| *index == 0 || reply[..*index].ends_with('\n');
    let fence = reply.rmatch_indices("```json").map(|(index, _)| index).find(starts_a_line);
    let Some(start) = fence.or_else(|| reply.match_indices('{').map(|(index, _)| index).find(starts_a_line)) else {
        return Ok((reply.trim(), None));
    };
    let mut json = serde_json::Deserializer::from_str(reply[start..].trim_start_matches("```json"));
    let block = T::deserialize(&mut json).map_err(|cause| unusable(&format!("its JSON is not as asked: {cause}")))?;
    Ok((reply[..start].trim().trim_end_matches("```").trim(), Some(block)))
}

pub fn unusable(why: &str) -> Error {
    Error::new(Code::ModelRefused, format!("the model's reply is of no use, as {why}"), "try `--tier strong`")
}
