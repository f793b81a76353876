//! One capability a file, and the only list of them.

mod agents;
mod chat;
mod check;
mod code;
mod colima;
mod completions;
mod config;
mod doctor;
mod escalations;
mod file;
mod handoff;
mod health;
mod index;
mod iterate;
mod jobs;
mod ledger;
mod man;
mod mcp;
mod memory;
mod missions;
mod model;
mod mutations;
mod open_or_all;
mod projects;
mod schedule;
mod scheduling;
mod schema;
mod sessions;
pub mod startup;
mod status;
mod tasks;
mod text_args;
mod tool;
mod unattended;
mod web;
mod wiki;

pub use crate::agent::delegation::launch::{PROGRAM as JOB_PROGRAM, serve as serve_job};
use crate::capability::{CommandSpec, Group};

pub const ALL: &[CommandSpec] = &[
    CommandSpec::of::<status::Status>(),
    CommandSpec::of::<doctor::Doctor>(),
    CommandSpec::of::<check::Check>(),
    CommandSpec::of::<health::Health>(),
    CommandSpec::of::<iterate::Iterate>(),
    CommandSpec::of::<projects::list::List>(),
    CommandSpec::of::<projects::show::Show>(),
    CommandSpec::of::<projects::add::Add>(),
    CommandSpec::of::<projects::remove::Remove>(),
    CommandSpec::of::<projects::scan::Scan>(),
    CommandSpec::of::<ledger::list::List>(),
    CommandSpec::of::<ledger::show::Show>(),
    CommandSpec::of::<ledger::verify::Verify>(),
    CommandSpec::of::<ledger::apply::Apply>(),
    CommandSpec::of::<ledger::status::Status>(),
    CommandSpec::of::<ledger::propose::Propose>(),
    CommandSpec::of::<ledger::review::Review>(),
    CommandSpec::of::<ledger::sign::Sign>(),
    CommandSpec::of::<handoff::list::List>(),
    CommandSpec::of::<handoff::show::Show>(),
    CommandSpec::of::<handoff::status::Status>(),
    CommandSpec::of::<handoff::propose::Propose>(),
    CommandSpec::of::<handoff::review::Review>(),
    CommandSpec::of::<handoff::panel::Panel>(),
    CommandSpec::of::<handoff::close::Close>(),
    CommandSpec::of::<memory::show::Show>(),
    CommandSpec::of::<memory::add::Add>(),
    CommandSpec::of::<memory::remove::Remove>(),
    CommandSpec::of::<memory::search::Search>(),
    CommandSpec::of::<index::search::Search>(),
    CommandSpec::of::<index::build::Build>(),
    CommandSpec::of::<index::build::Update>(),
    CommandSpec::of::<index::status::Status>(),
    CommandSpec::of::<index::estimate::Estimate>(),
    CommandSpec::of::<index::tags::Tags>(),
    CommandSpec::of::<index::watch::Watch>(),
    CommandSpec::of::<index::clear::Clear>(),
    CommandSpec::of::<wiki::list::List>(),
    CommandSpec::of::<wiki::show::Show>(),
    CommandSpec::of::<wiki::add::Add>(),
    CommandSpec::of::<wiki::remove::Remove>(),
    CommandSpec::of::<wiki::search::Search>(),
    CommandSpec::of::<web::fetch::Fetch>(),
    CommandSpec::of::<web::search::Search>(),
    CommandSpec::of::<colima::status::Status>(),
    CommandSpec::of::<colima::preview::Preview>(),
    CommandSpec::of::<colima::clean::Clean>(),
    CommandSpec::of::<colima::compact::Compact>(),
    CommandSpec::of::<colima::recover::Recover>(),
    CommandSpec::of::<colima::schedule::show::Show>(),
    CommandSpec::of::<colima::schedule::install::Install>(),
    CommandSpec::of::<colima::schedule::remove::Remove>(),
    CommandSpec::of::<chat::start::Chat>(),
    CommandSpec::of::<chat::ask::Ask>(),
    CommandSpec::of::<code::start::Code>(),
    CommandSpec::of::<code::undo::Undo>(),
    CommandSpec::of::<code::undo::Redo>(),
    CommandSpec::of::<file::read::Read>(),
    CommandSpec::of::<file::write::Write>(),
    CommandSpec::of::<file::replace::Replace>(),
    CommandSpec::of::<file::insert::Insert>(),
    CommandSpec::of::<file::undo::Undo>(),
    CommandSpec::of::<file::find::Find>(),
    CommandSpec::of::<file::grep::Grep>(),
    CommandSpec::of::<code::shell::Shell>(),
    CommandSpec::of::<code::commit::Commit>(),
    CommandSpec::of::<code::todo::Todo>(),
    CommandSpec::of::<code::plan::ShowPlan>(),
    CommandSpec::of::<code::network::RequestNetworkAccess>(),
    CommandSpec::of::<agents::subagent::Subagent>(),
    CommandSpec::of::<agents::ask_parent::AskParent>(),
    CommandSpec::of::<agents::list::List>(),
    CommandSpec::of::<agents::show::Show>(),
    CommandSpec::of::<agents::run::Run>(),
    CommandSpec::of::<jobs::list::List>(),
    CommandSpec::of::<jobs::show::Show>(),
    CommandSpec::of::<jobs::wait::Wait>(),
    CommandSpec::of::<jobs::steer::Steer>(),
    CommandSpec::of::<jobs::reply::Reply>(),
    CommandSpec::of::<jobs::stop::Stop>(),
    CommandSpec::of::<jobs::resume::Resume>(),
    CommandSpec::of::<jobs::apply::Apply>(),
    CommandSpec::of::<jobs::discard::Discard>(),
    CommandSpec::of::<missions::list::List>(),
    CommandSpec::of::<missions::show::Show>(),
    CommandSpec::of::<missions::add::Add>(),
    CommandSpec::of::<missions::note::Note>(),
    CommandSpec::of::<missions::link::Link>(),
    CommandSpec::of::<missions::close::Close>(),
    CommandSpec::of::<unattended::run::Run>(),
    CommandSpec::of::<unattended::briefing::Briefing>(),
    CommandSpec::of::<tasks::list::List>(),
    CommandSpec::of::<tasks::show::Show>(),
    CommandSpec::of::<tasks::add::Add>(),
    CommandSpec::of::<tasks::done::Done>(),
    CommandSpec::of::<tasks::remove::Remove>(),
    CommandSpec::of::<tasks::import_doctor::ImportDoctor>(),
    CommandSpec::of::<tasks::import_handoff::ImportHandoff>(),
    CommandSpec::of::<unattended::estimate::Estimate>(),
    CommandSpec::of::<unattended::split::Split>(),
    CommandSpec::of::<escalations::list::List>(),
    CommandSpec::of::<escalations::summary::Summary>(),
    CommandSpec::of::<escalations::clear::Clear>(),
    CommandSpec::of::<mutations::list::List>(),
    CommandSpec::of::<mutations::show::Show>(),
    CommandSpec::of::<mutations::propose::Propose>(),
    CommandSpec::of::<mutations::decide::Approve>(),
    CommandSpec::of::<mutations::decide::Reject>(),
    CommandSpec::of::<schedule::show::Show>(),
    CommandSpec::of::<schedule::install::Install>(),
    CommandSpec::of::<schedule::remove::Remove>(),
    CommandSpec::of::<sessions::list::List>(),
    CommandSpec::of::<sessions::show::Show>(),
    CommandSpec::of::<sessions::export::Export>(),
    CommandSpec::of::<sessions::remove::Remove>(),
    CommandSpec::of::<model::login::Login>(),
    CommandSpec::of::<model::logout::Logout>(),
    CommandSpec::of::<model::ping::Ping>(),
    CommandSpec::of::<model::route::Route>(),
    CommandSpec::of::<model::tiers::Tiers>(),
    CommandSpec::of::<model::cost::Cost>(),
    CommandSpec::of::<mcp::serve::Serve>(),
    CommandSpec::of::<mcp::config::Config>(),
    CommandSpec::of::<mcp::list::List>(),
    CommandSpec::of::<mcp::add::Add>(),
    CommandSpec::of::<mcp::remove::Remove>(),
    CommandSpec::of::<mcp::tools::Tools>(),
    CommandSpec::of::<mcp::call::Call>(),
    CommandSpec::of::<mcp::batch::Batch>(),
    CommandSpec::of::<mcp::trust::Trust>(),
    CommandSpec::of::<mcp::journal::Journal>(),
    CommandSpec::of::<config::list::List>(),
    CommandSpec::of::<config::get::Get>(),
    CommandSpec::of::<config::set::Set>(),
    CommandSpec::of::<config::unset::Unset>(),
    CommandSpec::of::<config::check::Check>(),
    CommandSpec::of::<schema::Schema>(),
    CommandSpec::of::<tool::call::Call>(),
    CommandSpec::of::<completions::Completions>(),
    CommandSpec::of::<man::Man>(),
];

