package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// cgroup is a Linux control group for PostgreSQL. It counts the server's own memory, its shared buffers, and the
// pages of its files that the kernel caches. It lies inside the benchmark's own group, so any limit on that still holds.
type cgroup struct {
	dir        string
	postmaster int
}

const cgroupMount = "/sys/fs/cgroup/memory"

// newCgroup moves a PostgreSQL into a group that has no limit yet. Pages that are cached already are not counted, so do it early.
func newCgroup(postmaster int) (*cgroup, error) {
	groups, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return nil, err
	}
	_, rest, found := strings.Cut(string(groups), ":memory:")
	if !found { // version 2 gives a group that has processes no children with limits
		return nil, errors.New("this machine has no memory controller of cgroup version 1")
	}
	own, _, _ := strings.Cut(rest, "\n")
	g := &cgroup{filepath.Join(cgroupMount, own, fmt.Sprint("wonjang-bench-", postmaster)), postmaster}
	if err := os.Mkdir(g.dir, 0o700); err != nil {
		return nil, err
	}
	if err := g.moveTo(g.dir); err != nil {
		return nil, errors.Join(err, g.remove())
	}
	return g, nil
}

// moveTo moves the postmaster first, so that a process that it starts meanwhile is not left behind.
func (g *cgroup) moveTo(dir string) error {
	if err := setNumber(dir, "cgroup.procs", g.postmaster); err != nil {
		return err
	}
	children, err := processOf(g.postmaster).Children()
	for _, child := range children {
		_ = setNumber(dir, "cgroup.procs", int(child.Pid)) // it may have ended
	}
	return err
}

// limit has the kernel evict pages until the group fits in so many megabytes, and keep it so.
func (g *cgroup) limit(megabytes int) error {
	return setNumber(g.dir, "memory.limit_in_bytes", megabytes<<20)
}

func (g *cgroup) lift() error { return setNumber(g.dir, "memory.limit_in_bytes", -1) }

func (g *cgroup) remove() error { return errors.Join(g.moveTo(filepath.Dir(g.dir)), os.Remove(g.dir)) }

func setNumber(dir, file string, value int) error {
	return os.WriteFile(filepath.Join(dir, file), []byte(strconv.Itoa(value)), 0o600)
}
