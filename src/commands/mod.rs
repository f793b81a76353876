//! Every command, one to a file: its flags, its report, and that report's text.
//!
//! `ALL` below is the only list of commands. `route` (in `model/route.rs`) is a short one to read first, and `status/`
//! shows a command on many projects.
//!
//! A command turns its flags into calls to the areas below, and their results into a report. It never prints or exits,
//! and logic that a second command needs belongs in one of those areas.

mod agents;
mod bad_files;
mod branches;
mod chat;
mod check;
mod code;
mod colima;
mod completions;
mod config;
mod cycles;
mod dashboard;
mod disk;
mod doctor;
mod engines;
mod escalations;
mod exec;
mod extensions;
mod file;
mod handoff;
mod health;
mod hooks;
mod index;
mod iterate;
mod jobs;
mod ledger;
mod log;
mod man;
mod mcp;
mod memory;
mod missions;
mod model;
mod mutations;
mod ontology;
mod open_or_all;
mod peers;
mod projects;
mod review;
mod schedule;
mod scheduling;
mod schema;
mod self_test;
mod sessions;
pub mod setup;
mod skills;
pub mod startup;
mod status;
mod suggestions;
mod tasks;
mod text_args;
mod themes;
mod tool;
mod trends;
mod trust;
mod unattended;
mod update;
mod web;
mod wiki;

pub use self::suggestions::SUGGESTIONS;
pub use crate::agent::delegation::launch::{JOB_PROGRAM_NAME as JOB_PROGRAM, run_background_job as serve_job};
use crate::capability::{
    Category::{Agent, Docker, Exchange, Models, Repositories, Search, Setup, Subagents, Unattended},
    CommandSpec, Group,
};

