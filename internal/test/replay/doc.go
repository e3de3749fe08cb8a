// Package replay holds each built-in recipe's figures to those of its official scorer. It has only tests.
package replay
