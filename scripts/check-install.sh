#!/bin/sh
# Installs benchcut as a stranger would, from a release archive and from a git URL, and runs the
# demo with each, away from the checkout. The arguments are more platforms to make archives for.
set -eu
checkout=$PWD
away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT

here=$(go env GOOS)/$(go env GOARCH)
make dist PLATFORMS="$(printf '%s\n' "$here" "$@" | sort -u | xargs)"
(cd dist && shasum -a 256 -c SHA256SUMS)
name=benchcut-$(go env GOOS)-$(go env GOARCH)
tar -C "$away" -xzf "dist/$name.tar.gz"

git clone -q "file://$checkout" "$away/clone"
make -C "$away/clone" install PREFIX="$away/prefix"
rm -rf "$away/clone"

commit=$(git rev-parse --short=12 HEAD)
cd "$away"
for program in "$name/benchcut" prefix/bin/benchcut; do
	"$program" --version | grep "$commit"
	"$program" demo "$program-demo"
done
