//! Examines one project or many.

pub mod checks;
pub mod doctor;
pub mod fix_script;
pub mod health;
pub mod peers;
pub mod review;
pub mod risk;
pub mod rows;
pub mod selection;
pub mod stray_files;
