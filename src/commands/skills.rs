//! `chime skills list` and `chime skills show`.

use schemars::JsonSchema;
use serde::Serialize;

use super::bad_files;
use crate::{
    agent::extensions::{
        BadFile,
        skills::{Skill, Skills},
    },
    capability::{Capability, Context, Effect, Page, Render, Styled, SubagentRule, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    sys::words::first_line,
    workspace::permissions,
};

const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::Beside("file_read"));

/// List the project's skills, your own and those of your packages; exit 3 if a skill's file is invalid
#[derive(clap::Args)]
pub struct List {}

/// Show a skill's instructions, and the folder that holds its other files
#[derive(clap::Args)]
pub struct Show {
    /// The skill
    name: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListReport {
    skills: Vec<Skill>,
    bad_files: Vec<BadFile>,
}

#[derive(Serialize, JsonSchema)]
pub struct ShowReport {
    #[serde(flatten)]
    skill: Skill,
    /// The text of `SKILL.md` after its header.
    text: String,
}

fn load(cx: &Context) -> Result<Skills> {
    let root = cx.rights.map_or_else(|| permissions::project_root(cx), |rights| Ok(rights.path_policy.root.clone()))?;
    Skills::load(Some(&root), cx.settings)
}

impl Capability for List {
    const NAME: &'static str = "skills list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = TOOL;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See which skills the coding agent has here", "chime skills list")];
    type Report = ListReport;

    fn run(self, cx: &Context) -> Result<ListReport> {
        let skills = load(cx)?;
        let listed = skills.all().filter(|skill| skill.for_model || !cx.is_in_conversation);
        Ok(ListReport { skills: listed.cloned().collect(), bad_files: skills.bad_files })
    }
}

impl Capability for Show {
    const NAME: &'static str = "skills show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = TOOL;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Read what a skill tells the model", "chime skills show release")];
    type Report = ShowReport;

    fn run(self, cx: &Context) -> Result<ShowReport> {
        let skill = load(cx)?.find(&self.name)?.clone();
        if cx.is_in_conversation && !skill.for_model {
            let message = format!("only the person starts the skill {}", skill.name);
            return Err(Error::new(Code::UnknownSkill, message, format!("they can type /{}", skill.name)));
        }
        Ok(ShowReport { text: skill.body.clone(), skill })
    }
}

impl Render for ListReport {
    fn verdict(&self) -> Verdict {
        bad_files::verdict(&self.bad_files, "skill")
    }

    fn text(&self, page: &mut Page) {
        if self.skills.is_empty() && self.bad_files.is_empty() {
            page.paragraph(
                "No skills. A skill is skills/NAME/SKILL.md in ~/.chime, or in a project's .chime, .agents or .claude.",
            );
        }
        let cells = |skill: &Skill| {
            [skill.name.strong(), skill.source.to_string().plain(), first_line(&skill.description, 100).plain()]
        };
        page.table(["SKILL", "FROM", "DESCRIPTION"], self.skills.iter().map(cells));
        bad_files::show(page, &self.bad_files);
    }
}

impl Render for ShowReport {
    fn text(&self, page: &mut Page) {
        page.block(self.skill.name.strong() + "  ", &self.skill.description);
        page.fields([("from", Some(page.path(&self.skill.path)))]);
        page.gap();
        page.untrusted_text(&format!("{}\n", self.text));
    }

    fn model_text(&self) -> Option<String> {
        Some(format!("{}\n\n[Its paths are relative to {}.]", self.text, self.skill.folder().display()))
    }
}
