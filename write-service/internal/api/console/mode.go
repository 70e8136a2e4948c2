package console

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var (
	modeReason   = field{Name: "mode_reason"}
	modeOverride = field{Name: "override", Choices: []string{"no", "yes"}}
	changeMode   = runs(staff.SetMode, readModeChange, func(v *visit, set opsmodel.OperatingMode) receipt {
		return receipt{Action: "set_mode", Detail: v.word("mode", set.Mode)}
	})

	// Each form has only the settings that its modes have a use for.
	closeBank        = action{name: "close_bank", fields: []field{modeReason}, command: changeMode}
	setMode          = action{name: "set_mode", fields: []field{modeReason, modeOverride}, command: changeMode}
	setCappedMode    = action{name: "set_capped_mode", fields: []field{{Name: "cap"}, modeReason, modeOverride}, command: changeMode}
	setModeWithBanks = action{name: "set_mode_with_banks", command: changeMode, fields: []field{
		{Name: "inquiring", Optional: true}, {Name: "open", Optional: true}, {Name: "optional_cap", Optional: true}, modeReason, modeOverride,
	}}
)

func actionToSet(step mode.Mode) action {
	switch step {
	case mode.Verify:
		return closeBank
	case mode.ReadOnly, mode.Normal:
		return setMode
	case mode.SameBank:
		return setCappedMode
	default:
		return setModeWithBanks
	}
}

func readModeChange(v *visit, r *staff.Request[opsmodel.ModeChange]) error {
	banks := func(name string) []string { return strings.Fields(strings.ReplaceAll(v.field(name), ",", " ")) }
	r.Body = opsmodel.ModeChange{
		Mode: opsmodel.ModeName(r.ID), Reason: v.field("mode_reason"), Override: v.field("override") == "yes",
		Inquiring: banks("inquiring"), Open: banks("open"),
	}
	if typed := v.field("cap") + v.field("optional_cap"); typed != "" {
		var err error
		if r.Body.TransfersPerSecond, err = strconv.Atoi(strings.ReplaceAll(typed, ",", "")); err != nil || !wholeAmount.MatchString(typed) {
			return problem.Field("transfers_per_second", "must be a whole number, such as 200")
		}
	}
	return nil
}

// modeCheck is a condition of going further.
type modeCheck struct {
	Met     bool
	Text    string
	Link    string // to where it is put right
	Buttons []button
}

func showMode(v *visit) error {
	now, err := ask(v, staff.GetModeProgress, staff.None{})
	if err != nil {
		return err
	}
	return v.render("mode", "mode", struct {
		staff.ModeProgress
		TakesTransfers                 bool
		Who, InquiringBanks, OpenBanks string
		Checks                         []modeCheck
		Steps                          table
	}{
		now, mode.Mode(now.Mode).Reached(mode.SameBank), v.nameOf(now.SetBy), v.bankList(now.Inquiring), v.bankList(now.Open), v.modeChecks(now), v.modeSteps(now),
	})
}

// bankList gives each bank's code with its name, since the forms take codes.
func (v *visit) bankList(codes []string) (list string) {
	for _, code := range codes {
		list = joinNonEmpty(", ", list, joinNonEmpty(" ", code, v.bankOf(v.bankWith(code))))
	}
	return list
}

func (v *visit) modeChecks(now staff.ModeProgress) (checks []modeCheck) {
	current := mode.Mode(now.Mode)
	if current.EndsWithVerification() {
		check := modeCheck{Met: now.Verified, Text: v.say("mode.check_verified"), Link: home + "/verifications"}
		if !now.Verified {
			check.Buttons = v.offer(everything, "", startVerification)
		}
		checks = append(checks, check)
	}
	switch {
	case !current.Reached(mode.SameBank) || current == mode.Normal:
	case len(now.Unsettled) == 0:
		checks = append(checks, modeCheck{Met: true, Text: v.say("mode.check_settled")})
	default:
		checks = append(checks, modeCheck{Text: v.say("mode.check_unsettled", v.bankList(now.Unsettled)), Link: home + "/unknown"})
	}
	return checks
}

// modeSteps lists every mode. It offers the next one, any earlier one, and the present one if that has settings to change.
func (v *visit) modeSteps(now staff.ModeProgress) table {
	steps := table{Name: "modes", Headings: []string{"mode", "status", "allows"}}
	current := slices.Index(mode.Steps, mode.Mode(now.Mode))
	for at, step := range mode.Steps {
		name := v.word("mode", step)
		var place cell
		var buttons []button
		if hasSettings := step.Reached(mode.SameBank) && step != mode.Normal; at < current || at == current+1 || at == current && hasSettings {
			buttons = v.offer(string(step), name, actionToSet(step))
		}
		tone := "danger"
		switch at {
		case current:
			place, tone = cell{Text: v.say("mode.now"), Tone: "info"}, ""
		case current + 1:
			place, tone = cell{Text: v.say("mode.next"), Tone: "plain"}, "primary"
		}
		for i := range buttons {
			buttons[i].Tone, buttons[i].Values = tone, settingsOf(now.OperatingMode)
		}
		steps.Rows = append(steps.Rows, row{Cells: []cell{plain(name), place, plain(v.word("allows", step))}, Buttons: buttons})
	}
	return steps
}

// settingsOf starts a form with the present settings, because a change gives all of them again.
func settingsOf(now opsmodel.OperatingMode) map[string]string {
	values := map[string]string{"override": "no", "inquiring": strings.Join(now.Inquiring, ", "), "open": strings.Join(now.Open, ", ")}
	if now.TransfersPerSecond > 0 {
		values["cap"] = strconv.Itoa(now.TransfersPerSecond)
		values["optional_cap"] = values["cap"]
	}
	return values
}

// restrictedMode returns the mode, or nothing if the bank is fully open.
func (v *visit) restrictedMode() mode.Mode {
	if seen, _ := ask(v, staff.GetLastSeenMode, staff.None{}); seen != mode.Normal { // if it fails, there is no banner
		return seen
	}
	return ""
}
