package main

import (
	"fmt"
	"slices"
)

// verdict is a figure beside its target.
type verdict struct {
	name           string
	figure, target float64
	unit           string
	bound          string // "or more" or "or less"
	met            bool
}

func atLeast(name string, figure, target float64, unit string) verdict {
	return verdict{name, figure, target, unit, "or more", figure >= target}
}

func atMost(name string, figure, target float64, unit string) verdict {
	return verdict{name, figure, target, unit, "or less", figure <= target}
}

// margin is above 1 for a figure that is better than its target.
func (v verdict) margin() float64 {
	if v.bound == "or more" {
		return v.figure / v.target
	}
	return v.target / max(v.figure, 0)
}

func (v verdict) String() string {
	return fmt.Sprintf("%s: %.4g %s (target %g %s)", v.name, v.figure, v.unit, v.target, v.bound)
}

func median(values []float64) float64 { return quartile(values, 2) }

func quartile(values []float64, which int) float64 {
	return slices.Sorted(slices.Values(values))[(len(values)-1)*which/4]
}
