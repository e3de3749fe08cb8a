package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/scrub"
	"github.com/benchcut/benchcut/internal/sys/version"
)

// The kinds of a *fetch.Error, which become a clip's status. None is permanent, since a token or a network may come.
const (
	kindMissing = "missing"
	kindBlocked = "blocked"
	kindFailed  = "failed"
)

// maxAnswer bounds one answer of the API. A page of a listing has a thousand files.
const maxAnswer = 64 << 20

// A repository is a dataset at the endpoint, and its folder in the cache.
type repository struct {
	settings
	id string // OWNER/NAME
}

// checkOnline fails where the user has turned the network off.
func (r repository) checkOnline(ctx context.Context) error {
	const reason = "Hugging Face's cache does not have it, and %s keeps the network off"
	switch {
	case sessionOf(ctx).offline:
		return &fetch.Error{
			Kind: kindMissing, Reason: fmt.Sprintf(reason, option.Offline), Next: fmt.Sprint("run without ", option.Offline),
		}
	case r.offline:
		return &fetch.Error{Kind: kindMissing, Reason: fmt.Sprintf(reason, "HF_HUB_OFFLINE"), Next: "unset it"}
	}
	return nil
}

// checkDownload is checkOnline for a file's content.
func (r repository) checkDownload(ctx context.Context) error {
	if ctx.Value(cachedOnlyKey{}) != nil {
		return ErrNotCached
	}
	return r.checkOnline(ctx)
}

// send makes one try of a request. Only the endpoint's own host gets the token.
func (r repository) send(ctx context.Context, address, byteRange string) (*http.Response, error) {
	if err := r.checkOnline(ctx); err != nil {
		return nil, err
	}
	endpoint, endpointErr := url.Parse(r.endpoint)
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if cmp.Or(endpointErr, err) != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, &fetch.Error{Kind: kindFailed, Reason: "HF_ENDPOINT is not an http or https URL", Next: "correct it"}
	}
	req.Header.Set("User-Agent", "benchcut/"+version.String())
	if byteRange != "" {
		req.Header.Set("Range", byteRange)
	}
	if token := r.token(); token != "" && req.URL.Scheme == endpoint.Scheme && req.URL.Host == endpoint.Host {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	return sessionOf(ctx).server.Send(ctx, req, func(resp *http.Response) *fetch.Error {
		if resp.Request.URL.Host != endpoint.Host {
			reason := fmt.Sprintf("the Hub's file server answers %d", resp.StatusCode)
			return &fetch.Error{Kind: kindFailed, Reason: reason, Next: "run again; what was downloaded is kept"}
		}
		return r.refusal(resp)
	})
}

// ask makes one try of a request to the API, whose answer is JSON.
func (r repository) ask(ctx context.Context, below string, answer any) (http.Header, error) {
	resp, err := r.send(ctx, r.endpoint+"/api/datasets/"+r.id+"/"+below, "")
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	if err == nil && json.Unmarshal(data, answer) != nil {
		err = notHub()
	}
	return resp.Header, err
}

func retry(ctx context.Context, try func() error) error { return sessionOf(ctx).server.Retry(ctx, try) }

func notHub() error {
	return &fetch.Error{
		Kind: kindFailed, Reason: "the server does not answer as Hugging Face's Hub does", Next: "check HF_ENDPOINT and HTTPS_PROXY",
	}
}

const giveToken = "set HF_TOKEN or run `hf auth login`"

// refusal explains an answer that another try would not change. It quotes nothing of the server's, which
// could repeat a secret.
func (r repository) refusal(resp *http.Response) *fetch.Error {
	code, hasToken := resp.Header.Get("X-Error-Code"), r.token() != ""
	blocked := func(reason, next string) *fetch.Error {
		return &fetch.Error{Kind: kindBlocked, Reason: reason, Next: next}
	}
	switch message := resp.Header.Get("X-Error-Message"); {
	case code == "GatedRepo":
		return r.gated()
	case code == "RevisionNotFound":
		return blocked("the dataset has no such revision", "name one of its branches, tags or commits after the @")
	case code == "EntryNotFound":
		return blocked("the Hub lists the file and does not have it", "tell the dataset's owner")
	case strings.Contains(message, "is disabled"):
		return blocked("the Hub has disabled this dataset", "see "+r.page())
	case hasToken && resp.StatusCode == http.StatusUnauthorized && code != "RepoNotFound":
		return blocked("the Hub does not accept your token", "make a new one, then "+giveToken)
	case hasToken && resp.StatusCode == http.StatusForbidden:
		return blocked("your token may not read this dataset", "give it that permission, which a gated dataset needs too")
	case hasToken && (code == "RepoNotFound" || resp.StatusCode == http.StatusNotFound):
		return blocked("there is no such dataset, or it is private and your token's account may not see it", "check its name")
	case resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusNotFound:
		return blocked("there is no such dataset, or it is private", "check its name, and for a private one "+giveToken)
	}
	reason := fmt.Sprintf("the Hub answers %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	return &fetch.Error{Kind: kindFailed, Reason: reason, Next: "check the address and HF_ENDPOINT"}
}

func (r repository) gated() *fetch.Error {
	e := &fetch.Error{Kind: kindBlocked, Reason: "the dataset is gated", Next: "accept its terms at " + r.page()}
	if r.token() == "" {
		e.Next += ", then " + giveToken
	} else {
		e.Reason += ", and your token's account has no access"
		e.Next += ", wait for any approval, and check that HF_TOKEN or the stored token is that account's"
	}
	return e
}

func (r repository) page() string { return scrub.URL(r.endpoint) + "/datasets/" + r.id }
