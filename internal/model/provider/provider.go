// Package provider lists the kinds of model API that benchcut speaks.
//
// Each kind is a package below this one, which implements chat.Provider and describes itself with a
// chat.Service. To add one, write that package and add a line to kinds. The tests of this package
// then require a stand-in for its service, and hold it to the same contract as every other kind.
package provider

import (
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider/openai"
)

var kinds = map[string]*chat.Service{
	"openai": &openai.Service,
}

const defaultKind = "openai"

// Endpoint chooses the provider, the base URL and the key. It connects to nothing.
func Endpoint(env chat.Environment) (chat.Endpoint, error) {
	return kinds[defaultKind].Endpoint(env)
}
