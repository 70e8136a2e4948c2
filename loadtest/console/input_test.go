package console_test

import (
	"bytes"
	"crypto/rand"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestTheConsoleIgnoresNothing(t *testing.T) {
	s := shared(t)
	d, payer := s.desk(drive.Maker), s.NewCustomer(1000)
	transfer := payer.Pay(s.NewCustomer(0), 300).TransferID
	claim := drive.Must(payer.Write().OpenClaimWithResponse(t.Context(), transfer, writeclient.NewClaim{Reason: "A wrong number"}))(t).JSON201.ClaimID
	refuses := func(p page, field string) {
		t.Helper()
		assert.Equal(t, http.StatusBadRequest, p.status, field)
		assert.Contains(t, p.text("[role=alert] [lang=en]"), field+" ")
	}

	for path, field := range map[string]string{
		"trial-balance?as_of=2026-01-01": "as_of", "trial-balance.csv?as_of=2026-01-01": "as_of", "transfers?from=2026-01-01": "from",
		"claims?q=won": "q", "jobs?status=dead": "status", "claims?status=won&status=lost": "status",
	} {
		refuses(d.get("/console/"+path), field)
	}

	shown := d.get("/console/transfers/" + transfer)
	assert.Zero(t, shown.Find("[maxlength]").Length(), "a browser cuts what is pasted into such a field, and says nothing")
	evidence, long := d.formIn(shown, "attach_evidence", ""), strings.Repeat("증", 2000)
	assert.Equal(t, "This is required, and must be at most 2000 characters.", d.send(evidence.with("note", long+"거")).notice())
	refuses(d.send(evidence.with("note", "x").with("amount", "1")), "amount")
	require.Equal(t, http.StatusOK, d.send(evidence.with("note", long)).status)
	stored := drive.Must(s.Ops(drive.Maker).GetClaimWithResponse(t.Context(), claim))(t).JSON200.Evidence
	require.Len(t, stored, 1)
	assert.Equal(t, long, stored[0].Note)

	upload, reference := d.uploadForm(), rand.Text()
	file := statementHeadings + statementLine(reference, 1)
	refuses(d.upload(form{upload.action + "?dry-run=true", upload.values}, file), "dry-run")
	refuses(d.upload(form{upload.action + "?dry_run=no", upload.values}, file), "dry_run")
	refuses(d.upload(upload.with("dry_run", "true"), file), "dry_run")
	refuses(d.upload(upload.with("route", "primary"+strings.Repeat(" ", 2000)+"x"), file), "route")

	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for _, field := range [][2]string{{"csrf", upload.values.Get("csrf")}, {"route", "primary"}, {"file", file}, {"encoding", "cp949"}} {
		require.NoError(t, parts.WriteField(field[0], field[1]))
	}
	require.NoError(t, parts.Close())
	refuses(drive.Must(d.withHeader("Content-Type", parts.FormDataContentType()).try(http.MethodPost, upload.action, &body))(t), "file")

	body.Reset()
	parts = multipart.NewWriter(&body) // which is never closed, so the form breaks off inside its file
	for _, field := range [][2]string{{"csrf", upload.values.Get("csrf")}, {"route", "primary"}, {"file", file}} {
		require.NoError(t, parts.WriteField(field[0], field[1]))
	}
	refuses(drive.Must(d.withHeader("Content-Type", parts.FormDataContentType()).try(http.MethodPost, upload.action, &body))(t), "body")

	var lines int
	require.NoError(t, s.Ledger().QueryRow(t.Context(), `SELECT count(*) FROM uploaded_lines WHERE reference = $1`, reference).Scan(&lines))
	assert.Zero(t, lines)
}

func TestAFormsDecomposedHangulIsStoredAsItReads(t *testing.T) {
	s := shared(t)
	d, payer := s.desk(drive.Maker), s.NewCustomer(1000)
	transfer := payer.Pay(s.NewCustomer(0), 300).TransferID
	claim := drive.Must(payer.Write().OpenClaimWithResponse(t.Context(), transfer, writeclient.NewClaim{Reason: "A wrong number"}))(t).JSON201.ClaimID

	d.send(d.formIn(d.get("/console/transfers/"+transfer), "attach_evidence", "").with("note", "\u1112\u1161\u11ab"))

	stored := drive.Must(s.Ops(drive.Maker).GetClaimWithResponse(t.Context(), claim))(t).JSON200.Evidence
	require.Len(t, stored, 1)
	assert.Equal(t, "한", stored[0].Note)
}
