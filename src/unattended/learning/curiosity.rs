//! The curiosity engine, which researches one thing that keeps going wrong, and leaves a cited note in the wiki.

use serde_json::{Map, json};

use super::{Activity, Learner, Run, fragmentation, learner::Question, reply};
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
    let cx = learner.cx;
    let Some((theme, subject)) = next_theme(learner, run)? else {
        run.skip("there is no new theme: discovery has named none, and no like tasks go wrong alike");
        return Ok(());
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
    let question = Question::new(learner.call_flags(), &instructions, &message);
    let turn = learner.ask(Question { tools: TOOLS, subject: Some(&subject), ..question }, run)?;

    let (name, text) = research::note(&theme, "the curiosity engine", &turn)
        .map_err(|failed| reply::unusable(&failed.error.message))?;
    let wiki = Wiki::new(cx.settings)?;
    wiki.add(&name, &text, IfExists::Refuse, cx.cancel)?;
    run.note = Some(paths::to_text(&wiki.path(&name)));
    run.summary = ellipsize(turn.text.trim(), 600);
    Ok(())
}

/// Returns the first theme that has not been researched, and the subject under which it is counted once it has.
fn next_theme(learner: &Learner, run: &Run) -> Result<Option<(String, String)>> {
    let named = Activity::Engine(Engine::Discovery).log(learner.history)?.themes;
    let mut themes: Vec<_> = named.into_iter().map(|theme| (theme.clone(), theme)).collect();
    let clusters = fragmentation::find(learner.history, run.time)?;
    themes.extend(clusters.iter().map(|cluster| (cluster.describe(), cluster.subject())));
    for (theme, subject) in themes {
        if learner.times_asked(&subject, run)? == 0 {
            return Ok(Some((theme, subject)));
        }
    }
    Ok(None)
}
