paths:
  # dist writes this file, and refuses to release if it has been edited.
  .github/workflows/release.yml:
    ignore:
      - "shellcheck reported issue in this script: SC(2086:info|2129:style)"
