package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// addEndpointFlags adds the flags that say where and how a model is asked.
func addEndpointFlags(cmd *cobra.Command, env *chat.Environment, client *chat.Options) {
	*client = config.DefaultClient()
	addFlags(cmd, func(s *option.Set) {
		config.DeclareEndpoint(s, &env.BaseURL, &env.KeyName)
		config.DeclareClient(s, &client.Concurrency, &client.Retries, &client.Timeout)
	})
}

func addSamplingFlags(cmd *cobra.Command, params *chat.Params) {
	addFlags(cmd, func(s *option.Set) { config.DeclareSampling(s, (*map[string]json.RawMessage)(params)) })
}
