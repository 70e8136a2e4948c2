package mode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheModeAndItsListsReconnectABank(t *testing.T) {
	for _, c := range []struct {
		mode         Mode
		bank         string
		hears, sends bool
	}{
		{SameBank, "088", false, false},
		{Institutions, "088", true, true},
		{Institutions, "004", true, false},
		{Institutions, "020", false, false},
		{FinalVerify, "020", false, false},
		{Normal, "020", true, true},
		{"from_a_newer_release", "088", false, false},
	} {
		terms := Terms{Mode: c.mode, Open: []string{"088"}, Inquiring: []string{"004"}}
		assert.Equal(t, c.hears, terms.AcceptsResultsFrom(c.bank), c)
		assert.Equal(t, c.sends, terms.SendsTo(c.bank), c)
	}
}

func TestARecoveryGoesForwardOneStepAtATime(t *testing.T) {
	in := func(m Mode, open ...string) Terms { return Terms{Mode: m, Open: open} }
	verified, unsettled := Facts{Verified: true}, Facts{Verified: true, Unsettled: []string{"088"}}
	for name, c := range map[string]struct {
		from, to Terms
		facts    Facts
		refusal  string
	}{
		"closing":                     {in(Normal), in(Verify), Facts{}, ""},
		"narrowing":                   {in(Normal), in(Institutions, "004", "088"), unsettled, ""},
		"staying":                     {in(Verify), in(Verify), Facts{}, ""},
		"opening unverified":          {in(Verify), in(ReadOnly), Facts{}, "not_verified"},
		"opening verified":            {in(Verify), in(ReadOnly), verified, ""},
		"skipping":                    {in(Verify), in(SameBank), verified, "mode_out_of_order"},
		"skipping unverified":         {in(Verify), in(Normal), Facts{}, "mode_out_of_order not_verified"},
		"two banks at once":           {in(SameBank), in(Institutions, "004", "020"), verified, "mode_out_of_order"},
		"a second bank":               {in(Institutions, "088"), in(Institutions, "004", "088"), unsettled, ""},
		"a bank with old transfers":   {in(Institutions, "004"), in(Institutions, "004", "088"), unsettled, "transfers_unsettled"},
		"ending unverified":           {in(FinalVerify), in(Normal), Facts{}, "not_verified"},
		"ending past a bank's old":    {in(FinalVerify), in(Normal), unsettled, "transfers_unsettled"},
		"ending past an open one's":   {in(FinalVerify, "088"), in(Normal), unsettled, ""},
		"leaving an unknown mode":     {in("newer"), in(Normal), verified, "mode_out_of_order"},
		"closing from an unknown one": {in("newer"), in(Verify), Facts{}, ""},
	} {
		var codes []string
		for _, objection := range c.from.Objections(c.to, c.facts) {
			codes = append(codes, objection.Code)
		}
		assert.Equal(t, c.refusal, strings.Join(codes, " "), name)
	}
}

func TestTermsKeepOnlyWhatTheirModeUses(t *testing.T) {
	terms := Terms{Mode: Replay, TransfersPerSecond: 5, Open: []string{"088", "004", "088"}, Inquiring: []string{"088", "020"}}
	assert.Equal(t, Terms{Mode: Replay, TransfersPerSecond: 5, Open: []string{"004", "088"}, Inquiring: []string{"020"}}, terms.Trimmed())
	terms.Mode = Normal
	assert.Equal(t, Terms{Mode: Normal, Open: []string{}, Inquiring: []string{}}, terms.Trimmed())
}
