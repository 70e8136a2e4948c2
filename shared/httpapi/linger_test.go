package httpapi

import (
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestASenderOfTooLargeABodyAlwaysSeesWhy(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = Serve(t.Context(), New(Config{Log: slog.New(slog.DiscardHandler)}), listener) }()
	web := &http.Client{Transport: &http.Transport{}}
	bodies := []string{"{}", strings.Repeat(" ", maxBody+1), "{}", strings.Repeat(" ", 4<<20)}
	statuses := []int{404, 413}

	for i := range 200 {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+listener.Addr().String(), strings.NewReader(bodies[i%4]))
		require.NoError(t, err)
		reply, err := web.Do(request)
		require.NoError(t, err, i)
		_, err = io.ReadAll(reply.Body)
		require.NoError(t, err, i)
		require.NoError(t, reply.Body.Close())
		require.Equal(t, statuses[i%2], reply.StatusCode)
		require.Equal(t, i%2 == 1, reply.Close)
	}
}