pub const GROUPS: &[Group] = &[
    Group { name: "projects", about: "Keep the registry of your projects", default: Some("list") },
    Group { name: "ledger", about: "Exchange sealed proposals and reviews, in cw's format", default: Some("list") },
    Group { name: "handoff", about: "Propose and review work on the local board", default: Some("list") },
    Group { name: "memory", about: "Keep a notebook for each project", default: Some("show") },
    Group { name: "index", about: "Find code by what it does", default: Some("status") },
    Group { name: "wiki", about: "Keep and search notes that belong to no one project", default: Some("list") },
    Group { name: "web", about: "Read a page as Markdown, and search the web", default: None },
    Group { name: "colima", about: "Keep Colima's disk small", default: Some("status") },
    Group { name: "colima schedule", about: "Run `colima clean` from launchd or systemd", default: Some("show") },
    Group { name: "file", about: "Read, search and edit files by anchored lines", default: None },
    Group { name: "agents", about: "Give a task to a subagent", default: Some("list") },
    Group { name: "jobs", about: "Watch, answer, stop and resume subagents", default: Some("list") },
    Group { name: "missions", about: "Keep the record of a piece of delegated work", default: Some("list") },
    Group { name: "tasks", about: "Keep the task list of `chime run`", default: Some("list") },
    Group { name: "tasks import", about: "Queue the doctor's findings, or the board's proposals", default: None },
    Group { name: "escalations", about: "See and clear the tasks that keep failing", default: Some("list") },
    Group { name: "mutations", about: "Decide on the tasks and settings that agents suggest", default: Some("list") },
    Group { name: "schedule", about: "Run `chime run` from launchd or systemd", default: Some("show") },
    Group { name: "sessions", about: "Read and remove saved conversations", default: Some("list") },
    Group { name: "mcp", about: "Offer chime to other agents, and use their servers", default: Some("list") },
    Group { name: "config", about: "Show and change settings", default: Some("list") },
    Group { name: "tool", about: "Use a command as a model would", default: None },
];
