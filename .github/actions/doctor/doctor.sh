#!/usr/bin/env bash
# Runs the doctor, leaves its SARIF and the job summary, and exits as the doctor does.
set -euo pipefail

# A bare name could be taken for a project of the registry.
path=${INPUT_PATH:-.}
[[ $path == /* ]] || path=./$path

doctor=(chime doctor "$path" --ci)
if [[ ${INPUT_FAIL_ON:-fail} != never ]]; then
    doctor+=("--fail-on=${INPUT_FAIL_ON:-fail}")
    # A baseline by itself would fail the job on any new finding.
    [[ -z ${INPUT_BASELINE:-} ]] || doctor+=("--baseline=$INPUT_BASELINE")
fi
[[ -z ${INPUT_MIN_SCORE:-} ]] || doctor+=("--min-score=$INPUT_MIN_SCORE")

# Exit code 1 is a verdict, which the last run gives. A higher one means that there is no whole report.
allow_verdict() {
    local code=0
    "$@" || code=$?
    ((code <= 1)) || exit "$code"
}

sarif=$(mktemp -d "$RUNNER_TEMP/chime-doctor.XXXXXX")/chime.sarif
allow_verdict "${doctor[@]}" --format sarif > "$sarif"
echo "sarif=$sarif" >> "$GITHUB_OUTPUT"
allow_verdict "${doctor[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY"

# The report has file names from the repository, which the runner must not take for workflow commands.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
trap 'echo "::$token::"' EXIT
"${doctor[@]}"
