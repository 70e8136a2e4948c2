package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/wait"
)

// landed is a blow that has struck, and been mended.
type landed struct {
	blow
	from, to time.Time
}

// strike deals each blow when it is due, or else when the one before it at the same
// target has been mended. Blows at different targets overlap.
func (r *round) strike(ctx context.Context, blows []blow) error {
	group, ctx := errgroup.WithContext(ctx)
	began, lastAt := time.Now(), map[string]chan struct{}{}
	for _, b := range blows {
		var earlier []chan struct{}
		mended := make(chan struct{})
		for _, target := range b.targets() {
			if last, found := lastAt[target]; found {
				earlier = append(earlier, last)
			}
			lastAt[target] = mended
		}
		group.Go(func() error {
			defer close(mended)
			for _, last := range earlier {
				<-last
			}
			if !wait.For(ctx, time.Until(began.Add(b.at))) {
				return ctx.Err()
			}
			from := time.Now()
			switch err := b.fault.strike(ctx, r, b); {
			case errors.Is(err, errors.ErrUnsupported):
				fmt.Printf("Skipped: %s, since %v.\n", b.fault.name, err) // and it is not counted as struck
				return nil
			case err != nil:
				return fmt.Errorf("%s: %w", b, err)
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			r.struck = append(r.struck, landed{b, from, time.Now()})
			return nil
		})
	}
	return group.Wait()
}
