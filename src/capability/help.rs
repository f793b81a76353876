//! The parts of `--help` that clap does not lay out itself: commands under headings, and examples.

use clap::Command;
use owo_colors::Style;

/// The heading under which `chime --help` lists a command. The headings appear in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Repositories,
    Search,
    Agent,
    Subagents,
    Unattended,
    Exchange,
    Docker,
    Models,
    Setup,
}

impl Category {
    fn heading(self) -> &'static str {
        match self {
            Self::Repositories => "Look after your repositories",
            Self::Search => "Search code, notes and the web",
            Self::Agent => "Work with a model",
            Self::Subagents => "Delegate to subagents",
            Self::Unattended => "Run tasks unattended",
            Self::Exchange => "Exchange work with other agents",
            Self::Docker => "Free disk space",
            Self::Models => "Choose models and track their cost",
            Self::Setup => "Set up and script chime",
        }
    }
}

/// Makes the help of `root` list its subcommands by category.
pub(super) fn list_by_category(root: Command, category_of: impl Fn(&str) -> Option<Category>) -> Command {
    let mut listed = Vec::new();
    for subcommand in root.get_subcommands().filter(|subcommand| !subcommand.is_hide_set()) {
        listed.extend(category_of(subcommand.get_name()).map(|category| (category, subcommand)));
    }
    listed.sort_by_key(|(category, _)| *category);
    let name_width = listed.iter().map(|(_, subcommand)| subcommand.get_name().len()).max().unwrap_or(0);

    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n\n".to_owned();
    for section in listed.chunk_by(|one, next| one.0 == next.0) {
        let (category, _) = section[0];
        let rows = rows(section.iter().map(|(_, subcommand)| *subcommand), name_width);
        template += &format!("{}\n{rows}\n", heading(category.heading()));
    }
    template += &format!("{}\n{{options}}{{after-help}}", heading("Options"));
    root.help_template(template)
}

/// Has clap lay out one section, so that it is styled and wrapped like the rest of the help.
fn rows<'a>(subcommands: impl Iterator<Item = &'a Command>, name_width: usize) -> String {
    let mut section =
        Command::new("chime").help_template("{subcommands}").disable_help_subcommand(true).max_term_width(100);
    for subcommand in subcommands {
        // Padding the names gives every section the same columns.
        let row = Command::new(format!("{:name_width$}", subcommand.get_name()))
            .about(subcommand.get_about().cloned().unwrap_or_default())
            .visible_aliases(subcommand.get_visible_aliases().map(str::to_owned));
        section = section.subcommand(row);
    }
    section.render_help().ansi().to_string()
}

fn heading(text: &str) -> String {
    Style::new().bold().underline().style(format!("{text}:")).to_string()
}

/// Returns the "Examples" section that ends a command's help. Each example is a purpose and a command line.
pub fn examples_help<'a>(examples: impl IntoIterator<Item = &'a (&'a str, &'a str)>) -> String {
    let entries: Vec<String> = examples.into_iter().map(|(purpose, line)| format!("  # {purpose}\n  {line}")).collect();
    format!("{}\n{}", heading("Examples"), entries.join("\n\n"))
}
