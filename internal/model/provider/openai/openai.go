// Package openai speaks OpenAI's Chat Completions and transcription APIs, to OpenAI itself and to
// compatible servers such as vLLM, SGLang, llama.cpp, Ollama and OpenRouter.
package openai

import (
	"net/http"
	"sync/atomic"

	"github.com/benchcut/benchcut/internal/model/chat"
)

const chatPath = "/chat/completions"

// Service describes the API.
var Service = chat.Service{
	Name: "OpenAI", URL: "https://api.openai.com/v1", ChatPath: chatPath,
	URLVariable: "OPENAI_BASE_URL", KeyVariable: "OPENAI_API_KEY",
	New: newProvider,
}

type provider struct {
	dialect
	atOpenAI   bool         // the server is OpenAI's own
	noSegments *atomic.Bool // the server gives transcriptions without timestamps
}

func newProvider(atOpenAI, stream bool) chat.Provider {
	p := provider{dialect: dialect{stream: stream}, atOpenAI: atOpenAI, noSegments: new(atomic.Bool)}
	if !atOpenAI {
		p.limit = bothNames
	}
	return p
}

func (provider) Authorize(header http.Header, key string) { header.Set("Authorization", "Bearer "+key) }
