// Package frames chooses the moments to take from a clip, and turns decoded frames into
// stills, contact sheets and fingerprints.
package frames
