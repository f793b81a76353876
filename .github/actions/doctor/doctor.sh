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

# The last run below gives the verdict, or the reason for an error. After an error the SARIF is not whole.
sarif=$(mktemp -d "$RUNNER_TEMP/chime-doctor.XXXXXX")/chime.sarif
code=0
"${doctor[@]}" --format sarif > "$sarif" 2> /dev/null || code=$?
((code > 1)) || echo "sarif=$sarif" >> "$GITHUB_OUTPUT"
"${doctor[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true

# The report has file names from the repository, which the runner must not take for workflow commands.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
trap 'echo "::$token::"' EXIT
"${doctor[@]}"
