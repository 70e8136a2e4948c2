package staff

import (
	"context"
	"errors"
	"fmt"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/recovery"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

const (
	highestCap        = 1_000_000 // transfers a second
	longestModeReason = 200
)

func (s Services) setMode(ctx context.Context, act audit.Act, r Request[opsmodel.ModeChange]) (opsmodel.OperatingMode, error) {
	terms := mode.Terms{Mode: mode.Mode(r.Body.Mode), TransfersPerSecond: r.Body.TransfersPerSecond, Inquiring: r.Body.Inquiring, Open: r.Body.Open}
	var checks problem.Checks
	checks.Field("mode", problem.OneOf(terms.Mode, mode.Steps))
	checks.Field("reason", typed.CheckLine(r.Body.Reason, longestModeReason))
	checks.Require("transfers_per_second", terms.Mode != mode.SameBank || terms.TransfersPerSecond != 0)
	if terms.TransfersPerSecond < 0 || terms.TransfersPerSecond > highestCap {
		checks.Field("transfers_per_second", fmt.Errorf("must be from 1 to %d, or 0 for no cap", highestCap))
	}
	checks.Field("inquiring", s.checkInstitutions(terms.Inquiring))
	checks.Field("open", s.checkInstitutions(terms.Open))
	refuseUnused(&checks, terms)
	if err := checks.Err(); err != nil {
		return opsmodel.OperatingMode{}, err
	}

	inForce, err := s.Mode.Change(ctx, act, terms, r.Body.Reason, r.Body.Override)
	if err != nil {
		return opsmodel.OperatingMode{}, err
	}
	_ = s.Mode.Refresh(ctx) // if this fails, this process follows a moment later, as the others do
	return modeView(inForce, true), nil
}

// refuseUnused keeps an admin from believing in a cap, or a list of banks, that the mode does not apply.
func refuseUnused(checks *problem.Checks, terms mode.Terms) {
	used, errUnused := terms.Trimmed(), fmt.Errorf("has no effect in the mode %s: leave it out", terms.Mode)
	if used.TransfersPerSecond != terms.TransfersPerSecond {
		checks.Field("transfers_per_second", errUnused)
	}
	if len(terms.Open) > 0 && len(used.Open) == 0 {
		checks.Field("open", errUnused)
	}
	if len(terms.Inquiring) > 0 && len(used.Inquiring)+len(used.Open) == 0 {
		checks.Field("inquiring", errUnused)
	}
}

func (s Services) checkInstitutions(codes []string) error {
	for _, code := range codes {
		if _, known := s.Network.Institutions[code]; !known || code == s.BankCode {
			return errors.New("must hold only the three-digit codes of other banks that this one knows")
		}
	}
	return nil
}

func (s Services) getMode(ctx context.Context, reader operator.Operator, _ None) (opsmodel.OperatingMode, error) {
	inForce, err := s.Mode.Read(ctx)
	return modeView(inForce, seesModeReason(reader)), err
}

func modeView(m recovery.ModeInForce, unmasked bool) opsmodel.OperatingMode {
	return opsmodel.OperatingMode{
		Mode: opsmodel.ModeName(m.Mode), TransfersPerSecond: m.TransfersPerSecond, Inquiring: m.Inquiring, Open: m.Open,
		Reason: freeText(m.Reason, unmasked), Since: m.Since, SetBy: m.SetBy,
	}
}
