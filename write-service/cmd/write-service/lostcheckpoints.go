package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

type acceptLostCheckpointsCommand struct {
	keyFlags
	checkpointFlags
	Incident string `required:"" placeholder:"REF" help:"Your reference for the restore, such as a ticket's number. It is kept for ever."`
}

// incidentReference is narrow because the audit trail must hold no free text.
var incidentReference = regexp.MustCompile(`^[\w./#-]{1,64}$`)

func (c acceptLostCheckpointsCommand) Run(ctx context.Context) error {
	if !incidentReference.MatchString(c.Incident) {
		return errors.New("--incident must be 1 to 64 letters, digits, or any of _ . / # -")
	}
	if c.CheckpointsDir == "" {
		return errors.New("--checkpoints-dir must name the workers' folder")
	}
	pool, keys, err := c.open(ctx, "accept-lost-checkpoints")
	if err != nil {
		return err
	}
	defer pool.Close()
	if err := c.checkCheckpointsDir(ctx, pool); err != nil {
		return err
	}
	folder := seal.Folder(c.CheckpointsDir)
	loss, err := seal.AcceptLoss(ctx, pool, keys.Seal.Ring(), folder, audittrail.Under(keys.Audit), c.Incident)
	if err != nil {
		return err
	}
	fmt.Printf("It is on record that %s.\nTheir copies are in %s. Sealing goes on.\n", loss, folder.OfLoss(loss))
	return nil
}
