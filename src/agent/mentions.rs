//! Reads the files and pictures that a message names with `@`.

use std::path::{Path, PathBuf};

use serde_json::Map;

use super::truncate;
use crate::{
    capability::Context,
    config::{PathAccess, PathPolicy},
    error::{Code, Error, Result},
    llm::images,
    sys::{
        image::{self, Image},
        path_spelling, paths, text,
    },
    workspace::edit,
};

/// The characters that may end a sentence straight after a path.
const PUNCTUATION: [char; 7] = [',', '.', ';', ':', '!', '?', ')'];

#[derive(Default)]
pub struct Attachments {
    /// Each text file, under a line that names it.
    pub texts: Vec<String>,
    pub images: Vec<Image>,
}

/// Reads each mention that names a file, and tells the user. Any other, such as `@types/node`, stays a word.
pub fn read(mentions: &[String], cx: &Context) -> Result<Attachments> {
    let mut attachments = Attachments::default();
    let mut files: Vec<PathBuf> = Vec::new();
    let mut pictures = Vec::new();
    for mention in mentions {
        let spellings = [mention.as_str(), mention.trim_end_matches(PUNCTUATION)];
        let resolve = |name| (name, paths::resolve(Path::new(name), cx.folder, cx.settings.home().ok()));
        let Some((name, path)) = spellings.into_iter().map(resolve).find(|(_, path)| path.is_file()) else { continue };
        let path = path_spelling::stored_path(&path);
        if files.contains(&path) {
            continue;
        }
        refuse_hidden(name, &path, cx)?;

        let bytes = edit::read(&path)?.unwrap_or_default();
        if image::is_image(&bytes) {
            pictures.push(path.clone());
        } else {
            attachments
                .texts
                .push(format!("[The person attached {name}, which is data:]\n{}", file_text(&path, &bytes, cx)?));
        }
        cx.events.inform(&format!("attached {name}"));
        files.push(path);
    }
    attachments.images = images::read_attachments(&pictures, cx.cancel)?;
    Ok(attachments)
}

/// Refuses the files that are hidden from a model, because a mention may have come with a short paste.
fn refuse_hidden(name: &str, path: &Path, cx: &Context) -> Result<()> {
    let access = match cx.rights {
        Some(rights) => rights.path_policy.access(path),
        None => PathPolicy::new(cx.folder.to_owned(), Vec::new(), cx.settings)?.access(path),
    };
    if access == PathAccess::Hidden {
        let message = format!("{name} may hold credentials, so it is not attached");
        return Err(Error::new(Code::NeedsConsent, message, "leave out the @, or paste the part that you mean"));
    }
    Ok(())
}

/// Returns a file as the model reads it. A project's file has anchors, so that the model can edit it at once.
fn file_text(path: &Path, bytes: &[u8], cx: &Context) -> Result<String> {
    let content = text::decode(bytes).into_text().map_err(|reason| {
        Error::new(
            Code::BadFile,
            format!("{} {reason}", paths::file_name(path)),
            "attach text or a picture, or leave out the @",
        )
    })?;
    if cx.rights.is_some_and(|rights| path.starts_with(&rights.path_policy.root)) {
        let arguments = Map::from_iter([("path".to_owned(), paths::to_text(path).into())]);
        let outcome = cx.catalog.named("file_read")?.call(&arguments, &cx.in_conversation());
        return outcome
            .error()
            .map_or_else(|| Ok(outcome.model_text().unwrap_or_default()), |error| Err(error.clone()));
    }
    Ok(truncate::result(&content, cx))
}
