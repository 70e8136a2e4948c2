package groupcommit

const MaxWaiting, Crowd = maxWaiting, crowd

// Waiting returns how many commands have yet to start their first try.
func (c *Committer) Waiting() int { return c.firstTries.Waiting() }
