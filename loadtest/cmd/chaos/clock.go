package main

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/wait"
)

// theClock is a target of its own, so that PostgreSQL and the services are also killed and paused while it is wrong.
var theClock = []target{{name: "the clock of postgres"}}

func moveClock(by time.Duration) strike {
	return func(ctx context.Context, r *round, b blow) error {
		if r.noFalseClock != nil {
			return r.noFalseClock
		}
		if err := r.clock.Set(by); err != nil {
			return err
		}
		wait.For(ctx, b.lasts)
		return r.clock.Set(0)
	}
}
