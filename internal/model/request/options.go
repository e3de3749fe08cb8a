package request

import (
	"crypto/sha256"
	"fmt"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/prediction"
)

// Options say what to ask, and whom.
type Options = config.RequestOptions

// conditions are the options as a run stores them.
func conditions(o Options, setting string, redactor *Redactor) prediction.Conditions {
	o.Model, o.Sampling, o.Task, o.NeedTranscript = "", nil, "", false
	o.Setting, o.Redact, o.RedactList = setting, false, ""
	for _, text := range []*string{&o.System, &o.Prompt} {
		if *text != "" {
			*text = fmt.Sprintf("%.4x", sha256.Sum256([]byte(*text)))
		}
	}
	return prediction.Conditions{RequestOptions: o, Redact: redactor.digest()}
}

// OptionsOf gives the options that make a stored run's requests again. A run keeps only digests
// of its system message and its list of terms, so those are none and the built-in one. A
// record's Digest tells whether a user message came out the same.
func OptionsOf(r *prediction.Run) Options {
	o := r.RequestOptions
	o.Model, o.Sampling, o.Task, o.NeedTranscript = r.Model, r.Sampling, r.Task.Name, r.NeedTranscript
	o.Redact, o.RedactList, o.System, o.Prompt = r.Redact != "", "", "", r.PromptProgram
	return o
}
