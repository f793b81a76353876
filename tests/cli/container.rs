//! Builds the image in `.container/`, and runs its compose file on a real Docker engine.

use serde_json::Value;

use crate::{
    chat::{dialects::KEY, fake::Fake},
    colima::keep_mounts_private,
    unattended::fixtures::successful_model,
    world::{CHIME, ChildGuard, Run, wait_until},
};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// A Docker engine with a network of its own, in which the fake model listens.
struct Engine {
    daemon: ChildGuard,
    fake: Fake,
}

impl Engine {
    fn start() -> Self {
        // The engine's bridge and the published port then never appear on the machine.
        nix::sched::unshare(nix::sched::CloneFlags::CLONE_NEWNET).expect("this needs root");
        assert!(std::process::Command::new("ip").args(["link", "set", "lo", "up"]).status().unwrap().success());
        let fake = Fake::with_script([]);
        keep_mounts_private(&fake);

        let dockerd = format!(
            r#"PATH='{CHECKOUT}/target/rig/usr/sbin:{CHECKOUT}/target/rig/usr/bin':$PATH:/usr/sbin:/sbin
            mkdir docker; mount -t tmpfs none docker
            echo '{{"deprecated-key-path": "'$HOME'/docker/key.json"}}' > docker/daemon.json
            exec dockerd --config-file docker/daemon.json --data-root ~/docker/data --exec-root ~/docker/x \
                --pidfile ~/docker/pid -H "unix://$HOME/docker/sock" --iptables=false --cgroup-parent /chimerig \
                > docker.log 2>&1"#
        );
        let engine = Self { daemon: ChildGuard(fake.command("sh").args(["-ec", &dockerd]).spawn().unwrap()), fake };
        wait_until(|| engine.shell("docker info").code == 0);
        engine
    }

    /// Runs a script that can call `docker`, and `compose` on chime's compose file and the test's additions to it.
    fn shell(&self, script: &str) -> Run {
        self.fake.shell(&format!(
            r#"set -e; PATH='{CHECKOUT}/target/rig/usr/bin':$PATH
            export DOCKER_HOST=unix://$HOME/docker/sock DOCKER_BUILDKIT=1
            export USER_ID=1234 PROJECTS=~/projects ANTHROPIC_API_KEY={KEY}
            compose() {{
                '{CHECKOUT}/target/compose/bin/docker-compose' --env-file /dev/null \
                    -f '{CHECKOUT}/.container/compose.yaml' -f ~/test.yaml "$@"
            }}
            {script}"#
        ))
    }

    #[track_caller]
    fn output_of(&self, script: &str) -> String {
        let run = self.shell(script);
        run.assert().append_context("script", script.to_owned()).success();
        run.stdout.trim().to_owned()
    }

    /// Builds the image. A release build would take too long, so a stand-in for cargo installs the tested binary.
    fn build_image(&self) {
        self.output_of(&format!(
            r#"docker import '{CHECKOUT}/target/rig/base.tar' base
            mkdir builder; cd builder; strip -o chime '{CHIME}'
            printf '#!/bin/sh\ntest -f src/main.rs && cp /opt/chime /usr/local/bin\n' > cargo; chmod +x cargo
            printf 'FROM base\nCOPY chime /opt/\nCOPY cargo /usr/local/bin/\n' > Dockerfile
            docker build --tag builder .
            docker build --tag chime-local --network none --file '{CHECKOUT}/.container/Dockerfile' \
                --build-arg BUILD_IMAGE=builder --build-arg BASE_IMAGE=base --build-arg USER_ID '{CHECKOUT}'"#
        ));
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.shell("docker ps --quiet | xargs -r docker rm --force; kill $(cat docker/pid)");
        wait_until(|| self.fake.shell("test -e docker/pid").code != 0);
        let _ = self.daemon.0.kill();
        self.fake.shell("umount --lazy docker");
    }
}

#[test]
#[ignore = "needs root, the Docker engine of .ci/rig, and compose from .ci/peers"]
fn a_whole_cycle_runs_in_the_container_and_never_without_a_sandbox() {
    let engine = Engine::start();
    let fake = engine.fake.with_fallback(successful_model);
    engine.build_image();
    let gate = r#"{"check": ["sh", "-c", "test -z \"$ANTHROPIC_API_KEY\" && ! touch /data/escaped"]}"#;
    fake.run_script("projects/app", &format!("start; put .chime.json '{gate}'; save; chown -R 1234 ~/projects"));
    // The fake model listens on the loopback of the engine's network.
    fake.write(
        "test.yaml",
        format!(
            "services:
              run: {{network_mode: host, environment: [ANTHROPIC_BASE_URL={}], healthcheck: {{interval: 1s}}}}
              dashboard: {{healthcheck: {{interval: 1s}}}}",
            fake.url
        ),
    );
    engine.output_of(
        "compose run --rm -T run projects scan /projects --save
        compose run --rm -T run tasks add 'Make a file' --project app",
    );

    // Without any one of the sandbox's options there is no sandbox, and then no model is called.
    let seccomp = format!("--security-opt seccomp={CHECKOUT}/.container/seccomp.json");
    for options in ["--security-opt systempaths=unconfined", &seccomp] {
        let run = engine.shell(&format!(
            "docker run --rm --network host --cap-drop ALL --security-opt apparmor=unconfined {options} \
            -e ANTHROPIC_API_KEY -e ANTHROPIC_BASE_URL={} -v chime_data:/data -v ~/projects:/projects:ro chime-local",
            fake.url
        ));
        run.assert().code(4);
        assert!(run.stderr.contains("needs a working sandbox"), "{}", run.stderr);
    }
    assert!(fake.received().is_empty());
    engine.output_of("compose run --rm -T run self-test");

    engine.output_of("compose up --detach --no-build");
    let in_run = |line: &str| engine.shell(&format!("compose exec -T run {line}"));
    let waiting = || serde_json::from_str::<Value>(&in_run("chime review --json").stdout).unwrap()["items"].clone();
    wait_until(|| waiting()[0]["kind"] == "patch");
    assert_eq!(in_run("id -u").stdout.trim(), "1234");
    assert!(in_run("touch /projects/app/made.txt").stderr.contains("Read-only file system"));
    let inspect =
        |format: &str| engine.output_of(&format!("docker inspect -f '{format}' chime-run-1 chime-dashboard-1"));
    wait_until(|| inspect("{{.State.Health.Status}}") == "healthy\nhealthy");

    assert_eq!(engine.output_of("docker port chime-dashboard-1"), "8724/tcp -> 127.0.0.1:8724");
    let page = "curl --fail --silent --location --cookie /dev/null $(docker logs chime-dashboard-1 | head -n 1)";
    wait_until(|| engine.output_of(page).contains("Make a file"));

    let diff = "compose exec -T run chime review show P1 --diff";
    engine.output_of(&format!("{diff} | git -c safe.directory='*' -C projects/app apply"));
    assert_eq!(fake.read("projects/app/made.txt").trim(), "made");
    wait_until(|| waiting()[0].is_null());

    // Docker would report 137 for a container that it had to kill.
    engine.output_of("compose stop");
    assert_eq!(inspect("{{.State.ExitCode}}"), "130\n0");
    engine.output_of("compose run --rm -T run briefing --signal heartbeat");
}
