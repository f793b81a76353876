//! The steps of `chime setup` that ask for a folder, a search service, the index's embeddings and a name.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::{
    capability::{Context, Menu, MenuItem},
    commands::model::login::{ask, ask_for_key},
    config::{DEVELOPER_DIR, INDEX_EMBEDDINGS, Keys, SEARXNG_URL, SettingSpec, USER_NAME},
    error::Result,
    project::git,
    search::web::{Backend, SearchClient},
    sys::{path_spelling, paths, redact, words::count},
};

/// The folders in a home where people usually keep their projects.
const USUAL_FOLDERS: [&str; 9] = ["Developer", "src", "code", "projects", "Projects", "dev", "repos", "git", "work"];
const VOYAGE_KEY: &str = "VOYAGE_API_KEY";

pub fn projects_folder(cx: &Context) -> Result<()> {
    let home = cx.settings.home()?;
    let around_here = git::enclosing_root(cx.folder).map_or(Some(cx.folder), Path::parent).map(Path::to_owned);
    let candidates = [cx.settings.get(&DEVELOPER_DIR)?].into_iter().chain(USUAL_FOLDERS.map(|name| home.join(name)));

    let mut folders: Vec<PathBuf> = Vec::new();
    let mut items = Vec::new();
    for folder in candidates.chain(around_here).map(|folder| path_spelling::stored_path(&folder)) {
        let repositories = paths::readable_children(&folder).filter(|child| child.join(".git").exists()).count();
        if repositories > 0 && !folders.contains(&folder) {
            items.push(MenuItem::new(paths::to_text(&folder), format!("found {}", count(repositories, "project"))));
            folders.push(folder);
        }
    }
    items.push(MenuItem::new("another folder…", ""));

    let Some(index) = cx.prompt.choose(&Menu::new("2/6 Where are your projects?", items), cx.cancel) else {
        return Ok(());
    };
    let folder = folders.get(index).cloned().or_else(|| ask_for_folder(home, cx));
    folder.map_or(Ok(()), |folder| save(&DEVELOPER_DIR.spec(), &paths::to_text(&folder), cx))
}

/// Asks until the user names a folder that exists, or nothing.
fn ask_for_folder(home: &Path, cx: &Context) -> Option<PathBuf> {
    loop {
        let typed = ask("Which folder? ", false, cx)?;
        let folder = paths::resolve(Path::new(&typed), cx.folder, Some(home));
        if folder.is_dir() {
            return Some(folder);
        }
        cx.events.warn(&format!("there is no folder at {}", folder.display()));
    }
}

pub fn web_search(cx: &Context) -> Result<()> {
    let configured = SearchClient::configured(cx.settings)?;
    let is_set_up = |backend: &Backend| configured.iter().any(|client| client.backend == *backend);
    let to_item = |backend: &Backend| {
        let detail = match backend {
            _ if is_set_up(backend) => "found: it is set up",
            Backend::Searxng => "give the address of your server",
            _ => "paste a key",
        };
        MenuItem::new(backend.to_string(), detail)
    };
    let backends = Backend::value_variants();
    let items = backends.iter().map(to_item).chain([MenuItem::new("none for now", "")]);
    let selected = backends.iter().position(is_set_up).unwrap_or(backends.len());
    let menu = Menu { selected, ..Menu::new("3/6 Which service may search the web?", items) };

    match cx.prompt.choose(&menu, cx.cancel).and_then(|index| backends.get(index)).filter(|backend| !is_set_up(backend))
    {
        None => Ok(()),
        Some(Backend::Searxng) => {
            ask("Its address: ", false, cx).map_or(Ok(()), |url| save(&SEARXNG_URL.spec(), &url, cx))
        }
        Some(backend) => ask_for_key(backend.env_variable(), cx).map(drop),
    }
}

pub fn index(cx: &Context) -> Result<()> {
    let choices = [
        ("builtin", "by meaning, on this machine; `chime index build` downloads a model"),
        ("none", "by keywords alone; nothing to download"),
        ("voyage", "by meaning, with a Voyage key; you confirm before any code is sent"),
    ];
    let current = cx.settings.get(&INDEX_EMBEDDINGS)?;
    let selected = choices.iter().position(|(name, _)| Some(*name) == current.as_deref()).unwrap_or(0);
    let items = choices.map(|(name, detail)| MenuItem::new(name, detail));
    let menu = Menu { selected, ..Menu::new("4/6 How should the index search your code?", items) };
    let Some((name, _)) = cx.prompt.choose(&menu, cx.cancel).map(|index| choices[index]) else { return Ok(()) };

    if name == "voyage" && Keys::load(cx.settings)?.get(VOYAGE_KEY).is_none() && !ask_for_key(VOYAGE_KEY, cx)? {
        return Ok(());
    }
    save(&INDEX_EMBEDDINGS.spec(), name, cx)
}

pub fn name(cx: &Context) -> Result<()> {
    let current = cx.settings.get(&USER_NAME)?.map(|name| format!(" Enter keeps {name}.")).unwrap_or_default();
    ask(&format!("6/6 What should the model call you?{current} "), false, cx)
        .map_or(Ok(()), |name| save(&USER_NAME.spec(), &name, cx))
}

fn save(setting: &SettingSpec, value: &str, cx: &Context) -> Result<()> {
    cx.settings.save(setting, Some(value), cx.cancel)?;
    cx.events.inform(&format!("saved {} as {}", redact::urls(value), setting.key));
    Ok(())
}
