package projection

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/kafka"
)

// A partition remembers where its records came from, which is its lineage. The trail of pages
// shows that no message is missing. The mark names the newest commit that any record may reflect.
// A mark is trusted only until PostgreSQL restarts, because it may restart from a disk's snapshot.

var (
	//go:embed change_server.lua
	changeServerLua string

	changeServerScript = redis.NewScript(changeServerLua)
)

// Why a message cannot follow what a partition holds.
var (
	ErrGap            = errors.New("a message before this one was lost")
	ErrNoTrail        = errors.New("the partition cannot tell what came before this message")
	ErrOtherServer    = errors.New("the message and the partition are from different runs of PostgreSQL")
	ErrLedgerWentBack = errors.New("the ledger has lost something that the partition has seen")
)

// lineage is what a partition knows of its own origin.
type lineage struct {
	server, mark string
	trail        events.Trail
}

// lineageAt reads a partition's lineage. It fails unless the partition is in the given epoch,
// and at the message just before the delivery.
func (s *Store) lineageAt(ctx context.Context, delivery kafka.Delivery, epoch int64) (lineage, error) {
	var head struct {
		Position string `redis:"position"`
		Epoch    string `redis:"epoch"`
		Server   string `redis:"server"`
		Mark     string `redis:"mark"`
		Trail    string `redis:"trail"`
	}
	err := s.redis.HMGet(ctx, hashOf(delivery.Partition), "position", "epoch", "server", "mark", "trail").Scan(&head)
	switch {
	case err != nil:
		return lineage{}, fmt.Errorf("read Redis: %w", err)
	case head.Position != positionText(delivery.After):
		return lineage{}, ErrWrongPosition
	case head.Epoch != strconv.FormatInt(epoch, 10):
		return lineage{}, ErrOtherEpoch
	}
	found := lineage{server: head.Server, mark: head.Mark}
	if json.Unmarshal([]byte(head.Trail), &found.trail) != nil {
		found.trail = events.Trail{} // missing or damaged, so only the chain's first page can follow
	}
	return found, nil
}

// follow returns the trail after a message, and whether the message is late.
func (l lineage) follow(link events.Link) (trail events.Trail, late bool, err error) {
	next, step := l.trail.Follow(link)
	switch {
	case step == events.Gap && l.trail.Page == 0:
		return trail, false, ErrNoTrail
	case step == events.Gap:
		return trail, false, ErrGap
	}
	return next, step == events.Late, nil
}

// ChangeServer moves a partition to the run of the server that a message is from,
// unless the ledger lacks the partition's mark.
func (s *Store) ChangeServer(ctx context.Context, delivery kafka.Delivery, message events.Message, lacks func(context.Context, events.Mark) (bool, error)) error {
	found, err := s.lineageAt(ctx, delivery, message.Epoch)
	if err != nil {
		return err
	}
	commit, record, _ := strings.Cut(found.mark, " ")
	mark := events.Mark{Record: record}
	mark.Commit, _ = strconv.ParseUint(commit, 10, 64) // the ledger lacks one that is damaged
	switch lost, err := lacks(ctx, mark); {
	case err != nil:
		return err
	case lost:
		return ErrLedgerWentBack
	}
	// The chain itself may have gone back, and then no watermark would count until it had caught up.
	if _, late, _ := found.follow(message.Link); late {
		return ErrNoTrail
	}
	err = changeServerScript.Run(ctx, s.redis, []string{hashOf(delivery.Partition)}, positionText(delivery.After), found.mark, message.Mark.Server).Err()
	if err != nil {
		return fmt.Errorf("write to Redis: %w", err)
	}
	return nil
}

// Skip moves a partition past a message without applying it. The partition must be in the given epoch.
func (s *Store) Skip(ctx context.Context, delivery kafka.Delivery, epoch int64) error {
	found, err := s.lineageAt(ctx, delivery, epoch)
	if err == nil {
		_, err = s.Apply(ctx, delivery, events.Message{Epoch: epoch, Mark: events.Mark{Server: found.server}})
	}
	return err
}

// markText encodes a mark so that a later commit sorts later, which lets the scripts compare marks.
func markText(mark events.Mark) string {
	if mark.Record == "" {
		return ""
	}
	return fmt.Sprintf("%020d %s", mark.Commit, mark.Record)
}

func trailText(trail events.Trail) []byte {
	text, _ := json.Marshal(trail) // it holds only what was read from JSON
	return text
}
