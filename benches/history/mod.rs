//! Sets up unattended work against a fake model, and makes its history long.

use std::error::Error;

use serde_json::json;

use crate::{
    model,
    rig::{Bench, CHIME},
};

/// Doubles the history. Each copy has its own ids.
const DOUBLE_HISTORY: &str = "
    CREATE TEMP TABLE last AS SELECT max(id) AS cycle FROM cycles;
    INSERT INTO cycles SELECT id + cycle, at, phase, figures, task FROM cycles, last;
    INSERT INTO drift SELECT id + cycle, record FROM drift, last;
    INSERT INTO tasks SELECT id || cycle, first_seen, epoch FROM tasks, last;
    INSERT INTO attempts SELECT NULL, task || cycle, epoch, at, is_open, lesson, record FROM attempts, last;
    INSERT INTO results SELECT NULL, task || cycle, at, is_success, is_settled, record, product FROM results, last;
    INSERT INTO conduct SELECT NULL, conduct.cycle + last.cycle, repository, record FROM conduct, last;
    INSERT INTO uses SELECT NULL, entity, account || cycle, task || cycle, is_withheld, record FROM uses, last;
    DROP TABLE last;";

/// Creates a fake model, a project with a gate that passes, and the first task.
pub fn set_up() -> Result<Bench, Box<dyn Error>> {
    let bench = Bench::new()?;
    model::start(&bench.home, |body| {
        if body.contains("Review this change") {
            vec![("file_read", json!({"path": "made.txt"}))]
        } else {
            vec![("file_write", json!({"path": "made.txt", "text": "made"}))]
        }
    })?;
    let script = r#"git init -q app; cd app; echo '{"check": ["true"]}' > .chime.json; git add .
        git -c user.name=a -c user.email=a@example.com commit -qm First"#;
    bench.run(&["sh", "-ec", script])?;
    bench.run(&[CHIME, "tasks", "add", "Make file 0", "--project", "./app"])?;
    Ok(bench)
}

/// Spreads the copies over the past, one an hour, and marks their patches as applied.
const AGE_COPIES: &str = "
    UPDATE results SET at = at - 3600 * id, record = json_set(record, '$.proposal', NULL, '$.decision',
        json_object('state', 'applied', 'comment', NULL, 'decidedAt', record ->> 'endedAt')) WHERE length(task) > 8;
    UPDATE attempts SET at = at - 3600 * id WHERE length(task) > 8;";

pub fn double(bench: &Bench, times: usize) -> rusqlite::Result<()> {
    let database = rusqlite::Connection::open(bench.home.join(".chime/mind/mind.db"))?;
    for _ in 0..times {
        database.execute_batch(DOUBLE_HISTORY)?;
    }
    database.execute_batch(AGE_COPIES)
}
