package secure_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/keyfile"
)

const route = "route/primary"

var everyKey = []string{"token", "seal", "audit", route, "push"}

// The two sites and the gateways each have their own copy of the files, and get each step at a different moment.
func TestEveryKeyIsRotatedWhileTheBankServes(t *testing.T) {
	t.Parallel()
	s := newSites(t)
	original := s.copyOfFiles()
	load, console, invitation := s.startTraffic(), s.signInToConsole(), s.invite()
	cancelled := s.cancelByAnOperator()
	archives := []string{s.export("before", 1)}

	s.checkMistakesAreNamed()
	for _, said := range s.steps("add", everyKey...) {
		require.Contains(t, said, " next\n")
	}
	s.give(s.near)
	s.awaitLoaded("2 of 4")
	assert.Regexp(t, `nothing has changed, because these processes have not loaded .*read-service keys \d+@.*write-service keys \d+@`, s.refused("activate", "token", "--wait=0s"))
	s.checkDamagedFilesAreNotUsed(load)
	s.give(s.far)
	assert.Contains(t, s.refused("activate", route), "the gateway does not accept the key")
	s.give(s.Dir)
	s.checkCertificatesAreRenewed(load)

	s.steps("activate", everyKey...)
	s.give(s.far)
	s.awaitLoaded("2 of 4")
	load.awaitMore() // with each site using other keys than the other
	s.give(s.near)

	refusals := s.together([]string{"token", route, "audit"}, func(name string) string { return s.refused("retire", name) })
	assert.Contains(t, refusals[0], "may be needed until")
	assert.Contains(t, refusals[1], "the gateway's latest message")
	assert.Contains(t, refusals[2], "may be needed until")
	s.give(s.Dir)
	s.await(`SELECT max(last_used_at) FILTER (WHERE state = 'active') > max(last_used_at) FILTER (WHERE state = 'previous') + interval '2 s' FROM keys WHERE name = '` + route + `'`)
	load.dropFirstTokens()
	// This stands in for the quarter of an hour in which the old tokens expire.
	s.exec(`UPDATE keys SET since = since - interval '16 min', last_used_at = last_used_at - interval '16 min' WHERE state = 'previous'`)
	s.exec(`UPDATE approvals SET created_at = created_at - interval '16 min' WHERE kind = 'operator'`)
	assert.Contains(t, s.refused("retire", "audit"), "invitations of operators that are still open")
	s.accept(invitation)

	s.steps("retire", everyKey...)
	for _, place := range []string{s.near, s.Dir, s.far} {
		s.give(place)
		load.awaitMore()
	}
	s.awaitLoaded("4 of 4")
	load.finish()

	s.checkOnRecord(console)
	timeline := drive.Must(s.Ops(drive.Support).GetTimelineWithResponse(t.Context(), cancelled))(t)
	assert.Contains(t, string(timeline.Body), `"operator_name":"`+s.Operators[drive.Maker].Name+`"`, "a pseudonym under the retired key")
	s.seal()
	assert.Contains(t, s.succeeds("verify"), "OK: no findings.")
	whole := s.export("whole", 1)
	var first, last int
	drive.Must(fmt.Sscanf(s.checkArchives(archives...), "OK: %d rows under checkpoints %d to %d", new(int), &first, &last))(t)
	s.checkArchives(append(archives, s.export("after", last+1))...)
	s.checkArchives(whole)
	s.checkRetiredKeysAreRefused(original, load.customers[0])
}

func (s sites) checkMistakesAreNamed() {
	assert.Contains(s.t, s.refused("add", "tokens"), "none of the keys, which are token, seal, audit, route/primary, route/alternate, push")
	assert.Contains(s.t, s.refused("retire", "seal"), "there is no previous key")
	assert.Contains(s.t, s.refused("add", "audit", "--from", filepath.Join(s.master, "push.secret")), "is not 64 hexadecimal digits")
	network := drive.Must(os.ReadFile(filepath.Join(s.master, "network", "network.yaml")))(s.t)
	oneSecret := filepath.Join(s.master, "network", "one-secret.yaml")
	s.replace(oneSecret, bytes.ReplaceAll(network, []byte("alternate.secret"), []byte("primary.secret")))
	assert.Contains(s.t, s.refused("add", route, "--network-file", oneSecret), "has the same file as route/alternate")
}

