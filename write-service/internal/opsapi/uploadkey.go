package opsapi

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/idempotency"
	"github.com/wonjang/wonjang/write-service/internal/reconcile"
)

// keyedBody returns a file's body, which fails at its end if the request's key was used
// for another file. Nothing is stored before then, and the same file is known by its content.
func (a API) keyedBody(c *fiber.Ctx, act audit.Act, file reconcile.File) (io.Reader, error) {
	if file.DryRun || len(c.Request().Header.PeekAll("Idempotency-Key")) == 0 { // a dry run creates nothing, and leaves its key free
		return file.Body, nil
	}
	key, err := httpapi.IdempotencyKey(c)
	if err != nil {
		return nil, err
	}
	hash := sha256.New() // hashes are stored for ever, so this text never changes
	fmt.Fprintf(hash, "%s\x00%s\x00%s\x00%d\x00%d\x00", UploadPath, file.Route, file.Encoding, file.Period.From.Unix(), file.Period.To.Unix())
	return checkedAtEnd{io.TeeReader(file.Body, hash), func() error {
		fresh := id.Statement(act.Object.ID)
		reserved, err := idempotency.Reserve(c.UserContext(), a.Pool, act.Actor, key, hash.Sum(nil), fresh)
		if reserved != fresh {
			httpapi.MarkReplayed(c)
		}
		return err
	}}, nil
}

type checkedAtEnd struct {
	body  io.Reader
	check func() error
}

func (r checkedAtEnd) Read(into []byte) (int, error) {
	count, err := r.body.Read(into)
	if errors.Is(err, io.EOF) {
		if refusal := r.check(); refusal != nil {
			return count, refusal
		}
	}
	return count, err
}
