package testbed

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/internal/server"
	"github.com/wonjang/wonjang/migrations"
)

const template = "migrated"

var sharedPostgres = sync.OnceValues(func() (*server.Postgres, error) {
	ctx := context.Background()
	if err := copyEmptyCluster(ctx, scratch); err != nil {
		return nil, err
	}
	postgres, err := server.NewPostgres(ctx, tools(), filepath.Join(scratch, "postgres"), filepath.Join(scratch, "postgres.log"))
	if err != nil {
		return nil, err
	}
	atExit(func() error { discard(postgres.Part); return nil })
	if err := postgres.Start(ctx); err != nil {
		return nil, err
	}
	if err := postgres.EnsureDatabase(ctx, template); err != nil {
		return nil, err
	}
	if _, err := migrations.Up(ctx, postgres.URL(server.Owner, template)); err != nil {
		return nil, err
	}
	return postgres, postgres.EnsureUsers(ctx)
})

// discard ends PostgreSQL with no checkpoint. A kill would be no quicker, and would
// leave its shared memory allocated until the machine restarts.
func discard(postgres *part.Part) {
	postgres.StopSignal = syscall.SIGQUIT
	postgres.Stop()
}

// Database holds the connection strings of one database.
type Database struct{ OwnerURL, WriterURL, ReaderURL string }

// NewDatabase returns a migrated database that is the test's alone.
func NewDatabase(t testing.TB) Database {
	t.Helper()
	return newDatabase(t, template)
}

// NewEmptyDatabase returns a database with no schema.
func NewEmptyDatabase(t testing.TB) Database {
	t.Helper()
	return newDatabase(t, "template0")
}

func newDatabase(t testing.TB, from string) Database {
	t.Helper()
	postgres, name := must(sharedPostgres())(t), "test_"+strings.ToLower(rand.Text())
	must(0, postgres.Exec(t.Context(), "postgres", "CREATE DATABASE "+name+" TEMPLATE "+from))(t)
	if from == template {
		must(0, postgres.Exec(t.Context(), name, AsOriginal))(t)
	}
	return Database{postgres.URL(server.Owner, name), postgres.URL(server.Writer, name), postgres.URL(server.Reader, name)}
}

// NewRedis starts a Redis that is the test's alone.
func NewRedis(t testing.TB) *part.Part {
	t.Helper()
	dir := t.TempDir()
	redis := must(server.NewRedis(t.Context(), tools(), dir, filepath.Join(dir, "redis.log")))(t)
	t.Cleanup(redis.Kill)
	must(0, redis.Start(t.Context()))(t)
	return redis
}

var sharedKafka = sync.OnceValues(func() (*part.Part, error) {
	programs, err := buildPrograms()
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	kafka, err := server.NewKafka(ctx, tools(), server.Broker(broker()), filepath.Join(programs, "wonjang-sandbox"),
		filepath.Join(scratch, "kafka"), filepath.Join(scratch, "kafka.log"))
	if err != nil {
		return nil, err
	}
	atExit(func() error { kafka.Kill(); return nil })
	return kafka, kafka.Start(ctx)
})

// Kafka returns the broker that the package's tests share.
func Kafka(t testing.TB) *part.Part {
	t.Helper()
	t.Log("broker:", server.Broker(broker()))
	return must(sharedKafka())(t)
}

// NewSecureKafka starts an Apache Kafka that is the test's alone, with the certificate and key in a PEM file. It returns the address
// that needs that certificate from its clients, and the one that needs a token. The test is skipped unless KAFKA is apache.
func NewSecureKafka(t testing.TB, identity string) (byCertificate, byToken string) {
	t.Helper()
	if server.Broker(broker()) != server.Apache {
		t.Skip("this needs KAFKA=apache")
	}
	dir, listeners := t.TempDir(), server.SecureListeners{ByCertificate: FreeAddress(t), ByToken: FreeAddress(t), Identity: identity}
	kafka := must(server.NewKafka(t.Context(), tools(), server.Apache, "", dir, filepath.Join(dir, "kafka.log"), listeners))(t)
	t.Cleanup(kafka.Kill)
	must(0, kafka.Start(t.Context()))(t)
	return listeners.ByCertificate, listeners.ByToken
}

// FreeAddress returns a loopback address that no other test will be given.
func FreeAddress(t testing.TB) string {
	t.Helper()
	return must(part.FreeAddress(t.Context()))(t)
}
