#!/usr/bin/env bash
# Downloads the release archive for this runner, checks its SHA-256, and puts chime on the PATH of later steps.
set -euo pipefail

fail() {
    echo "::error::$1" >&2
    exit 1
}

# Prints a field of the package that this action is part of.
package_field() {
    sed -n "/^$1 = /{s/^[^\"]*\"//;s/\".*//;p;q;}" "$(dirname "$0")/../../../Cargo.toml"
}

case $RUNNER_OS/$RUNNER_ARCH in
    Linux/X64) target=x86_64-unknown-linux-gnu ;;
    Linux/ARM64) target=aarch64-unknown-linux-gnu ;;
    macOS/X64) target=x86_64-apple-darwin ;;
    macOS/ARM64) target=aarch64-apple-darwin ;;
    *) fail "chime has no archive for $RUNNER_OS on $RUNNER_ARCH; use a Linux or macOS runner" ;;
esac
archive=$(package_field name)-$target.tar.gz

url=${INPUT_DOWNLOAD_URL:-}
if [[ -z $url ]]; then
    repository=$(package_field repository)
    [[ $repository != */_unset_/* ]] || fail "chime has no published release yet; give download-url"
    version=${INPUT_VERSION:-$(package_field version)}
    url=$repository/releases/download/v${version#v}
fi

folder=$(mktemp -d "$RUNNER_TEMP/chime.XXXXXX")
download() {
    curl --fail --silent --show-error --location --retry 3 --output "$folder/$1" --url "${url%/}/$1" ||
        fail "cannot download $1; check the version and download-url"
}

download "$archive"
expected=${INPUT_SHA256:-}
if [[ -z $expected ]]; then
    download "$archive.sha256"
    expected=$(< "$folder/$archive.sha256")
fi
expected=$(awk '{ print tolower($1); exit }' <<< "${expected#sha256:}")
if command -v sha256sum > /dev/null; then
    actual=$(sha256sum < "$folder/$archive")
else
    actual=$(shasum -a 256 < "$folder/$archive")
fi
actual=${actual%% *}
[[ $actual == "$expected" ]] || fail "$archive has the SHA-256 $actual, and not $expected; nothing was installed"

tar -x -z -f "$folder/$archive" -C "$folder" --strip-components 1
"$folder/chime" --version
echo "$folder" >> "$GITHUB_PATH"
