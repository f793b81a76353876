//! Cases for the capabilities that call no model.

use serde_json::json;

use super::cases::{Case, Cases};
use crate::{
    colima::ColimaFixture,
    search::mock_server::{MockServer, embed_with, fake_embeddings, reply, reply_with_type},
    server::Server,
    world::World,
};

/// Puts a `systemctl` that does nothing on the PATH, so that installing a schedule only writes its files.
pub fn install_fake_systemctl(world: &World) {
    world.write("bin/systemctl", "#!/bin/sh\n");
    world.run_script(".", "chmod +x bin/systemctl");
}

pub fn projects() -> Vec<Case> {
    let world = World::with_app(
        r#"start; put package.json '{"scripts": {"lint": "true"}}'; put node_modules/x; save; publish; put new.js"#,
    );
    world.run_script("other", "healthy");
    let server = Server::start();
    world.register(json!([
        {
            "name": "app", "path": "app", "check": ["true"], "deployedUrl": server.url("/500"),
            "ignore": [{"id": "ci", "reason": "r"}],
        },
        {"name": "gone", "path": "gone"},
        {"name": "bare", "path": "app"},
    ]));

    let mut cases = Cases::new(&world);
    cases.run("status", "app", 0);
    cases.run("status", "--all", 3);
    cases.run("status", "--all --at-risk", 3);
    cases.run("status", "app --at-risk --ignored", 1);
    cases.run("status", "nope", 2);
    cases.run("doctor", "app", 0);
    cases.run("doctor", "--all --min-score 90", 3);
    cases.run("doctor", "--explain ci", 0);
    cases.run("check", "--all --dry-run", 3);
    cases.run("check", "app", 0);
    cases.run("check", "app --doctor", 2);
    cases.run("health", "app", 1);
    cases.run("health", "--all", 3);
    cases.run("health", &format!("--url {}", server.url("/200")), 0);
    cases.run("fetch", "app", 0);
    cases.run("fetch", "--all --dry-run", 3);
    cases.run("pull", "app --dry-run", 0);
    cases.run("status", "app --fetch", 0);
    cases.run("exec", "app -- false", 1);
    cases.run("branches", "app --prune", 0);
    cases.run("disk", "app --clean", 0);
    cases.run("log", "app", 0);
    cases.run("doctor", "app --fix --dry-run", 0);
    cases.run("projects path", "app", 0);
    cases.run("projects set", "app --untag none", 0);
    cases.run("projects prune", "--dry-run", 0);
    cases.run("projects clone", "--dry-run", 0);
    cases.run("iterate", "app", 0);
    cases.run("iterate", "--all", 3);
    cases.run("projects list", "", 0);
    cases.run("projects show", "app", 0);
    cases.run("projects scan", ".", 0);
    cases.run("projects add", "other --tag new", 0);
    cases.run("projects remove", "gone", 0);
    cases.run("tool call", "projects_list", 0);
    cases.finish()
}

pub fn setup() -> Vec<Case> {
    let world = World::new();
    let mut cases = Cases::new(&world);
    cases.run("config set", "witnesses 2", 0);
    cases.run("config list", "", 0);
    cases.run("config get", "witnesses", 0);
    cases.run("config get", "backend", 0);
    cases.run("config check", "", 0);
    // The real sandbox may be missing here, and macOS has no other.
    if cfg!(target_os = "linux") {
        world.run_script("bin", "put bwrap '#!/bin/sh' 'exit 1'; chmod +x bwrap");
    }
    cases.run("self-test", "", if cfg!(target_os = "linux") { 4 } else { 0 });
    cases.run("config unset", "witnesses", 0);
    cases.run("schema", "doctor", 0);
    cases.run("schema", "", 0);
    cases.run("man", "", 0);
    cases.run("man", "--out pages", 0);
    cases.run("completions", "zsh", 0);
    cases.finish()
}