func (s sites) checkDamagedFilesAreNotUsed(load *traffic) {
	damaged := map[string]string{
		"keys/token-public.pem": s.farRead, "keys/audit.key": s.farWrite, "network/primary.secret": s.farWrite,
	}
	for file := range damaged {
		text := drive.Must(os.ReadFile(filepath.Join(s.master, file)))(s.t)
		s.replace(filepath.Join(s.far, file), text[:len(text)-30])
	}
	for file, metrics := range damaged {
		s.awaitMetric(metrics, fmt.Sprintf("wonjang_file_refused{file=%q} 1", filepath.Join(s.far, file)))
	}
	load.awaitMore()
}

// checkCertificatesAreRenewed moves the far site's listeners, and then a gateway, to a new authority.
func (s sites) checkCertificatesAreRenewed(load *traffic) {
	t, cert := s.t, filepath.Join(s.far, "tls.crt")
	open := s.connect(s.farListeners[0])
	s.replace(cert, s.renewed.cert) // and for now it does not match the key
	for _, metrics := range []string{s.farWrite, s.farRead} {
		s.awaitMetric(metrics, fmt.Sprintf("wonjang_file_refused{file=%q} 1", cert))
	}
	assert.True(t, s.first.presentedOn(s.connect(s.farListeners[0])))
	s.replace(filepath.Join(s.far, "tls.key"), s.renewed.key)
	for _, metrics := range []string{s.farWrite, s.farRead} {
		s.awaitMetric(metrics, fmt.Sprintf("wonjang_file_refused{file=%q} 0", cert))
		s.awaitMetric(metrics, fmt.Sprintf("wonjang_certificate_expiry_timestamp_seconds{file=%q} %g", cert, float64(s.renewed.expiry().Unix())))
	}
	for _, address := range s.farListeners {
		assert.True(t, s.renewed.presentedOn(s.connect(address)), address)
	}
	assert.Contains(t, s.askOver(open), "200 OK", "a connection from before goes on")

	s.replace(s.authorities, append(append([]byte{}, s.first.cert...), s.renewed.cert...))
	for _, writer := range s.writers {
		drive.Eventually(t, func(c *assert.CollectT) {
			log, err := os.ReadFile(writer.LogPath)
			require.NoError(c, err)
			assert.Contains(c, string(log), `"file":"`+s.authorities)
		})
	}
	s.gatewayIdentity.Store(&s.renewed)
	load.awaitMore()
}

func (s sites) cancelByAnOperator() (transfer string) {
	payer := s.NewCustomer(9)
	later := payer.Request(s.NewCustomer(0).Destination(), 9)
	later.ExecuteAt = new(time.Now().Add(24 * time.Hour))
	transfer = drive.TransferIn(payer.Send("later", later)).TransferID
	require.Equal(s.t, "200", drive.Result(s.Ops(drive.Maker).CancelTransferWithResponse(s.t.Context(), transfer)))
	return transfer
}

func (s sites) invite() opsclient.Approval {
	t := s.t
	asked := drive.Must(s.Ops(drive.Maker).CreateOperatorWithResponse(t.Context(), opsclient.NewOperator{Name: "newcomer", Roles: []opsclient.Role{"support"}, Reason: "Joins today"}))(t)
	require.NotNil(t, asked.JSON202, "%s", asked.Body)
	return *asked.JSON202
}

// accept presents the maker's half from before the rotation, and the checker's from after it.
func (s sites) accept(invitation opsclient.Approval) {
	t := s.t
	approved := drive.Must(s.Ops(drive.Checker).ApproveWithResponse(t.Context(), invitation.ApprovalID))(t)
	require.NotNil(t, approved.JSON200, "%s", approved.Body)
	require.Equal(t, "201", drive.Result(s.OpsWith("").AcceptInvitationWithResponse(t.Context(),
		opsclient.Invitation{Halves: []string{invitation.InvitationHalf, approved.JSON200.InvitationHalf}})))
}

