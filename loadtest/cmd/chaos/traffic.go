package main

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/wait"
)

// habit is something that some clients do over and over, each after its last has been answered.
type habit struct {
	clients int
	every   time.Duration
	do      func(*actor, context.Context)
}

// The pace leaves two cores enough to restart what is killed.
var habits = []habit{
	{3, 50 * time.Millisecond, (*actor).payMerchant},
	{1, 150 * time.Millisecond, (*actor).payQuietAccount},
	{1, 150 * time.Millisecond, (*actor).raceForFunds},
	{2, 400 * time.Millisecond, (*actor).raceForLimit},
	{2, 100 * time.Millisecond, (*actor).tapTwice},
	{10, 200 * time.Millisecond, (*actor).payOtherBank},
	{3, 200 * time.Millisecond, (*actor).holdAndPerhapsCancel},
	{2, 300 * time.Millisecond, (*actor).takeCredit},
	{2, time.Second, (*actor).sendCreditBack},
	{1, time.Second, (*actor).payBatch},
	{4, 15 * time.Millisecond, (*actor).readBalance},
	{2, 30 * time.Millisecond, (*actor).awaitTakings},
	{2, 100 * time.Millisecond, (*actor).askAboutThePast},
	{1, 100 * time.Millisecond, (*actor).followTheFeed},
	{2, 100 * time.Millisecond, (*actor).tryDoomedToken},
	{1, time.Second, (*actor).actAlone},
	{1, time.Second, (*actor).signUpTwiceAtOnce},
	{2, 500 * time.Millisecond, (*actor).splitAndPerhapsRefund},
	{2, 400 * time.Millisecond, (*actor).holdAndRaceToEndIt},
	{1, time.Second, (*actor).uploadAndWithdraw},
	{1, 2 * time.Second, (*actor).joinAndBeErased},
	{1, 4 * time.Second, (*actor).importAndKill},
	{1, time.Second, (*actor).withdrawAsItIsApproved},
	{1, 2 * time.Second, (*actor).bookTwiceAtOnce},
	{2, time.Second, (*actor).askForWhatIsNotOffered},
	{6, time.Second, (*actor).keepStandingOrder},
	{1, 400 * time.Millisecond, (*actor).moveOwnMoney},
	{1, time.Second, (*actor).offerTooLittle},
}

// actor is one client. Its seed decides what it asks for, and the bank decides when.
type actor struct {
	*clients
	dice *rand.Rand
	home int // the instance that it tries first
}

// start sets the clients going. stop returns when all that they had begun is answered.
func (c *clients) start(ctx context.Context, seed uint64, duration time.Duration) (stop func()) {
	going, finish := context.WithCancel(ctx)
	var running sync.WaitGroup
	var number uint64
	for _, h := range habits {
		for i := range h.clients {
			number++
			a := &actor{c, rand.New(rand.NewPCG(seed, number)), i % instances} //nolint:gosec // it has to repeat
			running.Go(func() {
				for wait.For(going, between(a.dice, h.every/2, h.every*3/2)) {
					h.do(a, ctx)
				}
			})
		}
	}
	for i, doomed := range c.doomed {
		running.Go(func() {
			if wait.For(going, duration*time.Duration(i)/time.Duration(len(c.doomed))) {
				c.revoke(ctx, doomed, i)
			}
		})
	}
	return func() {
		finish()
		running.Wait()
	}
}

func pick[T any](a *actor, among []T) T { return among[a.dice.IntN(len(among))] }

func (a *actor) amount(most int64) int64 { return between(a.dice, 1, most) }

func (c *clients) notePayment(p promise.Payment) promise.Payment {
	c.history.note(func(h *promise.History) { h.Payments = append(h.Payments, p) })
	return p
}

// race sends different orders at once, to both instances.
func (c *clients) race(ctx context.Context, orders []order) {
	var racing sync.WaitGroup
	for i, o := range orders {
		racing.Go(func() { c.notePayment(c.send(ctx, o, i)) })
	}
	racing.Wait()
}
