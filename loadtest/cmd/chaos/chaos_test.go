package main

import (
	"bufio"
	"context"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestASeedDecidesItsScheduleAndEveryKindIsInIt(t *testing.T) {
	for _, duration := range []time.Duration{10 * time.Second, 10 * time.Minute} {
		for seed := range uint64(20) {
			blows := schedule(seed, duration)
			assert.Equal(t, blows, schedule(seed, duration))
			assert.NotEqual(t, blows, schedule(seed+1, duration))
			assert.LessOrEqual(t, blows[len(blows)-1].at, duration)
			for _, f := range faults {
				assert.True(t, slices.ContainsFunc(blows, func(b blow) bool { return b.fault.name == f.name }), f.name)
			}
		}
	}
}

func TestEveryPlantedBugStillHasItsPlace(t *testing.T) {
	for _, b := range bugs {
		for _, p := range b.patches {
			_, err := p.applyIn(testbed.Root())
			require.NoError(t, err, b.name)
		}
	}
	_, err := patch{file: "go.work", anchor: "no such text"}.applyIn(testbed.Root())
	assert.ErrorContains(t, err, "0 times")
}

func TestACutReplyFollowsARequestThatArrived(t *testing.T) {
	server := drive.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	defer server.Close()
	l := drive.Must(newLink(server.Addr().String()))(t)
	defer l.Stop()
	client := drive.Must(new(net.Dialer).DialContext(t.Context(), "tcp", l.Listen))(t)
	defer client.Close()
	served := drive.Must(server.Accept())(t)
	defer served.Close()

	cut := &mischief{picks: func(reply []byte) bool { return string(reply) == "done\n" }}
	l.replies.mischief.Store(cut)
	requests, replies := bufio.NewReader(served), bufio.NewReader(client)
	echo := func(line string) (string, error) {
		drive.Must(io.WriteString(client, line))(t)
		drive.Must(io.WriteString(served, drive.Must(requests.ReadString('\n'))(t)))(t)
		return replies.ReadString('\n')
	}
	assert.Equal(t, "begun\n", drive.Must(echo("begun\n"))(t))
	heard, err := echo("done\n")
	require.ErrorIs(t, err, io.EOF)
	assert.Empty(t, heard)
	assert.EqualValues(t, 1, cut.hits.Load())

	soon, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	assert.Error(t, l.replies.do(soon, &mischief{picks: cut.picks}, 0), "a fault that hits nothing has not struck")
}
