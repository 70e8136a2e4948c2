//go:build long

package recovery

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestLongARollingRestartRefusesAndCutsNothing(t *testing.T) {
	s := newScene(t)
	front := s.newBalancer()
	for _, instance := range front.instances() {
		instance.Stop()
		withFlags(instance, "--drain-delay", "4s")
		require.NoError(t, instance.Start(t.Context()))
	}
	load := s.startTraffic(front.route)

	for _, instance := range front.instances() {
		load.awaitMore(100)
		s.terminate(instance)
		// A balancer learns of it only by asking, and sends more until then.
		s.await("503 Service Unavailable", func() string { return s.probe(instance.Address, "/readyz") })
		front.takeOut(instance)
		s.awaitCleanExit(instance)
		require.NoError(t, instance.Start(t.Context()))
		front.takeOut(nil)
	}

	load.awaitMore(100)
	assert.Empty(t, load.finish())
	load.checkMovedOnce()
}

func TestLongARequestOutlivesItsListener(t *testing.T) {
	s := newScene(t)
	payer := s.NewCustomer(1000)
	body := drive.Must(json.Marshal(payer.Request(atHangingBank, 10)))(t)
	conn := drive.Must(new(net.Dialer).DialContext(t.Context(), "tcp", s.Addresses.Write))(t)
	defer conn.Close()
	replies := bufio.NewReader(conn)
	readReply := func() *http.Response {
		reply := drive.Must(http.ReadResponse(replies, nil))(t)
		require.NoError(t, reply.Body.Close())
		return reply
	}
	drive.Must(fmt.Fprintf(conn, "POST /v1/transfers HTTP/1.1\r\nHost: bank\r\nAuthorization: Bearer %s\r\nIdempotency-Key: slow\r\n"+
		"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n", payer.Token, len(body)))(t)
	require.Equal(t, http.StatusContinue, readReply().StatusCode) //nolint:bodyclose // readReply does

	s.terminate(s.WriteService)
	s.await("no answer", func() string { return s.probe(s.Addresses.Write, "/healthz") })
	assert.Equal(t, "200 OK", s.probe(s.Addresses.WriteMetrics, "/healthz"))
	assert.Equal(t, "503 Service Unavailable", s.probe(s.Addresses.WriteMetrics, "/readyz"))
	drive.Must(conn.Write(body))(t)

	reply := readReply() //nolint:bodyclose // readReply does
	assert.Equal(t, http.StatusAccepted, reply.StatusCode)
	assert.True(t, reply.Close)
	s.awaitCleanExit(s.WriteService)
	assert.Equal(t, []string{"UNKNOWN"}, drive.Column[string](s.Bank, `SELECT status FROM transfers WHERE idempotency_key = 'slow'`), "the call was seen to its end")
}

func TestLongAServiceStopsThoughItsDatabaseHangs(t *testing.T) {
	s := newScene(t)
	load := s.startTraffic(directly)
	load.awaitMore(50)
	s.Postgres.Pause()

	s.terminate(s.WriteService)
	s.awaitExit(s.WriteService)

	s.Postgres.Resume()
	require.NoError(t, s.WriteService.Start(t.Context()))
	load.finish()
	load.checkMovedOnce()
}

// terminate sends SIGTERM and, unlike Stop, never a SIGKILL after it.
func (s scene) terminate(instance *sandbox.Part) {
	_, pid := instance.Status()
	require.NotZero(s.t, pid)
	require.NoError(s.t, syscall.Kill(pid, syscall.SIGTERM))
}

func (s scene) awaitExit(instance *sandbox.Part) {
	s.t.Helper()
	s.await("stopped", func() string { state, _ := instance.Status(); return string(state) })
}

// awaitCleanExit fails if the process ran out of its 20 s, or ended with an error.
func (s scene) awaitCleanExit(instance *sandbox.Part) {
	s.t.Helper()
	s.awaitExit(instance)
	assert.NotRegexp(s.t, `"level":"ERROR"|-service: error:`, string(drive.Must(os.ReadFile(instance.LogPath))(s.t)))
}
