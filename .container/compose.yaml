# Runs `chime run` and the dashboard. docs/container.md has the steps, and the reason for each option.
name: chime

x-common: &common
  image: chime-local
  pull_policy: never
  volumes:
    - data:/data
    - type: bind
      source: ${PROJECTS:?set it to the absolute path of the folder that holds your repositories}
      target: /projects
      read_only: true
  cap_drop: [ALL]
  restart: unless-stopped

services:
  run:
    <<: *common
    build:
      context: ..
      dockerfile: .container/Dockerfile
      args:
        USER_ID: ${USER_ID:?set it to the output of `id -u`}
        PACKAGES: ${PACKAGES:-}
    command: [run, --every, "${EVERY:-1h}"]
    environment:
      - TZ
      - ANTHROPIC_API_KEY
      - GEMINI_API_KEY
      - OPENAI_API_KEY
      - OPENROUTER_API_KEY
    security_opt:
      - no-new-privileges:true
      # bubblewrap makes namespaces and mounts in them, which Docker's seccomp and AppArmor profiles both forbid.
      - seccomp=./seccomp.json
      - apparmor=unconfined
      # The kernel refuses the sandbox a /proc of its own while parts of the container's /proc are covered.
      - systempaths=unconfined
    # A cycle that is stopped still saves and publishes the work that it has finished.
    stop_grace_period: 1m

  dashboard:
    <<: *common
    command: [dashboard, --no-open, --address, 0.0.0.0, --without-tls, --port, "${PORT:-8724}"]
    environment:
      - TZ
    ports:
      - 127.0.0.1:${PORT:-8724}:${PORT:-8724}
    security_opt:
      - no-new-privileges:true
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:${PORT:-8724}/health"]

volumes:
  data:
