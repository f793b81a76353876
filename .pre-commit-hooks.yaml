- id: chime-doctor
  name: chime doctor
  description: Stop a commit that adds a secret. chime must be on PATH.
  entry: chime doctor --staged
  language: system
  # chime reads the staged content from git itself.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0
