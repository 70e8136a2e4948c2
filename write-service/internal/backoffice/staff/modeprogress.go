package staff

import (
	"context"
	"slices"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// ModeProgress is the mode in force, and how far the ledger is from meeting the checks of the next step.
type ModeProgress struct {
	opsmodel.OperatingMode
	Verified  bool     // by a verification that began in this mode
	Unsettled []string // the banks that cannot be opened, because their old transfers have no result yet
}

func (s Services) getModeProgress(ctx context.Context, reader operator.Operator, _ None) (ModeProgress, error) {
	inForce, err := s.Mode.Read(ctx)
	progress := ModeProgress{OperatingMode: modeView(inForce, seesModeReason(reader))}
	if err != nil || inForce.Mode == mode.Normal {
		return progress, err
	}
	facts, err := s.Mode.Facts(ctx, inForce)
	progress.Verified, progress.Unsettled = facts.Verified, slices.DeleteFunc(facts.Unsettled, inForce.SendsTo)
	return progress, err
}

// getLastSeenMode asks nothing of the database, so every page can afford it.
func (s Services) getLastSeenMode(context.Context, operator.Operator, None) (mode.Mode, error) {
	return s.Mode.Terms().Mode, nil
}

// seesModeReason includes admins, who write it.
func seesModeReason(reader operator.Operator) bool {
	return reader.SeesUnmasked() || slices.Contains(reader.Roles, operator.Admin)
}