pub fn ledger() -> Vec<Case> {
    let world = World::new();
    let mut cases = Cases::new(&world);
    let proposal = cases.run("ledger propose", "--from a --to b --title t --rationale r --diff d --out inbox", 0);
    let id = proposal["id"].as_str().unwrap();
    cases.run("ledger status", &format!("{id} --dir inbox"), 1);
    cases.run("ledger review", &format!("{id} approve --from b --to a --finding fine --out inbox"), 0);
    cases.run("ledger status", &format!("{id} --dir inbox"), 0);
    cases.run("ledger verify", &format!("inbox/{id}.json"), 0);
    cases.run("ledger verify", "inbox/*", 0);
    cases.run("ledger verify", "--entry {}", 1);
    cases.run("ledger apply", &format!("inbox/{id}.json"), 0);
    cases.run("ledger apply", "--entry {}", 1);
    cases.run("ledger list", "inbox", 0);
    cases.run("ledger list", "inbox gone", 1);
    cases.run("ledger show", &format!("{id} --dir inbox"), 0);
    cases.run("ledger sign", "missing.json --key missing", 2);
    cases.finish()
}

/// Needs `ssh-keygen`.
pub fn signed_ledger() -> Vec<Case> {
    let world = World::new();
    world.run_script(".", r#"ssh-keygen -q -t ed25519 -N '' -f key; echo "a $(cat key.pub)" > allowed"#);
    let mut cases = Cases::new(&world);
    cases.run("ledger propose", "--from a --to b --title t --rationale r --out inbox", 0);
    cases.run("ledger sign", "inbox/*.json --key key", 0);
    cases.run("ledger verify", "inbox/*.json --signers allowed", 0);
    cases.finish()
}

pub fn handoff() -> Vec<Case> {
    let world = World::with_app("start");
    let mut cases = Cases::new(&world);
    cases.run("handoff propose", "--title t --files a.txt --project ./app --from a", 0);
    cases.run("handoff status", "P1", 1);
    cases.run("handoff review", "P1 approve --from b --comment fine", 0);
    cases.run("handoff status", "P1", 0);
    cases.run("handoff show", "P1", 0);
    cases.run("handoff list", "", 0);
    cases.run("tasks import handoff", "", 0);
    cases.run("handoff close", "P1 done", 0);
    cases.finish()
}

pub fn notes() -> Vec<Case> {
    let world = World::with_app("start");
    world.register(json!([{"name": "app", "path": "app"}]));
    let mut cases = Cases::new(&world);
    cases.run("memory add", "dogs --project app", 0);
    cases.run("memory show", "app", 0);
    cases.run("memory search", "dogs", 0);
    cases.run("memory remove", "dogs --project app", 0);
    cases.run("wiki add", "Dogs 'They bark.'", 0);
    cases.run("wiki list", "", 0);
    cases.run("wiki show", "dogs", 0);
    cases.run("wiki search", "bark", 0);
    cases.run("wiki remove", "dogs", 0);
    cases.finish()
}

pub fn index() -> Vec<Case> {
    let world = World::with_app("start; put walk.py 'def walk(dog): pass'");
    let embedding_server = MockServer::new(fake_embeddings);
    embed_with(&world, &embedding_server);

    let mut cases = Cases::new(&world);
    cases.run("index estimate", "-C app --embeddings local", 0);
    cases.run("index build", "-C app --embeddings local", 0);
    world.write("app/drive.py", "def drive(car): pass\n");
    cases.run("index update", "-C app", 0);
    cases.run("index search", "-C app dog", 0);
    cases.run("index status", "-C app --paths", 0);
    cases.run("index tags", "-C app", 0);
    cases.run_until_first_report("index watch", "-C app", 130);
    cases.run("index clear", "-C app", 0);
    cases.finish()
}

pub fn web() -> Vec<Case> {
    let world = World::new();
    let page = MockServer::new(|_| reply_with_type("text/html", "<title>Dogs</title><p>They bark."));
    let results = json!({"results": [{"title": "Dogs", "url": page.url("/"), "content": "They bark."}]});
    let search_engine = MockServer::new(move |_| reply(200, "", results.to_string()));

    let mut cases = Cases::new(&world);
    cases.run("web fetch", &page.url("/"), 0);
    cases.run_with_env(&format!("SEARXNG_URL={}", search_engine.url("/")), "web search", "dogs", 0);
    cases.finish()
}

pub fn files() -> Vec<Case> {
    let world = World::with_app("start");
    let anchor = crate::code::fixtures::anchor;
    let mut cases = Cases::new(&world);
    cases.run("file write", "-C app new.txt --text a", 0);
    cases.run("file read", "-C app new.txt", 0);
    cases.run("file replace", "-C app new.txt --start 1:0000 --text b", 1);
    cases.run("file replace", &format!("-C app new.txt --start {} --text b", anchor(1, "a")), 0);
    cases.run("file insert", &format!("-C app new.txt --after {} --text c", anchor(1, "b")), 0);
    cases.run("file grep", "-C app b --context 1", 0);
    cases.run("file find", "-C app new", 0);
    cases.run("file undo", "-C app new.txt", 0);
    cases.run("commit", "-C app new.txt --message Add", 0);
    cases.run("shell", "-C app --mode yolo 'echo hello; touch made.txt'", 0);
    cases.run("todo", "-C app first", 0);
    cases.run("show-plan", "-C app '1. Add a test'", 0);
    cases.run("request-network-access", "-C app example.invalid", 5);
    world.json("config set network.allow example.invalid", 0);
    cases.run("request-network-access", "-C app example.invalid", 0);
    cases.finish()
}

pub fn mcp() -> Vec<Case> {
    let world = World::with_app("start");
    world.register(json!([{"name": "app", "path": "app"}]));
    let mut cases = Cases::new(&world);
    cases.run("mcp add", "me -- chime mcp serve", 0);
    cases.run("mcp trust", "me allow", 0);
    cases.run("mcp list", "", 0);
    cases.run("mcp tools", "me", 0);
    cases.run("mcp tools", "me cost", 0);
    cases.run("mcp call", "me projects_list", 0);
    cases.run("mcp batch", r#"me --calls '[{"tool": "cost"}]'"#, 0);
    cases.run("mcp batch", r#"me --calls '[{"tool": "cost"}, {"tool": "nope"}]'"#, 2);
    cases.run("mcp journal", "", 0);
    cases.run("mcp config", "codex", 0);
    cases.run("status", "--peer me --at-risk", 1);
    cases.run("doctor", "--peer me", 0);
    cases.run("mcp remove", "me", 0);
    cases.run_until_first_report("mcp serve", "--http 0", 130);
    cases.finish()
}

pub fn stopped_colima() -> Vec<Case> {
    let rig = ColimaFixture::stopped("default");
    install_fake_systemctl(&rig);
    let mut cases = Cases::new(&rig);
    cases.run("colima status", "", 0);
    cases.run("colima preview", "", 0);
    cases.run("colima clean", "", 0);
    cases.run("colima compact", "", 5);
    cases.run("colima recover", "", 0);
    cases.run("colima schedule install", "--scheduler systemd", 0);
    cases.run("colima schedule show", "--scheduler systemd", 0);
    cases.run("colima schedule remove", "--scheduler systemd", 0);
    cases.finish()
}

/// Needs root and the Docker engine that `.ci/rig` installs.
pub fn running_colima() -> Vec<Case> {
    let rig = ColimaFixture::running();
    let mut cases = Cases::new(&rig);
    cases.run("colima status", "", 0);
    cases.run("colima preview", "--deep", 0);
    cases.run("colima clean", "--dry-run", 0);
    cases.run("colima clean", "", 0);
    cases.run("colima compact", "", 5);
    cases.run("colima compact", "--confirm", 0);
    cases.run("colima recover", "", 0);
    cases.finish()
}
