package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

const violationsShown = 3 // of each promise

// result is how a round went.
type result struct {
	struck     []landed
	tally      promise.Tally
	violations map[string][]string // by promise
	err        error               // of a round that broke off, or in which too little happened
}

func judge(evidence *promise.Evidence, struck []landed, lacking func(promise.Tally) []string, err error) result {
	r := result{struck: struck, violations: map[string][]string{}, err: err}
	if evidence == nil {
		return r
	}
	for _, v := range promise.Check(*evidence) {
		r.violations[v.Promise] = append(r.violations[v.Promise], v.What)
	}
	r.tally = promise.Count(*evidence)
	if lacks := lacking(r.tally); len(lacks) > 0 && len(r.violations) == 0 {
		r.err = errors.Join(err, fmt.Errorf("too little happened: %s", strings.Join(lacks, "; ")))
	}
	return r
}

func (r result) sound() bool { return r.err == nil && len(r.violations) == 0 }

func (r result) violationCount() (count int) {
	for _, all := range r.violations {
		count += len(all)
	}
	return count
}

func (r result) print(to io.Writer, title string) {
	fmt.Fprintf(to, "%s: %d faults, %d transfers, %d commit replies cut, %d reads, %d violations\n",
		title, len(r.struck), r.tally["transfers"], r.tally["commits whose reply was cut"], r.tally["reads"], r.violationCount())
	for _, broken := range slices.Sorted(maps.Keys(r.violations)) {
		all := r.violations[broken]
		fmt.Fprintf(to, "  %s is broken, %d times:\n    %s\n", broken, len(all), strings.Join(all[:min(len(all), violationsShown)], "\n    "))
	}
	if r.err != nil {
		fmt.Fprintln(to, "  The round does not count:", r.err)
	}
}

// printTotals has a line for every kind of fault, so one that never struck shows as 0.
func printTotals(to io.Writer, results []result) {
	struck, tally, blows, violations := map[string]int{}, promise.Tally{}, 0, 0
	for _, r := range results {
		for _, l := range r.struck {
			struck[l.fault.name]++
		}
		for name, count := range r.tally {
			tally[name] += count
		}
		blows, violations = blows+len(r.struck), violations+r.violationCount()
	}
	fmt.Fprintln(to, "\nFaults")
	for _, f := range faults {
		fmt.Fprintf(to, "%9d  %s\n", struck[f.name], f.name)
	}
	fmt.Fprintln(to, "\nTraffic")
	for _, name := range slices.Sorted(maps.Keys(tally)) {
		fmt.Fprintf(to, "%9d  %s\n", tally[name], name)
	}
	fmt.Fprintf(to, "\nSeeds: %d. Faults: %d. Transfers: %d. Violations: %d.\n", len(results), blows, tally["transfers"], violations)
}

// save writes what is needed, beside the logs, to work out what went wrong.
func (r result) save(dir string, evidence *promise.Evidence) error {
	var timeline bytes.Buffer
	for _, l := range slices.SortedFunc(slices.Values(r.struck), func(a, b landed) int { return a.from.Compare(b.from) }) {
		fmt.Fprintf(&timeline, "%s to %s  %s\n", l.from.UTC().Format(time.StampMilli), l.to.UTC().Format(time.StampMilli), l.blow)
	}
	details, err := json.Marshal(map[string]any{"violations": r.violations, "evidence": evidence})
	return errors.Join(err, os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "faults.txt"), timeline.Bytes(), 0o600), os.WriteFile(filepath.Join(dir, "evidence.json"), details, 0o600))
}
