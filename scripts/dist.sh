#!/bin/sh
# Writes an archive for each platform, and their checksums, into dist/.
# Usage: dist.sh 'OS/ARCH...' GO-BUILD-COMMAND...
set -eu
platforms=$1
shift
rm -rf dist
mkdir dist
for platform in $platforms; do
	os=${platform%/*} arch=${platform#*/}
	name=benchcut-$os-$arch
	mkdir "dist/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch "$@" -o "dist/$name/" ./cmd/benchcut
	cp -R README.md CHANGELOG.md LICENSE docs "dist/$name/"
	if [ "$os" = windows ]; then
		command -v zip >/dev/null || "$(dirname "$0")/apt-install.sh" zip
		(cd dist && zip -qr "$name.zip" "$name")
	else
		tar -C dist -czf "dist/$name.tar.gz" "$name"
	fi
	rm -r "dist/$name"
done
cd dist
shasum -a 256 benchcut-* >SHA256SUMS
cat SHA256SUMS