/// Every command, with the heading that `chime --help` lists it under. Help and tool lists keep this order.
pub const ALL: &[CommandSpec] = &[
    CommandSpec::of::<status::Status>(Repositories),
    CommandSpec::of::<update::fetch::Fetch>(Repositories),
    CommandSpec::of::<update::pull::Pull>(Repositories),
    CommandSpec::of::<exec::Exec>(Repositories),
    CommandSpec::of::<branches::Branches>(Repositories),
    CommandSpec::of::<disk::Disk>(Repositories),
    CommandSpec::of::<log::Log>(Repositories),
    CommandSpec::of::<doctor::Doctor>(Repositories),
    CommandSpec::of::<trends::Trends>(Repositories),
    CommandSpec::of::<dashboard::Dashboard>(Repositories),
    CommandSpec::of::<check::Check>(Repositories),
    CommandSpec::of::<health::Health>(Repositories),
    CommandSpec::of::<iterate::Iterate>(Repositories),
    CommandSpec::of::<projects::list::List>(Repositories),
    CommandSpec::of::<projects::show::Show>(Repositories),
    CommandSpec::of::<projects::path::ShowPath>(Repositories),
    CommandSpec::of::<projects::add::Add>(Repositories),
    CommandSpec::of::<projects::set::Set>(Repositories),
    CommandSpec::of::<projects::remove::Remove>(Repositories),
    CommandSpec::of::<projects::prune::Prune>(Repositories),
    CommandSpec::of::<projects::scan::Scan>(Repositories),
    CommandSpec::of::<projects::clone::CloneProjects>(Repositories),
    CommandSpec::of::<ledger::list::List>(Exchange),
    CommandSpec::of::<ledger::show::Show>(Exchange),
    CommandSpec::of::<ledger::verify::Verify>(Exchange),
    CommandSpec::of::<ledger::apply::Apply>(Exchange),
    CommandSpec::of::<ledger::status::Status>(Exchange),
    CommandSpec::of::<ledger::propose::Propose>(Exchange),
    CommandSpec::of::<ledger::review::Review>(Exchange),
    CommandSpec::of::<ledger::sign::Sign>(Exchange),
    CommandSpec::of::<handoff::list::List>(Exchange),
    CommandSpec::of::<handoff::show::Show>(Exchange),
    CommandSpec::of::<handoff::status::Status>(Exchange),
    CommandSpec::of::<handoff::propose::Propose>(Exchange),
    CommandSpec::of::<handoff::review::Review>(Exchange),
    CommandSpec::of::<handoff::panel::Panel>(Exchange),
    CommandSpec::of::<handoff::close::Close>(Exchange),
    CommandSpec::of::<memory::show::Show>(Search),
    CommandSpec::of::<memory::add::Add>(Search),
    CommandSpec::of::<memory::remove::Remove>(Search),
    CommandSpec::of::<memory::search::Search>(Search),
    CommandSpec::of::<index::search::Search>(Search),
    CommandSpec::of::<index::build::Build>(Search),
    CommandSpec::of::<index::build::Update>(Search),
    CommandSpec::of::<index::status::Status>(Search),
    CommandSpec::of::<index::estimate::Estimate>(Search),
    CommandSpec::of::<index::tags::Tags>(Search),
    CommandSpec::of::<index::watch::Watch>(Search),
    CommandSpec::of::<index::clear::Clear>(Search),
    CommandSpec::of::<wiki::list::List>(Search),
    CommandSpec::of::<wiki::show::Show>(Search),
    CommandSpec::of::<wiki::add::Add>(Search),
    CommandSpec::of::<wiki::remove::Remove>(Search),
    CommandSpec::of::<wiki::search::Search>(Search),
    CommandSpec::of::<web::fetch::Fetch>(Search),
    CommandSpec::of::<web::search::Search>(Search),
    CommandSpec::of::<colima::status::Status>(Docker),
    CommandSpec::of::<colima::preview::Preview>(Docker),
    CommandSpec::of::<colima::clean::Clean>(Docker),
    CommandSpec::of::<colima::compact::Compact>(Docker),
    CommandSpec::of::<colima::recover::Recover>(Docker),
    CommandSpec::of::<colima::schedule::show::Show>(Docker),
    CommandSpec::of::<colima::schedule::install::Install>(Docker),
    CommandSpec::of::<colima::schedule::remove::Remove>(Docker),
    CommandSpec::of::<chat::start::Chat>(Agent),
    CommandSpec::of::<chat::ask::Ask>(Agent),
    CommandSpec::of::<code::start::Code>(Agent),
    CommandSpec::of::<code::undo::Undo>(Agent),
    CommandSpec::of::<code::undo::Redo>(Agent),
    CommandSpec::of::<file::read::Read>(Agent),
    CommandSpec::of::<file::write::Write>(Agent),
    CommandSpec::of::<file::replace::Replace>(Agent),
    CommandSpec::of::<file::insert::Insert>(Agent),
    CommandSpec::of::<file::undo::Undo>(Agent),
    CommandSpec::of::<file::find::Find>(Agent),
    CommandSpec::of::<file::grep::Grep>(Agent),
    CommandSpec::of::<code::shell::Shell>(Agent),
    CommandSpec::of::<code::background::ShellOutput>(Agent),
    CommandSpec::of::<code::background::ShellStop>(Agent),
    CommandSpec::of::<code::background::ShellForward>(Agent),
    CommandSpec::of::<code::branch::GitBranch>(Agent),
    CommandSpec::of::<code::commit::Commit>(Agent),
    CommandSpec::of::<code::todo::Todo>(Agent),
    CommandSpec::of::<code::plan::ShowPlan>(Agent),
    CommandSpec::of::<code::network::RequestNetworkAccess>(Agent),
    CommandSpec::of::<skills::List>(Agent),
    CommandSpec::of::<skills::Show>(Agent),
    CommandSpec::of::<hooks::List>(Agent),
    CommandSpec::of::<hooks::Trust>(Agent),
    CommandSpec::of::<extensions::list::List>(Agent),
    CommandSpec::of::<extensions::add::Add>(Agent),
    CommandSpec::of::<extensions::update::Update>(Agent),
    CommandSpec::of::<extensions::remove::Remove>(Agent),
    CommandSpec::of::<agents::subagent::Subagent>(Subagents),
    CommandSpec::of::<agents::ask_parent::AskParent>(Subagents),
    CommandSpec::of::<agents::list::List>(Subagents),
    CommandSpec::of::<agents::show::Show>(Subagents),
    CommandSpec::of::<agents::run::Run>(Subagents),
    CommandSpec::of::<jobs::list::List>(Subagents),
    CommandSpec::of::<jobs::show::Show>(Subagents),
    CommandSpec::of::<jobs::wait::Wait>(Subagents),
    CommandSpec::of::<jobs::steer::Steer>(Subagents),
    CommandSpec::of::<jobs::reply::Reply>(Subagents),
    CommandSpec::of::<jobs::stop::Stop>(Subagents),
    CommandSpec::of::<jobs::resume::Resume>(Subagents),
    CommandSpec::of::<jobs::apply::Apply>(Subagents),
    CommandSpec::of::<jobs::discard::Discard>(Subagents),
    CommandSpec::of::<missions::list::List>(Subagents),
    CommandSpec::of::<missions::show::Show>(Subagents),
    CommandSpec::of::<missions::add::Add>(Subagents),
    CommandSpec::of::<missions::note::Note>(Subagents),
    CommandSpec::of::<missions::link::Link>(Subagents),
    CommandSpec::of::<missions::close::Close>(Subagents),
    CommandSpec::of::<unattended::run::Run>(Unattended),
    CommandSpec::of::<unattended::briefing::Briefing>(Unattended),
    CommandSpec::of::<review::each::Each>(Unattended),
    CommandSpec::of::<review::list::List>(Unattended),
    CommandSpec::of::<review::show::Show>(Unattended),
    CommandSpec::of::<review::apply::Apply>(Unattended),
    CommandSpec::of::<review::reject::Reject>(Unattended),
    CommandSpec::of::<review::retry::Retry>(Unattended),
    CommandSpec::of::<trust::show::Show>(Unattended),
    CommandSpec::of::<trust::change::Set>(Unattended),
    CommandSpec::of::<trust::change::Promote>(Unattended),
    CommandSpec::of::<trust::change::Lock>(Unattended),
    CommandSpec::of::<trust::journal::Journal>(Unattended),
    CommandSpec::of::<cycles::list::List>(Unattended),
    CommandSpec::of::<cycles::show::Show>(Unattended),
    CommandSpec::of::<cycles::stats::Stats>(Unattended),
    CommandSpec::of::<cycles::chronicle::Chronicle>(Unattended),
    CommandSpec::of::<unattended::drift::Drift>(Unattended),
    CommandSpec::of::<tasks::list::List>(Unattended),
    CommandSpec::of::<tasks::show::Show>(Unattended),
    CommandSpec::of::<tasks::add::Add>(Unattended),
    CommandSpec::of::<tasks::done::Done>(Unattended),
    CommandSpec::of::<tasks::remove::Remove>(Unattended),
    CommandSpec::of::<tasks::import_doctor::ImportDoctor>(Unattended),
    CommandSpec::of::<tasks::import_handoff::ImportHandoff>(Unattended),
    CommandSpec::of::<unattended::estimate::Estimate>(Unattended),
    CommandSpec::of::<unattended::split::Split>(Unattended),
    CommandSpec::of::<escalations::list::List>(Unattended),
    CommandSpec::of::<escalations::summary::Summary>(Unattended),
    CommandSpec::of::<escalations::clear::Clear>(Unattended),
    CommandSpec::of::<mutations::list::List>(Unattended),
    CommandSpec::of::<mutations::show::Show>(Unattended),
    CommandSpec::of::<mutations::propose::Propose>(Unattended),
    CommandSpec::of::<mutations::decide::Approve>(Unattended),
    CommandSpec::of::<mutations::decide::Reject>(Unattended),
    CommandSpec::of::<ontology::list::List>(Unattended),
    CommandSpec::of::<ontology::show::Show>(Unattended),
    CommandSpec::of::<ontology::change::Move>(Unattended),
    CommandSpec::of::<ontology::audit::Audit>(Unattended),
    CommandSpec::of::<ontology::graph::Graph>(Unattended),
    CommandSpec::of::<ontology::learn::Learn>(Unattended),
    CommandSpec::of::<engines::list::List>(Unattended),
    CommandSpec::of::<engines::run::Run>(Unattended),
    CommandSpec::of::<schedule::show::Show>(Unattended),
    CommandSpec::of::<schedule::install::Install>(Unattended),
    CommandSpec::of::<schedule::remove::Remove>(Unattended),
    CommandSpec::of::<sessions::list::List>(Agent),
    CommandSpec::of::<sessions::show::Show>(Agent),
    CommandSpec::of::<sessions::export::Export>(Agent),
    CommandSpec::of::<sessions::remove::Remove>(Agent),
    CommandSpec::of::<model::login::Login>(Models),
    CommandSpec::of::<model::logout::Logout>(Models),
    CommandSpec::of::<model::ping::Ping>(Models),
    CommandSpec::of::<model::route::Route>(Models),
    CommandSpec::of::<model::tiers::Tiers>(Models),
    CommandSpec::of::<model::cost::Cost>(Models),
    CommandSpec::of::<mcp::serve::Serve>(Exchange),
    CommandSpec::of::<mcp::config::Config>(Exchange),
    CommandSpec::of::<mcp::list::List>(Exchange),
    CommandSpec::of::<mcp::add::Add>(Exchange),
    CommandSpec::of::<mcp::remove::Remove>(Exchange),
    CommandSpec::of::<mcp::tools::Tools>(Exchange),
    CommandSpec::of::<mcp::call::Call>(Exchange),
    CommandSpec::of::<mcp::batch::Batch>(Exchange),
    CommandSpec::of::<mcp::trust::Trust>(Exchange),
    CommandSpec::of::<mcp::journal::Journal>(Exchange),
    CommandSpec::of::<peers::list::List>(Exchange),
    CommandSpec::of::<peers::ask::Ask>(Exchange),
    CommandSpec::of::<peers::drill::Drill>(Exchange),
    CommandSpec::of::<peers::report::Report>(Exchange),
    CommandSpec::of::<peers::answer::Answer>(Exchange),
    CommandSpec::of::<setup::Setup>(Setup),
    CommandSpec::of::<self_test::SelfTest>(Setup),
    CommandSpec::of::<config::list::List>(Setup),
    CommandSpec::of::<config::get::Get>(Setup),
    CommandSpec::of::<config::set::Set>(Setup),
    CommandSpec::of::<config::unset::Unset>(Setup),
    CommandSpec::of::<config::check::Check>(Setup),
    CommandSpec::of::<themes::List>(Setup),
    CommandSpec::of::<themes::Show>(Setup),
    CommandSpec::of::<schema::Schema>(Setup),
    CommandSpec::of::<tool::call::Call>(Setup),
    CommandSpec::of::<completions::Completions>(Setup),
    CommandSpec::of::<man::Man>(Setup),
];

