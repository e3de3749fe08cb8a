package config

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// Param is the option that adds any field to a request's body.
const Param option.Name = "param"

// DeclareSampling declares the options that become further fields of a request's body.
func DeclareSampling(s *option.Set, params *map[string]json.RawMessage) {
	var temperature, topP float64
	var maxTokens int
	var pairs []string
	s.Float(&temperature, "temperature", 0, 100, "sample at this temperature, a `NUMBER` (default: not sent)")
	sendAs(s, params, "temperature", "temperature", &temperature)
	s.Float(&topP, "top-p", 0, 1, "send this `NUMBER` as top_p (default: not sent)")
	sendAs(s, params, "top-p", "top_p", &topP)
	s.Int(&maxTokens, "max-tokens", 1, option.Unbounded, "limit a reply to `N` tokens (default: not sent)")
	sendAs(s, params, "max-tokens", chat.TokenLimit, &maxTokens)
	s.Each(&pairs, Param, option.Pair,
		"add `NAME=VALUE` to each request's body, such as reasoning_effort=low (repeatable)")
	// A pair is checked here and not as it is parsed, since that error would quote it, and it may hold a key.
	s.Then(func() error {
		for _, pair := range pairs {
			name, value, ok := strings.Cut(pair, "=")
			if !ok {
				return option.Errorf("each %s is NAME=VALUE, such as reasoning_effort=low", Param)
			}
			if err := (*chat.Params)(params).Set(name, value); err != nil {
				return Param.Errorf("%w", err)
			}
		}
		return nil
	})
}

func declareSeed(s *option.Set, params *map[string]json.RawMessage) {
	var seed int64
	s.Func("seed", option.Integer, "send `N` as the seed of the model's sampling (default: not sent)",
		func(text string) (err error) {
			if seed, err = strconv.ParseInt(text, 0, 64); err != nil {
				return errors.New("give a whole number")
			}
			return nil
		})
	sendAs(s, params, "seed", "seed", &seed)
}

// sendAs makes a number a field of the request's body, if its option is given.
func sendAs(s *option.Set, params *map[string]json.RawMessage, name option.Name, field string, number any) {
	s.Then(func() error {
		if !s.Given(name) {
			return nil
		}
		value, _ := json.Marshal(number) // it is in range
		if err := (*chat.Params)(params).Set(field, string(value)); err != nil {
			return name.Errorf("%w", err)
		}
		return nil
	})
}
