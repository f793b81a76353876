//! Keeps a request's images within what the providers accept, and bounds their cost.

use std::{borrow::Cow, path::PathBuf};

use super::Message;
use crate::{
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        image::{self, Image},
        input, paths,
    },
};

/// The most images in one request. It is Anthropic's limit.
const MAX_IMAGES: usize = 100;
/// The most base64 in one request. Gemini accepts 20 MiB, and the text needs room too.
const MAX_TOTAL_BYTES: usize = 16 << 20;
const MAX_FILE_BYTES: u64 = 64 << 20;
/// Claude charges one token for each square of this side, which is more than the other vendors do for a large image.
const PATCH_PIXELS: u32 = 28;
/// An allowance for the vendors that charge a flat amount for an image, however small it is.
const MIN_IMAGE_TOKENS: u64 = 1200;

/// Returns an upper bound on an image's tokens.
pub(super) fn max_tokens(image: &Image) -> u64 {
    let patches = u64::from(image.width.div_ceil(PATCH_PIXELS)) * u64::from(image.height.div_ceil(PATCH_PIXELS));
    patches.max(MIN_IMAGE_TOKENS)
}

/// Reads the images of one message, each shrunk so that all of them fit in one request.
pub fn read_attachments(files: &[PathBuf], cancel: &Cancel) -> Result<Vec<Image>> {
    if files.len() > MAX_IMAGES {
        let message = format!("a message can have at most {MAX_IMAGES} images, and this has {}", files.len());
        return Err(Error::new(Code::Usage, message, "attach fewer"));
    }

    let mut images = Vec::new();
    for path in files {
        let bytes = input::read_path(path, MAX_FILE_BYTES, cancel).map_err(|cause| {
            let reason = match cause.kind() {
                std::io::ErrorKind::FileTooLarge => "it is over 64 MiB".to_owned(),
                _ => cause.to_string(),
            };
            let hint = paths::hint_for_missing(path, "name a PNG, JPEG, GIF or WebP file of up to 64 MiB");
            Error::new(Code::BadFile, format!("cannot attach {}: {reason}", path.display()), hint)
        });
        cancel.check()?;
        let max_encoded_bytes = image::MAX_ENCODED_BYTES.min(MAX_TOTAL_BYTES / files.len());
        images.push(Image::prepare(&bytes?, path, max_encoded_bytes)?);
    }
    Ok(images)
}

/// Returns the history with a note in place of each image that cannot be sent. Those are all of them if the model
/// cannot see, and otherwise the oldest ones that do not fit in the request.
pub(super) fn fit(messages: &[Message], can_see: bool) -> Cow<'_, [Message]> {
    let sizes: Vec<usize> = messages.iter().flat_map(Message::images).map(|image| image.data.len()).collect();
    let max_count = if can_see { MAX_IMAGES } else { 0 };
    let mut total_bytes = 0;
    let newest_that_fit = sizes.iter().rev().take(max_count).take_while(|size| {
        total_bytes += *size;
        total_bytes <= MAX_TOTAL_BYTES
    });
    let mut to_remove = sizes.len() - newest_that_fit.count();
    if to_remove == 0 {
        return Cow::Borrowed(messages);
    }

    let reason = if can_see { "to make room for later ones" } else { "because this model cannot see images" };
    let mut replace_images = |images: &mut Vec<Image>, text: &mut String| {
        let count = images.len().min(to_remove);
        to_remove -= count;
        for image in images.drain(..count) {
            *text += &format!("\n[The image {} is left out, {reason}.]", image.name);
        }
    };
    let mut messages = messages.to_vec();
    for message in &mut messages {
        match message {
            Message::User(message) => replace_images(&mut message.images, &mut message.text),
            Message::Model(exchange) => {
                for result in &mut exchange.results {
                    result.is_error |= !can_see && !result.images.is_empty();
                    replace_images(&mut result.images, &mut result.content);
                }
            }
        }
    }
    Cow::Owned(messages)
}
