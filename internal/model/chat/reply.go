package chat

// A Reply is what a model wrote.
type Reply struct {
	// Model and Fingerprint are the model's version, as the server reports it.
	Model, Fingerprint string
	// Text is the answer. Where a model finished and wrote nothing but reasoning, it is that.
	Text      string
	Reasoning string
	CutOff    bool // it ran into the token limit
	Usage     Usage
	// MayTruncate says that the server is one, like Ollama, that silently drops what exceeds its context.
	MayTruncate bool
}

// Usage counts the tokens that a request was billed for.
type Usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"` // with the model's thinking
	// Cached is the part of Prompt that the server had in its cache. It is priced, but not stored.
	Cached int `json:"-"`
}

// Add counts further tokens.
func (u *Usage) Add(more Usage) {
	u.Prompt += more.Prompt
	u.Completion += more.Completion
	u.Cached += more.Cached
}
