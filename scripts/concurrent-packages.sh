#!/bin/sh
# Lists the packages whose own code starts goroutines or guards against them.
set -eu
module=$(go list -m)
git grep -lE '^\s*go [a-z]|\.Go\(|sync\.(RW)?Mutex' -- '*.go' ':!*_test.go' ':!internal/test' |
	xargs -n1 dirname | sort -u | sed "s|^|$module/|; s|/\.$||"
