package testbed

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/wonjang/wonjang/deploy/internal/part"
)

// NewKeycloak starts a Keycloak that is the test's alone, with one realm in Keycloak's JSON, and returns the realm's issuer.
// It has no cluster and no management listener. It listens on 127.0.0.1 and calls itself localhost,
// which to a browser is another site than the bank's, as a real provider is.
func NewKeycloak(t testing.TB, realm string, definition []byte) (issuer string, server *part.Part) {
	t.Helper()
	java, installed, err := tools().Keycloak(t.Context())
	must(0, err)(t)
	home, address := t.TempDir(), FreeAddress(t)
	imports := filepath.Join(home, "data", "import")
	must(0, os.MkdirAll(imports, 0o700))(t)
	must(0, os.WriteFile(filepath.Join(imports, realm+"-realm.json"), definition, 0o600))(t)
	for _, folder := range []string{"lib", "providers"} {
		must(0, os.Symlink(filepath.Join(installed, folder), filepath.Join(home, folder)))(t)
	}
	host, port, _ := net.SplitHostPort(address)
	site := "http://localhost:" + port
	server = &part.Part{
		Name: "keycloak", Address: address, LogPath: filepath.Join(home, "keycloak.log"),
		Command: func() *exec.Cmd {
			return exec.CommandContext(t.Context(), java, "-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dkc.home.dir="+home,
				"-Djava.util.concurrent.ForkJoinPool.common.threadFactory=io.quarkus.bootstrap.forkjoin.QuarkusForkJoinWorkerThreadFactory",
				"-cp", filepath.Join(home, "lib", "quarkus-run.jar"), "io.quarkus.bootstrap.runner.QuarkusEntryPoint",
				"start", "--optimized", "--import-realm", "--cache=local", "--http-enabled=true", "--http-host="+host, "--http-port="+port, "--hostname="+site)
		},
		Ready: func(ctx context.Context) error { return answers(ctx, "http://"+address+"/realms/"+realm) },
	}
	t.Cleanup(server.Kill)
	// It needs some 20 s of a processor, which on a busy machine is longer than Start waits. Another call goes on waiting.
	err = server.Start(t.Context())
	for tries := 1; errors.Is(err, context.DeadlineExceeded) && tries < 4; tries++ {
		err = server.Start(t.Context())
	}
	must(0, err)(t)
	return site + "/realms/" + realm, server
}

func answers(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", address, reply.Status)
	}
	return nil
}
