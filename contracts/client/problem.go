package client

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
)

// ErrUnresolved means that a transfer or a standing order may or may not have been made. Call Send or
// PlaceOrder again, now or much later, with the same key and the same request.
var ErrUnresolved = errors.New("the transfer's result is not known yet")

// Problem is the bank's refusal. Branch on Code.
type Problem struct {
	Status        int           `json:"-"`
	Code          string        `json:"code"`
	Detail        string        `json:"detail"`
	Field         string        `json:"field"`
	CorrelationID string        `json:"correlation_id"`
	RetryAfter    time.Duration `json:"-"`
}

func (p *Problem) Error() string { return fmt.Sprintf("%d %s: %s", p.Status, p.Code, p.Detail) }

// passing reports whether the same request may fare better later.
func (p *Problem) passing() bool {
	return p.Status >= http.StatusInternalServerError || p.Status == http.StatusTooManyRequests || p.Status == http.StatusRequestTimeout
}

// fromBank tells the bank's own refusal from that of a proxy, which knows nothing of earlier tries.
func (p *Problem) fromBank() bool { return p.Code != "" && p.CorrelationID != "" }

func problemOf(reply *http.Response, body []byte) *Problem {
	p := &Problem{Status: reply.StatusCode, Detail: http.StatusText(reply.StatusCode), RetryAfter: retryAfter(reply)}
	_ = json.Unmarshal(body, p) // a proxy's own page has only a status
	return p
}

func retryAfter(reply *http.Response) time.Duration {
	seconds, _ := strconv.ParseUint(reply.Header.Get("Retry-After"), 10, 16)
	return time.Duration(seconds) * time.Second
}
