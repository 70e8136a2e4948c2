//go:build long && deploy

package deploy_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/testbed"
)

// controlPlane is a real kube-apiserver, with its etcd and its controllers. It has no node, so pods are admitted and never run.
type controlPlane struct {
	t          *testing.T
	dir        string
	kubeconfig string
}

func newControlPlane(t *testing.T) controlPlane {
	t.Helper()
	p, programs := controlPlane{t: t, dir: t.TempDir()}, must(tools().KubernetesServer(t.Context()))(t)
	etcd, api, token := "http://"+testbed.FreeAddress(t), testbed.FreeAddress(t), rand.Text()
	identity, _ := testbed.SelfSigned(t, time.Hour)
	p.kubeconfig = p.write("kubeconfig", fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: test,
		clusters: [{name: test, cluster: {server: "https://%s", certificate-authority: %q}}], users: [{name: test, user: {token: %s}}],
		contexts: [{name: test, context: {cluster: test, user: test, namespace: wonjang}}]}`, api, identity, token))
	host, port, _ := net.SplitHostPort(api)
	atOnce := func(context.Context) error { return nil }

	p.start(atOnce, must(tools().Etcd(t.Context()))(t), "--data-dir", filepath.Join(p.dir, "etcd"),
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd, "--listen-peer-urls", "http://"+testbed.FreeAddress(t))
	p.start(func(context.Context) error { return p.kubectl("get", "--raw", "/readyz").Run() }, filepath.Join(programs, "kube-apiserver"),
		"--etcd-servers", etcd, "--bind-address", host, "--advertise-address", host, "--secure-port", port, "--endpoint-reconciler-type=none",
		"--tls-cert-file", identity, "--tls-private-key-file", identity, "--token-auth-file", p.write("tokens", token+",test,test,system:masters"),
		"--service-account-key-file", identity, "--service-account-signing-key-file", identity, "--service-account-issuer", "https://"+api,
		"--service-cluster-ip-range", "10.96.0.0/24", "--authorization-mode=RBAC")
	p.start(atOnce, filepath.Join(programs, "kube-controller-manager"), "--kubeconfig", p.kubeconfig, "--secure-port=0", "--leader-elect=false",
		"--controllers=deployment,replicaset,job,serviceaccount,disruption,garbagecollector")
	return p
}

func (p controlPlane) write(name, text string) (path string) {
	path = filepath.Join(p.dir, name)
	require.NoError(p.t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "\t", " ")), 0o600))
	return path
}

func (p controlPlane) start(ready func(context.Context) error, program string, args ...string) {
	server := &part.Part{
		Name: filepath.Base(program), LogPath: filepath.Join(p.dir, filepath.Base(program)+".log"), Ready: ready,
		Command: func() *exec.Cmd { return exec.CommandContext(context.Background(), program, args...) },
	}
	p.t.Cleanup(server.Kill)
	require.NoError(p.t, server.Start(p.t.Context()))
}

// client never reads the user's own kubeconfig, which may name a real cluster.
func (p controlPlane) client(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), program, args...)
	cmd.Env = []string{"KUBECONFIG=" + p.kubeconfig, "HOME=" + p.dir}
	return cmd
}

func (p controlPlane) kubectl(args ...string) *exec.Cmd {
	return p.client(must(tools().Kubectl(p.t.Context()))(p.t), args...)
}

func (p controlPlane) helm(args ...string) {
	outputOf(p.t, p.client(must(tools().Helm(p.t.Context()))(p.t), args...))
}

func (p controlPlane) list(kind, field string) []string {
	return strings.Fields(string(outputOf(p.t, p.kubectl("get", kind, "--output", "jsonpath={.items[*]"+field+"}"))))
}

func TestShippedChartIsAdmittedByKubernetes(t *testing.T) {
	p := newControlPlane(t)
	outputOf(t, p.kubectl("create", "namespace", "wonjang"))
	outputOf(t, p.kubectl("label", "namespace", "wonjang", "pod-security.kubernetes.io/enforce=restricted"))
	said, err := p.kubectl("run", "unrestricted", "--image=none", `--overrides={"spec": {"serviceAccountName": "default"}}`).CombinedOutput()
	require.Error(t, err, "a pod that breaks the standard is refused: %s", said)

	p.helm("install", "wonjang", chart, "--set", "images.tag=v1")
	pods := func(c *assert.CollectT, image string) int {
		images := p.list("pods", ".spec.containers[0].image")
		assert.NotEmpty(c, images)
		return strings.Count(strings.Join(images, " ")+" ", image+" ")
	}
	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, 4*2+1, pods(c, "write-service:v1"), "two for each role, and the migration")
		assert.Equal(c, 2*2, pods(c, "read-service:v1"))
	})
	assert.Equal(t, []string{"customers"}, p.list("networkpolicies", ".spec.ingress[*].ports[*].port"))
	assert.ElementsMatch(t, []string{"read-api", "write-api", "write-network", "write-ops"}, p.list("services", ".metadata.name"))

	p.helm("upgrade", "wonjang", chart, "--set", "images.tag=v2,secrets.tls=tls,secrets.writeFiles=files,secrets.readFiles=files,podAnnotations.team=bank",
		"--set-json", `networkPolicy.metrics=[{"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "monitoring"}}}]`)
	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, 4+1, pods(c, "write-service:v2"), "one more for each role, and a new migration")
		assert.Equal(c, 4*2, pods(c, "write-service:v1"), "the old ones stay until those are ready")
	})
	assert.Equal(t, []string{"customers", "metrics"}, p.list("networkpolicies", ".spec.ingress[*].ports[*].port"))

	// The last Job is still there, and its pod cannot be changed.
	p.helm("upgrade", "wonjang", chart, "--reuse-values", "--set", "settings.both.SSL_CERT_FILE=/etc/wonjang/files/ca.pem,nodeSelector.site=a,podLabels.team=bank,tolerations[0].operator=Exists")
	assert.Equal(t, []string{"SSL_CERT_FILE"}, p.list("jobs", ".spec.template.spec.containers[0].env[*].name"))

	p.helm("uninstall", "wonjang")
	assert.Empty(t, p.list("deployments", ".metadata.name"))
	assert.Equal(t, []string{"checkpoints"}, p.list("persistentvolumeclaims", ".metadata.name"))
	assert.Empty(t, p.list("persistentvolumeclaims", ".metadata.deletionTimestamp"))
}
