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
use crate::capability::{Declaration, Group};

pub const ALL: &[Declaration] = &[
    Declaration::of::<status::Status>(),
    Declaration::of::<doctor::Doctor>(),
    Declaration::of::<check::Check>(),
    Declaration::of::<health::Health>(),
    Declaration::of::<iterate::Iterate>(),
    Declaration::of::<projects::list::List>(),
    Declaration::of::<projects::show::Show>(),
    Declaration::of::<projects::add::Add>(),
    Declaration::of::<projects::remove::Remove>(),
    Declaration::of::<projects::scan::Scan>(),
    Declaration::of::<ledger::list::List>(),
    Declaration::of::<ledger::show::Show>(),
    Declaration::of::<ledger::verify::Verify>(),
    Declaration::of::<ledger::apply::Apply>(),
    Declaration::of::<ledger::status::Status>(),
    Declaration::of::<ledger::propose::Propose>(),
    Declaration::of::<ledger::review::Review>(),
    Declaration::of::<ledger::sign::Sign>(),
    Declaration::of::<handoff::list::List>(),
    Declaration::of::<handoff::show::Show>(),
    Declaration::of::<handoff::status::Status>(),
    Declaration::of::<handoff::propose::Propose>(),
    Declaration::of::<handoff::review::Review>(),
    Declaration::of::<handoff::panel::Panel>(),
    Declaration::of::<handoff::close::Close>(),
    Declaration::of::<memory::show::Show>(),
    Declaration::of::<memory::add::Add>(),
    Declaration::of::<memory::remove::Remove>(),
    Declaration::of::<memory::search::Search>(),
    Declaration::of::<index::search::Search>(),
    Declaration::of::<index::build::Build>(),
    Declaration::of::<index::build::Update>(),
    Declaration::of::<index::status::Status>(),
    Declaration::of::<index::estimate::Estimate>(),
    Declaration::of::<index::tags::Tags>(),
    Declaration::of::<index::watch::Watch>(),
    Declaration::of::<index::clear::Clear>(),
    Declaration::of::<wiki::list::List>(),
    Declaration::of::<wiki::show::Show>(),
    Declaration::of::<wiki::add::Add>(),
    Declaration::of::<wiki::remove::Remove>(),
    Declaration::of::<wiki::search::Search>(),
    Declaration::of::<web::fetch::Fetch>(),
    Declaration::of::<web::search::Search>(),
    Declaration::of::<colima::status::Status>(),
    Declaration::of::<colima::preview::Preview>(),
    Declaration::of::<colima::clean::Clean>(),
    Declaration::of::<colima::compact::Compact>(),
    Declaration::of::<colima::recover::Recover>(),
    Declaration::of::<colima::schedule::show::Show>(),
    Declaration::of::<colima::schedule::install::Install>(),
    Declaration::of::<colima::schedule::remove::Remove>(),
    Declaration::of::<chat::start::Chat>(),
    Declaration::of::<chat::ask::Ask>(),
    Declaration::of::<code::start::Code>(),
    Declaration::of::<code::undo::Undo>(),
    Declaration::of::<code::undo::Redo>(),
    Declaration::of::<file::read::Read>(),
    Declaration::of::<file::write::Write>(),
    Declaration::of::<file::replace::Replace>(),
    Declaration::of::<file::insert::Insert>(),
    Declaration::of::<file::undo::Undo>(),
    Declaration::of::<file::find::Find>(),
    Declaration::of::<file::grep::Grep>(),
    Declaration::of::<code::shell::Shell>(),
    Declaration::of::<code::commit::Commit>(),
    Declaration::of::<code::todo::Todo>(),
    Declaration::of::<code::plan::ShowPlan>(),
    Declaration::of::<code::network::RequestNetworkAccess>(),
    Declaration::of::<agents::subagent::Subagent>(),
    Declaration::of::<agents::ask_parent::AskParent>(),
    Declaration::of::<agents::list::List>(),
    Declaration::of::<agents::show::Show>(),
    Declaration::of::<agents::run::Run>(),
    Declaration::of::<jobs::list::List>(),
    Declaration::of::<jobs::show::Show>(),
    Declaration::of::<jobs::wait::Wait>(),
    Declaration::of::<jobs::steer::Steer>(),
    Declaration::of::<jobs::reply::Reply>(),
    Declaration::of::<jobs::stop::Stop>(),
    Declaration::of::<jobs::resume::Resume>(),
    Declaration::of::<jobs::apply::Apply>(),
    Declaration::of::<jobs::discard::Discard>(),
    Declaration::of::<missions::list::List>(),
    Declaration::of::<missions::show::Show>(),
    Declaration::of::<missions::add::Add>(),
    Declaration::of::<missions::note::Note>(),
    Declaration::of::<missions::link::Link>(),
    Declaration::of::<missions::close::Close>(),
    Declaration::of::<unattended::run::Run>(),
    Declaration::of::<unattended::briefing::Briefing>(),
    Declaration::of::<tasks::list::List>(),
    Declaration::of::<tasks::show::Show>(),
    Declaration::of::<tasks::add::Add>(),
    Declaration::of::<tasks::done::Done>(),
    Declaration::of::<tasks::remove::Remove>(),
    Declaration::of::<tasks::import_doctor::ImportDoctor>(),
    Declaration::of::<tasks::import_handoff::ImportHandoff>(),
    Declaration::of::<unattended::estimate::Estimate>(),
    Declaration::of::<unattended::split::Split>(),
    Declaration::of::<escalations::list::List>(),
    Declaration::of::<escalations::summary::Summary>(),
    Declaration::of::<escalations::clear::Clear>(),
    Declaration::of::<mutations::list::List>(),
    Declaration::of::<mutations::show::Show>(),
    Declaration::of::<mutations::propose::Propose>(),
    Declaration::of::<mutations::decide::Approve>(),
    Declaration::of::<mutations::decide::Reject>(),
    Declaration::of::<schedule::show::Show>(),
    Declaration::of::<schedule::install::Install>(),
    Declaration::of::<schedule::remove::Remove>(),
    Declaration::of::<sessions::list::List>(),
    Declaration::of::<sessions::show::Show>(),
    Declaration::of::<sessions::export::Export>(),
    Declaration::of::<sessions::remove::Remove>(),
    Declaration::of::<model::login::Login>(),
    Declaration::of::<model::logout::Logout>(),
    Declaration::of::<model::ping::Ping>(),
    Declaration::of::<model::route::Route>(),
    Declaration::of::<model::tiers::Tiers>(),
    Declaration::of::<model::cost::Cost>(),
    Declaration::of::<mcp::serve::Serve>(),
    Declaration::of::<mcp::config::Config>(),
    Declaration::of::<mcp::list::List>(),
    Declaration::of::<mcp::add::Add>(),
    Declaration::of::<mcp::remove::Remove>(),
    Declaration::of::<mcp::tools::Tools>(),
    Declaration::of::<mcp::call::Call>(),
    Declaration::of::<mcp::batch::Batch>(),
    Declaration::of::<mcp::trust::Trust>(),
    Declaration::of::<mcp::journal::Journal>(),
    Declaration::of::<config::list::List>(),
    Declaration::of::<config::get::Get>(),
    Declaration::of::<config::set::Set>(),
    Declaration::of::<config::unset::Unset>(),
    Declaration::of::<config::check::Check>(),
    Declaration::of::<schema::Schema>(),
    Declaration::of::<tool::call::Call>(),
    Declaration::of::<completions::Completions>(),
    Declaration::of::<man::Man>(),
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
