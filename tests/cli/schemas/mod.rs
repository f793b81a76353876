//! Pins the interface that scripts and models depend on: the schemas, the reports and the lists of tools.

mod agent_cases;
mod cases;
mod command_cases;
mod reports;
mod shapes;
mod tool_lists;
