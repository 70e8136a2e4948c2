package service

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// Probe is the command by which a container checks its own health, since the images have no other program.
type Probe struct {
	URL string `arg:"" help:"The check, such as http://127.0.0.1:9080/readyz."`
}

// Run fails unless the answer is 200.
func (p Probe) Run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.URL, nil)
	if err != nil {
		return err
	}
	reply, err := new(http.Transport).RoundTrip(request) // and never through a proxy
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", p.URL, reply.Status)
	}
	return nil
}
