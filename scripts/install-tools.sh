#!/bin/sh
# Usage: install-tools.sh FOLDER NAME...
#
# Installs programs that tests and benchmarks need. Each NAME is a script in scripts/tools, which
# uses the functions below to fill FOLDER/NAME. It is run again only when it has changed.
set -eu
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
scripts=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1/bin"
tools=$(cd "$1" && pwd)
shift

# from_debian PACKAGE... installs on the system.
from_debian() { "$scripts/apt-install.sh" "$@"; }

# from_conda PACKAGE... makes the tool's folder a conda-forge environment.
from_conda() {
	if ! command -v micromamba >/dev/null; then
		echo "micromamba is needed to install $*. See docs/development.md." >&2
		exit 1
	fi
	micromamba create -y -q --no-pyc -p "$folder" -c conda-forge "$@"
}

# from_pypi BASE ARGUMENT... gives pip's arguments to a virtual environment that also sees the
# packages of the tool BASE. That is how peers share one PyTorch, and a build for the CPU.
from_pypi() {
	base=$1
	shift
	if [ "$base" = "$name" ]; then
		echo "$script names itself as its base. Name another tool, such as python." >&2
		exit 1
	fi
	"$scripts/install-tools.sh" "$tools" "$base"
	[ -d "$folder" ] || "$tools/$base/bin/python" -m venv --system-site-packages "$folder"
	"$folder/bin/python" -m pip install -q --no-compile "$@"
}

# from_npm PACKAGE... installs with the system's Node.js, or with Debian's where there is none.
from_npm() {
	command -v npm >/dev/null || from_debian npm
	npm install --global --silent --no-audit --no-fund --prefix "$folder" "$@"
}

# on_path PROGRAM... puts only these on the tests' PATH, since a folder may hold another ffmpeg.
on_path() {
	for program; do ln -sf "$folder/bin/$program" "$tools/bin/"; done
}

for name; do
	script=$scripts/tools/$name.sh folder=$tools/$name
	cmp -s "$script" "$folder.installed" && continue
	echo "Installing $name for the tests, with $script"
	rm -rf "$folder" "$folder.installed"
	# shellcheck disable=SC1090 # one of scripts/tools
	(. "$script")
	cp "$script" "$folder.installed"
done
