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

// A partition knows where its records came from. Its trail shows that no message is
// missing. Its mark is the newest commit that any record may reflect, and is trusted only
// on the run of the server that gave it, because the next run may be a disk's snapshot.

var (
	//go:embed change_server.lua
	changeServerLua string

	changeServerScript = redis.NewScript(changeServerLua)
)

// Why a message cannot follow what a partition holds.
var (
	ErrGap         = errors.New("a message before this one was lost")
	ErrNoTrail     = errors.New("the partition cannot tell what came before this message")
	ErrOtherServer = errors.New("the message and the partition are from different runs of PostgreSQL")
	ErrWentBack    = errors.New("the ledger has lost something that the partition has seen")
)

// lineage is what a partition knows of its own origin.
type lineage struct {
	server, mark string
	trail        *events.Trail // nil after messages that were applied without keeping one
}

// lineageAt reads a partition that is at the message before a delivery, and in an epoch.
func (s *Store) lineageAt(ctx context.Context, delivery kafka.Delivery, epoch int64) (lineage, error) {
	var head struct {
		Position string `redis:"position"`
		Epoch    string `redis:"epoch"`
		Server   string `redis:"server"`
		Mark     string `redis:"mark"`
		Trail    string `redis:"trail"`
		TrailAt  string `redis:"trail_at"`
	}
	err := s.redis.HMGet(ctx, hashOf(delivery.Partition), "position", "epoch", "server", "mark", "trail", "trail_at").Scan(&head)
	switch {
	case err != nil:
		return lineage{}, fmt.Errorf("read Redis: %w", err)
	case head.Position != positionText(delivery.After):
		return lineage{}, ErrMoved
	case head.Epoch != strconv.FormatInt(epoch, 10):
		return lineage{}, ErrOtherEpoch
	}
	found := lineage{server: head.Server, mark: head.Mark}
	if head.TrailAt == head.Position && json.Unmarshal([]byte(head.Trail), &found.trail) != nil {
		found.trail = &events.Trail{}
	}
	return found, nil
}

// follow returns the trail after a message, and whether the message is late.
func (l lineage) follow(link events.Link) (trail *events.Trail, late bool, err error) {
	switch {
	case link.Page == 0:
		return l.trail, false, nil
	case l.trail == nil:
		return new(events.TrailFrom(link)), false, nil
	}
	next, step := l.trail.Follow(link)
	switch {
	case step == events.Gap && l.trail.Page == 0:
		return nil, false, ErrNoTrail
	case step == events.Gap:
		return nil, false, ErrGap
	}
	return &next, step == events.Late, nil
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
		return ErrWentBack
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

// PassOver moves a partition that is in an epoch past a message, and changes nothing else.
func (s *Store) PassOver(ctx context.Context, delivery kafka.Delivery, epoch int64) error {
	found, err := s.lineageAt(ctx, delivery, epoch)
	if err == nil {
		_, err = s.Apply(ctx, delivery, events.Message{Epoch: epoch, Mark: events.Mark{Server: found.server}})
	}
	return err
}

// markText gives a later commit a text that sorts later.
func markText(mark events.Mark) string {
	if mark.Record == "" {
		return ""
	}
	return fmt.Sprintf("%020d %s", mark.Commit, mark.Record)
}

func trailText(trail *events.Trail) []byte {
	text, _ := json.Marshal(trail) // it holds only what was read from JSON
	return text
}
