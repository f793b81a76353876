//! Has each vendor's own Python SDK judge chime's requests and the fake's replies.

use image::ImageFormat;
use serde_json::{Value, json};

use super::{
    dialects::{KEY, ReceivedRequest},
    fake::{BACKENDS, Ending, Fake, Step, call, say},
    images::picture,
};
use crate::{code::fixtures::project, screen::Screen, world::Run};

const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/python/bin/python");

fn run_sdks(fake: &Fake, arguments: &str, requests: &[ReceivedRequest]) -> Run {
    let requests: Vec<Value> = requests
        .iter()
        .map(|request| json!({"dialect": format!("{:?}", request.dialect()), "body": request.body}))
        .collect();
    fake.write("requests.json", Value::from(requests).to_string());
    fake.write("vendor_sdks.py", include_str!("vendor_sdks.py"));
    fake.shell(&format!("'{PYTHON}' vendor_sdks.py {arguments} < requests.json"))
}

fn text_and_call() -> Step {
    let calls = vec![("file_read".to_owned(), r#"{"path": "shot.png"}"#.to_owned())];
    Step::Reply { text: "Looking.".to_owned(), calls, ending: Ending::Complete }
}

#[test]
#[ignore = "needs the Python SDKs from .ci/peers"]
fn every_kind_of_request_matches_its_vendors_request_types() {
    let fake = project("");
    fake.write("app/shot.png", picture(9, 5, ImageFormat::Png));
    fake.then([say("Begun")]).json("-C app code x", 0);

    // One session moves through all the protocols, so each gets its own history, the others' histories, and images.
    let others = ["anthropic --model claude-haiku-4-5", "gemini --model gemini-2.5-flash", "azure --tier strong"];
    for backend in BACKENDS.into_iter().chain(others) {
        fake.then([text_and_call(), call(&[("no_such_tool", "{}")]), say("Seen")]);
        fake.json(&format!("-C app code x --continue --attach shot.png --backend {backend}"), 0);
        for effort in ["off", "low", "medium", "high", "max"] {
            fake.then([say("pong")]).json(&format!("ping --backend {backend} --effort {effort}"), 0);
            fake.then([say("Hi")]).json(&format!("ask x --backend {backend} --effort {effort}"), 0);
        }
    }
    // Only a turn on a terminal asks for the text of the thinking.
    fake.then(vec![say("Hi"); BACKENDS.len()]);
    let line = format!("for b in {}; do chime ask x --effort low --backend $b; done", BACKENDS.join(" "));
    Screen::start(&fake, &line).wait_for("exit 0");
    let requests = fake.received();
    for field in ["summarized", "includeThoughts", r#""summary":"auto""#] {
        assert!(requests.iter().any(|request| request.body.to_string().contains(field)), "{field}");
    }
    let run = run_sdks(&fake, "validate", &requests);
    assert_eq!(run.stdout, format!("{0} of {0} requests are valid\n", requests.len()), "{}", run.stderr);

    // A misspelt field must fail on every protocol, or the check above would prove nothing.
    let mut misspelt = requests;
    misspelt.dedup_by_key(|request| request.dialect());
    for request in &mut misspelt {
        request.body = serde_json::from_str(&request.body.to_string().replace(r#""role":"#, r#""rolle":"#)).unwrap();
    }
    let run = run_sdks(&fake, "validate", &misspelt);
    assert!(run.stdout.ends_with(&format!("\n0 of {} requests are valid\n", misspelt.len())), "{}", run.stdout);
}

#[test]
#[ignore = "needs the Python SDKs from .ci/peers"]
fn the_vendors_sdks_read_the_fakes_replies_as_chime_does() {
    let fake = Fake::with_script([]);
    let mut readings = Vec::new();
    for backend in BACKENDS {
        let report = fake.then([text_and_call()]).json(&format!("ask x --backend {backend} --max-rounds 1"), 6);
        let call = &report["toolCalls"][0];
        readings.push(
            json!({"text": report["text"], "calls": [[call["name"], call["arguments"]]], "usage": report["usage"]}),
        );
    }

    let requests = fake.received();
    fake.then(vec![text_and_call(); requests.len()]);
    let run = run_sdks(&fake, &format!("call {} {KEY}", fake.url), &requests);
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert_eq!(serde_json::from_str::<Vec<Value>>(&run.stdout).unwrap(), readings);
}
