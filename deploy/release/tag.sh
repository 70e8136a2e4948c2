#!/usr/bin/env bash
# Tags a release. Go finds a module in a folder by a tag that starts with the folder's name, and
# `go install` ignores go.work, so each module must first require the others at the new version.
set -euo pipefail
cd "$(dirname "$0")/../.."

version=${1-}
if ! [[ $version =~ ^v[01]\.(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)$ ]]; then
  echo "Give a version such as VERSION=v0.2.0. From v2 on, the modules' paths would have to change." >&2
  exit 1
fi
if [ -n "$(git status --porcelain --untracked-files=no)" ] || [ -n "$(git tag --list "$version" "*/$version")" ]; then
  echo "Commit your changes first, and choose a version that has no tag yet." >&2
  exit 1
fi

sed -E -i "s#(github.com/wonjang/wonjang/[a-z-]+) v[0-9][^ ]*#\1 $version#" go.work ./*/go.mod
sed -E -i "s#^version: .*#version: ${version#v}#; s#^appVersion: .*#appVersion: $version#" deploy/helm/wonjang/Chart.yaml
git commit --quiet --all --allow-empty --message "Release $version"

for module in */go.mod; do
  git tag "${module%/go.mod}/$version"
done
git tag --annotate --message "Release $version" "$version" # which `git describe` prefers to the others
echo "Tagged $version. Publish it with: git push --tags origin HEAD"
