package promise

// copiesAreRebuilt is P8: same-bank transfers go on without Redis and Kafka, and
// afterwards Redis comes to agree with the ledger, with no operator's help.
func copiesAreRebuilt(e Evidence, complain complain) {
	for _, p := range e.WithoutCopies {
		if told := p.Result(); told == nil || told.Status != posted {
			complain("key %v was not posted while Redis and Kafka were gone", p.Key)
		}
	}
	latest := e.Ledger.latest()
	for _, r := range e.Rebuilt {
		if !r.Rebuilt() {
			complain("no new watermark has come to speak for %s", r.Account)
		} else if has := (State{r.Account, r.Served.Version, r.Served.LedgerBalance, r.Served.AvailableBalance}); has != latest[r.Account] {
			complain("at rest, Redis has %+v and the ledger %+v", has, latest[r.Account])
		}
	}
	if e.RedisFindings != "" {
		complain("Redis does not verify: %s", e.RedisFindings)
	}
}
