package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// The targets.
const (
	mostMemory = 256 // MB resident, for each service
	mostRise   = 1.1 // from the second fifth of the time to the last, which is to be flat
)

const (
	fifths          = 5
	samplesInAFifth = 500
)

// memory saturates both services at once, and watches how much each keeps.
func (r rig) memory(ctx context.Context) (verdicts []verdict, err error) {
	services := []*sandbox.Part{r.bank.WriteService, r.bank.ReadService}
	samples := make([][]float64, len(services))
	var reads *answers
	var beside sync.WaitGroup
	beside.Go(func() { reads = r.balances().saturate(ctx, r.Soak) })
	beside.Go(func() {
		ticks := time.NewTicker(r.Soak / (fifths * samplesInAFifth))
		defer ticks.Stop()
		for n := 0; n < fifths*samplesInAFifth && ctx.Err() == nil; n++ {
			<-ticks.C
			for i, service := range services {
				_, pid := service.Status()
				samples[i] = append(samples[i], residentMB(pid))
			}
		}
	})
	sent, err := r.saturate(ctx, r.payments(spread), r.Soak)
	beside.Wait()
	if err := errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	if len(reads.served) == 0 {
		return nil, fmt.Errorf("none of %d reads was answered 200", reads.unserved())
	}
	fmt.Printf("\nFor %s: %.0f transfers and %.0f reads a second, and %d not served\n",
		r.Soak, sent.perSecond, float64(len(reads.served))/r.Soak.Seconds(), sent.unserved()+reads.unserved())
	for i, service := range services {
		if slices.Contains(samples[i], 0) {
			return nil, fmt.Errorf("%s has stopped", service.Name)
		}
		var medians []float64
		for fifth := range slices.Chunk(samples[i], samplesInAFifth) {
			medians = append(medians, median(fifth))
		}
		fmt.Printf("%s, the median of each fifth: %.0f MB\n", service.Name, medians)
		verdicts = append(verdicts,
			atMost("Memory of "+service.Name+", at its highest", slices.Max(samples[i]), mostMemory, "MB"),
			atMost("Memory of "+service.Name+", last fifth against second", medians[fifths-1]/medians[1], mostRise, "x"))
	}
	return verdicts, nil
}
