name: chime doctor
description: Install chime from a checked archive, score the repository, and leave SARIF and a job summary

inputs:
  path:
    description: The folder of the project
    default: .
  fail-on:
    description: Fail on a finding of this severity or worse (`warn` or `fail`), or `never`
    default: fail
  min-score:
    description: Fail if the score is under this
  baseline:
    description: An earlier `chime doctor --ci --json` report, whose findings do not fail the job
  version:
    description: The release to install; by default, the version that this action is part of
  sha256:
    description: The archive's SHA-256; by default, the checksum that is published beside it
  download-url:
    description: The address of a folder with the archives, such as a mirror; by default, the release

outputs:
  sarif:
    description: The path of the SARIF report
    value: ${{ steps.doctor.outputs.sarif }}

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/install.sh"'
      env:
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_DOWNLOAD_URL: ${{ inputs.download-url }}
    - id: doctor
      shell: bash
      run: '"$GITHUB_ACTION_PATH/doctor.sh"'
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MIN_SCORE: ${{ inputs.min-score }}
        INPUT_BASELINE: ${{ inputs.baseline }}
