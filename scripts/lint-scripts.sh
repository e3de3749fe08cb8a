#!/bin/sh
# Lints and type-checks all Python and JavaScript, the tests' too. `make lint` installs the tools.
set -eu
cd "$(dirname "$0")/.."
list() { git ls-files --cached --others --exclude-standard "$@"; }

list -z '*.py' | xargs -0 ruff check --quiet
# A folder at a time, since two folders may each have a script of the same name.
for folder in $(list '*.py' | xargs -n1 dirname | sort -u); do
	mypy --cache-dir "$BENCHCUT_TOOLS/mypy-cache" --no-error-summary "$folder"/*.py
done

list -z '*.js' '*.mjs' | NODE_PATH="$BENCHCUT_TOOLS/javascript/lib/node_modules" xargs -0 eslint --max-warnings 0
# A page's scripts share one scope, so each page has a tsconfig.json that lists its own.
checked=$(mktemp)
trap 'rm -f "$checked"' EXIT
for config in $(list '*/tsconfig.json'); do
	tsc --project "$config" --listFiles >>"$checked" || { grep -v '^/' "$checked"; exit 1; }
done
for file in $(list '*.js' '*.mjs' ':!eslint.config.js'); do
	grep -qxF "$(pwd -P)/$file" "$checked" || { echo "No tsconfig.json includes $file." >&2; exit 1; }
done
