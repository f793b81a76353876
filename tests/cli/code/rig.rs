//! A project, `app`, and a scripted model to work in it.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    chat::fake::{Fake, Step, call, say},
    world::{Run, World},
};

pub type Call = (&'static str, Value);

pub fn project(script: &str) -> Fake {
    let fake = Fake::playing([]);
    fake.sh("app", script);
    fake
}

pub fn message(calls: &[Call]) -> Step {
    let written: Vec<(&str, String)> = calls.iter().map(|(name, arguments)| (*name, arguments.to_string())).collect();
    call(&Vec::from_iter(written.iter().map(|(name, arguments)| (*name, arguments.as_str()))))
}

/// The messages of one turn, and its last word.
pub fn script<'a>(fake: &'a Fake, messages: &[&[Call]]) -> &'a Fake {
    fake.then(messages.iter().map(|calls| message(calls)).chain([say("Done")]))
}

#[track_caller]
pub fn turn(fake: &Fake, flags: &str, messages: &[&[Call]], code: i32) -> Value {
    script(fake, messages).json(&format!("-C app code task {flags}"), code)
}

/// A conversation from a pipe.
pub fn converse(fake: &Fake, flags: &str, lines: &[&str]) -> Run {
    fake.write("lines", lines.join("\n"));
    fake.chime(&format!("-C app code {flags} < lines"))
}

/// What the model was last sent of its tools.
pub fn results(fake: &Fake) -> Vec<Value> {
    fake.last().results().iter().map(|result| serde_json::from_str(result).unwrap()).collect()
}

pub fn anchor(number: usize, text: &str) -> String {
    let hash = Sha256::digest(text);
    format!("{number}:{:02x}{:02x}", hash[0], hash[1])
}

pub fn read(path: &str) -> Call {
    ("file_read", json!({"path": path}))
}

pub fn write(path: &str, text: &str) -> Call {
    ("file_write", json!({"path": path, "text": text}))
}

pub fn replace(path: &str, start: (usize, &str), end: (usize, &str), text: &str) -> Call {
    (
        "file_replace",
        json!({"path": path, "start": anchor(start.0, start.1), "end": anchor(end.0, end.1), "text": text}),
    )
}

pub fn shell(command: &str) -> Call {
    ("shell", json!({"command": command}))
}

/// The mode and the bytes of all in `app` but `.git`.
pub type Tree = BTreeMap<PathBuf, (u32, Vec<u8>)>;

pub fn tree(world: &World) -> Tree {
    fn add(root: &Path, path: &Path, tree: &mut Tree) {
        let file = path.symlink_metadata().unwrap();
        let bytes = match fs::read_link(path) {
            Ok(target) => target.into_os_string().into_encoded_bytes(),
            Err(_) => fs::read(path).unwrap_or_default(),
        };
        tree.insert(path.strip_prefix(root).unwrap().to_owned(), (file.mode(), bytes));
        let children = file.is_dir().then(|| path.read_dir().unwrap()).into_iter().flatten().map(Result::unwrap);
        children.filter(|child| child.file_name() != ".git").for_each(|child| add(root, &child.path(), tree));
    }
    let (root, mut tree) = (world.home.join("app"), Tree::new());
    add(&root, &root, &mut tree);
    tree
}
