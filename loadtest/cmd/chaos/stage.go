package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

const instances = 2

// stage is a bank with two instances of each service, whose connections can be tampered with.
type stage struct {
	*sandbox.Bank
	writers, readers [instances]instance
	links            []*link
	clock            sandbox.FalseClock // PostgreSQL's
	noFalseClock     error              // why its clock cannot be moved here, if it cannot
	noFullDisk       error              // why its disk cannot be filled here, if it cannot

	// archiving is set from before the traffic starts until the first period is back from its archive. Whoever needs every
	// entry skips their turn meanwhile. So does whoever uploads a statement, since its breaks would keep the period attached.
	archiving atomic.Bool

	// These two go straight to their servers.
	ledger *pgxpool.Pool
	redis  *redis.Client
}

type instance struct {
	*sandbox.Part
	url                              string // at which clients reach it
	fromClients, toPostgres, toRedis *link
}

func shortenTimeLimits(file *sandbox.NetworkFile) {
	for _, route := range file.Routes {
		// Short enough for a pause to outlast them, and for a round to end soon after its faults.
		route.GatewayTimeout, route.CallTimeout, route.FinalityWindow = time.Second, 2*time.Second, 5*time.Second
		route.Statements.UploadOnly = true // or a statement could end what inquiries had forgotten
	}
}

func setStage(ctx context.Context, config sandbox.Config) (*stage, error) {
	config.EditNetwork = shortenTimeLimits
	bank, err := sandbox.Start(ctx, config)
	if err != nil {
		return nil, err
	}
	s := &stage{Bank: bank, redis: redis.NewClient(&redis.Options{Addr: bank.Redis.Address, ReadTimeout: patience})}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(err, s.clear())
	}
	return s, nil
}

func (s *stage) prepare(ctx context.Context) (err error) {
	if s.clock, s.noFalseClock = s.FalsifyPostgresClock(ctx); s.noFalseClock != nil && !errors.Is(s.noFalseClock, errors.ErrUnsupported) {
		return s.noFalseClock
	}
	if err := s.allowFullDisk(ctx); err != nil {
		return err
	}
	if err := s.prepareLedger(ctx); err != nil { // before the instances start again, with their links
		return err
	}
	s.writers[0].Part, s.readers[0].Part = s.WriteService, s.ReadService
	if s.writers[1].Part, err = s.AddService(ctx, sandbox.WriteProgram); err != nil {
		return err
	}
	if s.readers[1].Part, err = s.AddService(ctx, sandbox.ReadProgram); err != nil {
		return err
	}
	for i := range instances {
		if err := errors.Join(s.reroute(ctx, &s.writers[i]), s.reroute(ctx, &s.readers[i])); err != nil {
			return err
		}
	}
	return nil
}

// prepareLedger sets the witness to work, and extends the policy, which a write service reads when it next starts.
func (s *stage) prepareLedger(ctx context.Context) (err error) {
	if s.ledger, err = pgxpool.New(ctx, s.OwnerURL()); err != nil {
		return err
	}
	if _, err := s.ledger.Exec(ctx, witnessSQL); err != nil {
		return fmt.Errorf("record the accounts' states: %w", err)
	}
	return s.extendPolicy()
}

// reroute starts an instance again, with links of its own in place of the servers' addresses.
func (s *stage) reroute(ctx context.Context, in *instance) (err error) {
	through := func(address string) *link {
		l, linkErr := newLink(address)
		if err = errors.Join(err, linkErr); linkErr == nil {
			s.links = append(s.links, l)
		}
		return l
	}
	in.fromClients, in.toPostgres, in.toRedis = through(in.Address), through(s.Postgres.Address), through(s.Redis.Address)
	if err == nil && in == &s.readers[1] {
		// One reader is far from the ledger, so what it writes back to Redis is often out of date.
		err = in.toPostgres.lengthen(40 * time.Millisecond)
	}
	if err != nil {
		return err
	}
	in.url = "http://" + in.fromClients.Listen
	detours, direct := strings.NewReplacer(s.Postgres.Address, in.toPostgres.Listen, s.Redis.Address, in.toRedis.Listen), in.Command
	in.Stop()
	in.Command = func() *exec.Cmd {
		cmd := direct()
		for i, setting := range cmd.Env {
			cmd.Env[i] = detours.Replace(setting)
		}
		return cmd
	}
	return in.Start(ctx)
}

// clear ends every process. It returns an error if one of the bank's own had crashed.
func (s *stage) clear() (crashes error) {
	for _, part := range slices.Backward(s.Parts()) {
		if part == s.Postgres.Part {
			continue // a kill would leave its shared memory allocated
		}
		part.Kill()
		if part == s.Broker || part == s.Redis {
			continue
		}
		log, err := os.ReadFile(part.LogPath)
		if bytes.Contains(log, []byte("panic")) || bytes.Contains(log, []byte("fatal error")) {
			err = fmt.Errorf("%s panicked", part.Name)
		}
		crashes = errors.Join(crashes, err)
	}
	for _, l := range s.links {
		l.Stop()
	}
	s.Stop()
	if s.ledger != nil {
		s.ledger.Close()
	}
	if s.redis != nil {
		crashes = errors.Join(crashes, s.redis.Close())
	}
	return crashes
}
