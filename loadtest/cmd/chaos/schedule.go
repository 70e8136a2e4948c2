package main

import (
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	usualGap = 1200 * time.Millisecond // between the starts of two blows
	shortest = 300 * time.Millisecond
)

// blow is one fault, at one time.
type blow struct {
	fault     *fault
	instance  int // of a service, if the fault is about one
	at, lasts time.Duration
}

func (b blow) String() string {
	return fmt.Sprintf("%s (%s), due at %s for %s", b.fault.name, b.targets(), b.at.Round(time.Millisecond), b.lasts.Round(time.Millisecond))
}

// targets names what the blow needs to itself.
func (b blow) targets() (names []string) {
	for _, t := range b.fault.targets {
		if t.eachInstance {
			names = append(names, fmt.Sprint(t.name, " ", b.instance+1))
		} else {
			names = append(names, t.name)
		}
	}
	return names
}

// schedule deals blows from shuffled decks of all the faults, so that every kind
// strikes however short the round is.
func schedule(seed uint64, duration time.Duration) []blow {
	dice := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // it has to repeat
	blows := make([]blow, max(len(faults), int(duration/usualGap)))
	gap := duration / time.Duration(len(blows))
	var deck []int
	for i := range blows {
		if len(deck) == 0 {
			deck = dice.Perm(len(faults))
		}
		f := &faults[deck[0]]
		deck = deck[1:]
		blows[i] = blow{
			fault: f, instance: dice.IntN(instances),
			at: gap*time.Duration(i) + between(dice, 0, gap), lasts: between(dice, shortest, f.longest),
		}
	}
	return blows
}

func between[N ~int64](dice *rand.Rand, least, most N) N {
	return least + N(dice.Int64N(int64(most-least)+1))
}