// checkOnRecord uses a console session from before the rotation.
func (s sites) checkOnRecord(console func(path string) string) {
	t, page := s.t, console("/console/verifications")
	listed := drive.Must(s.Ops(drive.Support).ListKeysWithResponse(t.Context()))(t)
	states := map[string]string{}
	for _, key := range listed.JSON200.Items {
		states[key.Name] += " " + string(key.State)
		assert.Contains(t, page, key.Fingerprint)
	}
	for _, name := range everyKey {
		assert.Equal(t, " active retired", states[name], name)
		assert.Equal(t, []string{"key.add", "key.activate", "key.retire"}, drive.Column[string](s.Bank,
			`SELECT action FROM audit_events WHERE object_type = 'key' AND decision = 'allowed' AND details ->> 'name' = $1 ORDER BY id`, name), name)
	}
	assert.Equal(t, " active", states["route/alternate"])
}

func (s sites) checkRetiredKeysAreRefused(original string, customer *drive.Customer) {
	t, ctx := s.t, s.t.Context()
	for _, site := range s.front.sites {
		assert.Regexp(t, `^401 .*invalid_token`, call(ctx, s.web, site["write"]+"/v1/limits", customer.Token, ""))
		assert.Regexp(t, `^401 .*invalid_token`, call(ctx, s.web, site["read"]+"/v1/accounts", customer.Token, ""))

		mac := hmac.New(sha256.New, []byte(s.RouteSecret("primary")))
		mac.Write([]byte("credits\n<Document/>"))
		request := drive.Must(http.NewRequestWithContext(ctx, http.MethodPost, site["network"]+"/network/v1/routes/primary/credits", strings.NewReader("<Document/>")))(t)
		request.Header.Set("Wonjang-Signature", hex.EncodeToString(mac.Sum(nil)))
		reply, err := s.web.Do(request)
		require.NoError(t, err)
		require.NoError(t, reply.Body.Close())
		assert.Equal(t, http.StatusUnauthorized, reply.StatusCode)
	}

	oldKeys := filepath.Join(original, "keys")
	said, ok := s.run("verify", "--keys-dir", oldKeys)
	assert.False(t, ok)
	assert.Contains(t, said, "is an old copy")

	// Whoever has the old keys and the database writes a record with one, and signs a checkpoint with another.
	s.succeeds("init", "--keys-dir", oldKeys, "--operator", "thief")
	s.seal()
	for _, writer := range s.writers {
		writer.Stop()
	}
	oldSeal := drive.Must(keyfile.Open("", filepath.Join(oldKeys, "seal-signing.pem"), keyfile.PrivatePEM))(t).Ring().Active()
	newest := drive.Column[string](s.Bank, `SELECT statement FROM checkpoints ORDER BY number DESC LIMIT 1`)[0]
	s.exec(fmt.Sprintf(`SET LOCAL session_replication_role = replica; UPDATE checkpoints SET signature = '\x%x' WHERE number = (SELECT max(number) FROM checkpoints)`,
		ed25519.Sign(oldSeal.Private, []byte(newest+"\n"))))
	said, ok = s.run("verify")
	assert.False(t, ok)
	assert.Regexp(t, `(?m)^audit: .*"operator.add".* does not match its keyed hash`, said)
	assert.Regexp(t, `(?m)^seals: .* was signed with the key `+oldSeal.ID+`, which was retired after checkpoint`, said)
	assert.Contains(t, said, "findings: 2,")
}

func (s sites) export(name string, first int) string {
	s.seal()
	path := filepath.Join(s.master, name+".jsonl.gz")
	s.succeeds("export", "--out", path, "--first", fmt.Sprint(first))
	return path
}

// checkArchives has nothing but the public file.
func (s sites) checkArchives(archives ...string) string {
	command := s.Command(s.t.Context(), sandbox.WriteProgram, append([]string{"check-archive", "--public-key", filepath.Join(s.master, "keys", "seal-public.pem")}, archives...)...)
	command.Env = []string{}
	said, err := command.CombinedOutput()
	require.NoError(s.t, err, "%s", said)
	return string(said)
}
