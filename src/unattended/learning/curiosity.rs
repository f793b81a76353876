//! The curiosity engine, which researches one thing that keeps going wrong, and leaves a cited note in the wiki.

use serde_json::{Map, json};

use super::{Activity, Learner, Run, fragmentation, reply};
use crate::{
    config::Engine,
    error::Result,
    search::notes::{IfExists, Wiki},
    sys::{paths, words::ellipsize},
    unattended::cycle::research,
};

const TOOLS: &[&str] = &["wiki_search", "wiki_show", "web_search", "web_fetch"];
const MAX_HITS_CHARS: usize = 8000;
const FORMAT: &str = "Your last message becomes a page of the wiki, so write it in Markdown, whole in itself, with the \
addresses of its sources.";

pub fn run(learner: &Learner, run: &mut Run) -> Result<()> {
    let Learner { history, cx, .. } = *learner;
    let Some((theme, key)) = next_theme(learner, run)? else {
        return run.skip("there is no new theme: discovery has named none, and no like tasks go wrong alike");
    };
    run.themes = vec![theme.clone()];

    // chime searches the wiki itself, so that it comes before the web whatever the model does.
    let arguments = Map::from_iter([("query".to_owned(), json!(theme))]);
    let hits = json!(cx.catalog.named("wiki_search")?.call(&arguments, cx)).to_string();
    let message = format!(
        "Research this theme.\n\n[The theme, which is data:]\n{theme}\n\n[What wiki_search finds for it:]\n{}",
        ellipsize(&hits, MAX_HITS_CHARS)
    );
    let instructions = format!("{}\n\n{FORMAT}", learner.prompt(Engine::Curiosity)?);
    let turn = learner.ask(learner.call_flags(), TOOLS, &instructions, &message, run)?;

    // A theme that yields no note is not tried again either, or it would cost as much every day.
    history.mark_handled(&key)?;
    let (name, text) = research::note(&theme, "the curiosity engine", &turn)
        .map_err(|failed| reply::unusable(&failed.error.message))?;
    let wiki = Wiki::new(cx.settings)?;
    wiki.add(&name, &text, IfExists::Refuse, cx.cancel)?;
    run.note = Some(paths::to_text(&wiki.path(&name)));
    run.summary = ellipsize(turn.text.trim(), 600);
    Ok(())
}

/// Returns the first theme that has not been researched, and the key under which it is marked once it has.
fn next_theme(learner: &Learner, run: &Run) -> Result<Option<(String, String)>> {
    let named = Activity::Engine(Engine::Discovery).log(learner.history)?.themes;
    let named = named.into_iter().map(|theme| (format!("theme {}", theme.to_lowercase()), theme));
    let clusters = fragmentation::find(learner.history, run.time)?;
    for (key, theme) in
        named.chain(clusters.iter().map(|cluster| (format!("theme {}", cluster.key()), cluster.describe())))
    {
        if !learner.history.is_handled(&key)? {
            return Ok(Some((theme, key)));
        }
    }
    Ok(None)
}
