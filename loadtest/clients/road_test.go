//go:build clients

package clients_test

import (
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"
)

// A mishap is what happens to one request on its way to the bank.
type mishap func(w http.ResponseWriter, r *http.Request, bank http.Handler)

func arrive(w http.ResponseWriter, r *http.Request, bank http.Handler) { bank.ServeHTTP(w, r) }

func loseReply(_ http.ResponseWriter, r *http.Request, bank http.Handler) {
	bank.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

func cutReplyShort(w http.ResponseWriter, r *http.Request, bank http.Handler) {
	bank.ServeHTTP(httptest.NewRecorder(), r)
	w.Header().Set("Content-Length", "500")
	w.WriteHeader(http.StatusCreated)
}

// replaceReply lets the bank do its work, and answers in its place.
func replaceReply(status int, body string) mishap {
	return func(w http.ResponseWriter, r *http.Request, bank http.Handler) {
		bank.ServeHTTP(httptest.NewRecorder(), r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// refuse answers as the bank would, which never sees the request.
func refuse(status int, code, toSign string) mishap {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/problem+json")
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(map[string]any{
			"type": "about:blank", "title": code, "status": status, "code": code, "detail": code, "correlation_id": "road", "to_sign": toSign,
		})
	}
}

// arrival is a request as the road saw it.
type arrival struct {
	at time.Time
	http.Header
}

// road lies between an app and the two services.
type road struct {
	mu       sync.Mutex
	mishaps  map[string][]mishap // by path, in turn
	arrivals map[string][]arrival
}

func (r *road) plan(path string, mishaps ...mishap) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mishaps[path] = mishaps
}

func (r *road) seen(path string) []arrival {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.arrivals[path])
}

func (r *road) next(request *http.Request) mishap {
	r.mu.Lock()
	defer r.mu.Unlock()
	path := request.URL.Path
	r.arrivals[path] = append(r.arrivals[path], arrival{time.Now(), request.Header.Clone()})
	planned := r.mishaps[path]
	if len(planned) == 0 {
		return arrive
	}
	r.mishaps[path] = planned[1:]
	return planned[0]
}

// leadTo returns the URL at which the road reaches a service.
func (r *road) leadTo(t *testing.T, address string) string {
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	forward.ErrorLog = log.New(io.Discard, "", 0)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) { r.next(request)(w, request, forward) }))
	server.Config.SetKeepAlivesEnabled(false) // so that every retry is the client's own
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}
