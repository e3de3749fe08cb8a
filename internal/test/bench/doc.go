// Package bench measures the built program beside its peers. `make bench` runs it.
package bench
