package mode

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// kafkaKeepsUpWithin is how far Kafka may have been behind the ledger, and still be expected to know of what came next.
const kafkaKeepsUpWithin = 30 * time.Second

// Promotion is what a server that has just become the primary knows of how that came about.
//
// Nothing is acknowledged until every standby that PostgreSQL requires has it. So a promotion has lost nothing
// if this server was the primary or one of those standbys, to the end. The ledger says what it was at the
// last heartbeat that it has, and Kafka says whether there was a later one.
type Promotion struct {
	Server    string // its name
	StartedAt time.Time
	// The timeline that it is on, and the one on which the mode was last set, in hexadecimal.
	Timeline, LastTimeline string

	Heartbeat    time.Time // the relay's last
	PrimaryName  string    // of the primary then
	StandbyNames string    // its synchronous_standby_names then
	LastActive   time.Time // when a write service last used the ledger
}

// Doubt says why the ledger's own record does not vouch for the promotion, or returns "".
func (p Promotion) Doubt() string {
	now, _ := strconv.ParseInt(p.Timeline, 16, 64)
	last, err := strconv.ParseInt(p.LastTimeline, 16, 64)
	switch {
	case p.Server == "":
		return "the server has no wonjang.server_name"
	case err != nil || now != last+1:
		return "the server's timeline does not directly follow the last"
	case p.wasPrimary() || p.wasRequiredStandby():
		return ""
	}
	return "not every commit had to reach this server"
}

// wasPrimary is true after a restart, as when the power comes back. A server that has been running all along only has the primary's name.
func (p Promotion) wasPrimary() bool {
	return strings.EqualFold(p.Server, p.PrimaryName) && p.StartedAt.After(p.Heartbeat)
}

func (p Promotion) wasRequiredStandby() bool {
	return slices.ContainsFunc(RequiredStandbys(p.StandbyNames), func(name string) bool { return strings.EqualFold(name, p.Server) })
}

// DoubtGiven is Doubt, with the latest heartbeat that Kafka knows of.
func (p Promotion) DoubtGiven(published time.Time) string {
	switch doubt := p.Doubt(); {
	case doubt != "":
		return doubt
	case published.After(p.Heartbeat):
		return "the old primary went on after the last that this server has of it"
	case p.Heartbeat.Sub(published) > kafkaKeepsUpWithin || p.LastActive.Sub(published) > kafkaKeepsUpWithin:
		return "Kafka was not keeping up, so it cannot say whether the old primary went on"
	}
	return ""
}

var (
	countedNames = regexp.MustCompile(`(?is)^\s*(?:first|any)?\s*(\d+)\s*\((.*)\)\s*$`)
	standbyName  = regexp.MustCompile(`"(?:[^"]|"")*"|[^\s,"]+`)
)

// RequiredStandbys returns the standbys that every commit waits for, under a value of synchronous_standby_names.
// There are none if any can stand in for another.
func RequiredStandbys(setting string) (names []string) {
	needed := 1
	if counted := countedNames.FindStringSubmatch(setting); counted != nil {
		needed, _ = strconv.Atoi(counted[1])
		setting = counted[2]
	}
	for _, name := range standbyName.FindAllString(setting, -1) {
		if strings.HasPrefix(name, `"`) {
			name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
		}
		names = append(names, name)
	}
	if needed < len(names) || slices.Contains(names, "*") {
		return nil
	}
	return names
}