/// Each word that several commands start with.
pub const GROUPS: &[Group] = &[
    Group { name: "projects", about: "List, find and register your projects", default: Some("list") },
    Group {
        name: "ledger",
        about: "Exchange sealed proposals and reviews as files, in the format of `cw ledger`",
        default: Some("list"),
    },
    Group { name: "handoff", about: "Propose and review work on the local board", default: Some("list") },
    Group { name: "memory", about: "Keep a notebook for each project", default: Some("show") },
    Group { name: "index", about: "Index a project, and search its code by meaning", default: Some("status") },
    Group { name: "wiki", about: "Keep and search notes that are not about one project", default: Some("list") },
    Group { name: "web", about: "Read a page as Markdown, and search the web", default: None },
    Group { name: "colima", about: "Keep Colima's disk small", default: Some("status") },
    Group { name: "colima schedule", about: "Run `colima clean` from launchd or systemd", default: Some("show") },
    Group { name: "file", about: "Read, search and edit files with the coding agent's tools", default: None },
    Group { name: "skills", about: "List and read the coding agent's skills", default: Some("list") },
    Group { name: "hooks", about: "List the agent's hooks, and trust a project's", default: Some("list") },
    Group { name: "extensions", about: "Add and update packages of skills, commands and hooks", default: Some("list") },
    Group { name: "agents", about: "List the kinds of subagent, and give one a task", default: Some("list") },
    Group { name: "jobs", about: "Watch, answer, stop and resume subagents", default: Some("list") },
    Group { name: "missions", about: "Group related jobs, with their decisions and links", default: Some("list") },
    Group { name: "review", about: "Apply, reject or retry what awaits you", default: Some("each") },
    Group { name: "trust", about: "Show and set what `chime run` may do", default: Some("show") },
    Group { name: "cycles", about: "See each cycle's phases, calls and cost", default: Some("list") },
    Group { name: "tasks", about: "Keep the task list of `chime run`", default: Some("list") },
    Group {
        name: "tasks import",
        about: "Add tasks from the doctor's findings or the board's proposals",
        default: None,
    },
    Group { name: "escalations", about: "See and clear the tasks that keep failing", default: Some("list") },
    Group {
        name: "mutations",
        about: "Approve or reject the lasting changes that agents suggest",
        default: Some("list"),
    },
    Group {
        name: "ontology",
        about: "See and change what `chime run` uses, tries and has retired",
        default: Some("list"),
    },
    Group {
        name: "engines",
        about: "Let a model reflect on unattended work, and make proposals",
        default: Some("list"),
    },
    Group { name: "schedule", about: "Run `chime run` from launchd or systemd", default: Some("show") },
    Group { name: "sessions", about: "Read and remove saved conversations", default: Some("list") },
    Group { name: "mcp", about: "Serve chime's commands over MCP, and call other MCP servers", default: Some("list") },
    Group { name: "peers", about: "See how other chimes stand, and ask their models", default: Some("list") },
    Group { name: "config", about: "Show and change settings", default: Some("list") },
    Group { name: "themes", about: "List and preview the colour themes", default: Some("list") },
    Group { name: "tool", about: "Call a command as a tool, the way a model does", default: None },
];
