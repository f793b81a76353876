# An image for `chime run` and `chime dashboard`. Start it with compose.yaml, which has what the sandbox needs.
ARG BUILD_IMAGE=rust:1.95-bookworm
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
RUN cargo install --locked --path . --root /usr/local

FROM ${BASE_IMAGE}
# These are the further Debian packages that the projects' gates and tests need, such as "make python3 nodejs npm".
ARG PACKAGES=""
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap ca-certificates curl git tini ${PACKAGES} \
    && rm -rf /var/lib/apt/lists/*

# git refuses a repository that another user owns, so this must be the id of the projects' owner.
ARG USER_ID=1000
RUN test "${USER_ID}" -ne 0 \
    && useradd --uid "${USER_ID}" --non-unique --no-log-init --create-home chime \
    && install -d -m 700 -o chime /data
COPY --from=build /usr/local/bin/chime /usr/local/bin/chime

USER chime
ENV HOME=/home/chime CHIME_HOME=/data
WORKDIR /home/chime
VOLUME /data

HEALTHCHECK --interval=1m --timeout=30s CMD ["chime", "briefing", "--signal", "heartbeat"]
# tini reaps the processes that a project's commands leave behind.
ENTRYPOINT ["tini", "--", "chime"]
CMD ["run", "--every", "1h"]
