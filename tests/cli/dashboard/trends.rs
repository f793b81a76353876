//! Tests `doctor --record` and `chime trends`.

use serde_json::json;

use crate::{
    unattended::fixtures::{on_day, project},
    world::column,
};

#[test]
fn only_a_recorded_score_is_a_point_and_a_cycle_records_one_a_day() {
    let fake = project("healthy");
    fake.register(json!([{"name": "app", "path": "app"}]));
    on_day(&fake, 1, "doctor --all");
    assert_eq!(on_day(&fake, 1, "trends")["projects"], json!([]));

    let healthy = on_day(&fake, 1, "doctor --all --record")["projects"][0]["score"].clone();
    fake.run_script("app", "git rm -q README.md; share");
    for _ in 0..2 {
        on_day(&fake, 9, "run");
    }
    let points = on_day(&fake, 10, "trends app")["projects"][0]["points"].clone();
    assert_eq!(column(&points, "at"), ["2027-01-01T12:00:00Z", "2027-01-09T12:00:00Z"]);
    assert!(points[0]["score"] == healthy && points[1]["score"].as_u64() < healthy.as_u64(), "{points}");
    assert_eq!(on_day(&fake, 10, "trends --since 3d")["projects"][0]["points"], json!([points[1]]));
    assert!(fake.shell("CHIME_NOW=2027-01-10T00:00:00Z chime trends").stdout.contains('▇'));

    assert_eq!(fake.error_code("doctor --all --record --only readme", 2), "usage");
    assert_eq!(fake.error_code(r#"tool call doctor '{"all": true, "record": true}'"#, 2), "usage");
}
