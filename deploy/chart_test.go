//go:build long

package deploy_test

import (
	"bytes"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Ingress  []struct{ Ports []struct{ Port string } }
		Egress   []struct{ Ports []struct{ Port int } }
		Template struct {
			Spec struct {
				Containers []struct {
					Image   string
					Args    []string
					Env     []struct{ Name, Value string }
					EnvFrom []map[string]struct{ Name string } `yaml:"envFrom"`
					Rest    map[string]any                     `yaml:",inline"`
				}
			}
		}
	}
}

const chart = "helm/wonjang"

func render(t *testing.T, args ...string) (all []manifest) {
	t.Helper()
	text := output(t, must(tools().Helm(t.Context()))(t), append([]string{"template", "wonjang", chart}, args...)...)
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var m manifest
		err := documents.Decode(&m)
		if errors.Is(err, io.EOF) {
			return all
		}
		require.NoError(t, err)
		all = append(all, m)
	}
}

func TestLongTheChartOpensOnlyWhatItIsToldTo(t *testing.T) {
	open := func(args ...string) (ports []string) {
		for _, m := range render(t, args...) {
			for _, rule := range m.Spec.Ingress {
				ports = append(ports, rule.Ports[0].Port)
			}
		}
		return ports
	}
	assert.Equal(t, []string{"customers"}, open())
	assert.Equal(t, []string{"customers", "operators"}, open("--set-json", `networkPolicy.operators=[{"ipBlock": {"cidr": "10.0.0.0/8"}}]`))
	assert.Empty(t, open("--set-json", `networkPolicy.customers=[]`))
}

func only(t *testing.T, kind string, all []manifest) manifest {
	t.Helper()
	found := slices.DeleteFunc(all, func(m manifest) bool { return m.Kind != kind })
	require.Len(t, found, 1)
	return found[0]
}

func TestLongTheChartKeepsItsOwnEgressBesideMore(t *testing.T) {
	var first []int
	for _, rule := range only(t, "NetworkPolicy", render(t, "--set", "networkPolicy.extraEgress[0].ports[0].port=4318")).Spec.Egress {
		first = append(first, rule.Ports[0].Port)
	}
	assert.Equal(t, []int{53, 5432, 4318}, first)
}

func TestLongTheMigrationCanTrustAPrivateAuthority(t *testing.T) {
	job := only(t, "Job", render(t, "--set", "secrets.writeFiles=files,settings.both.SSL_CERT_FILE=/etc/wonjang/files/ca.pem"))
	container := job.Spec.Template.Spec.Containers[0]
	assert.Equal(t, []struct{ Name, Value string }{{"SSL_CERT_FILE", "/etc/wonjang/files/ca.pem"}}, container.Env)
	assert.Equal(t, []any{map[string]any{"name": "files", "mountPath": "/etc/wonjang/files", "readOnly": true}}, container.Rest["volumeMounts"])
}

func TestLongTheChartIgnoresNoValue(t *testing.T) {
	helm := must(tools().Helm(t.Context()))(t)
	for setting, complaint := range map[string]string{
		"networkPolicy.operator=x": "operator", "roles.write-api.replica=3": "replica", "image.tag=v1": "image", "settings.read.WONJANG_LISTEN=:1": "sets WONJANG_LISTEN itself",
		"settings.both.WONJANG_ROLES=api": "sets WONJANG_ROLES itself", "settings.both.WONJANG_TLS_CERT=x": "secrets.tls", "settings.write.WONJANG_BANK_CODE=16": "WONJANG_BANK_CODE",
		"settings.both.WONJANG_KAFKA_PASSWORD=x": "Secret", "settings.both.WONJANG_REDIS_URL=redis://:x@redis": "Secret", "images.write=registry:5000/write:v1": "/images/write",
		"secrets.write=": "/secrets/write", "networkPolicy.operators[0].namespaceSelector.team=staff": "team", "networkPolicy.extraEgress[0].port=4318": "port",
	} {
		said, err := exec.CommandContext(t.Context(), helm, "template", "wonjang", chart, "--set", setting).CombinedOutput()
		require.Error(t, err, setting)
		assert.Contains(t, string(said), complaint)
	}
	for _, m := range render(t, "--set-json", `settings.read={"WONJANG_MAX_STREAMS": "2000000", "WONJANG_KAFKA_BROKERS": "other:9092", "WONJANG_KAFKA_TLS": "false"}`, "--set-string", "settings.both.WONJANG_KAFKA_TLS=true") {
		if m.Kind == "ConfigMap" && m.Metadata.Name == "read-service" {
			assert.Subset(t, m.Data, map[string]string{"WONJANG_MAX_STREAMS": "2000000", "WONJANG_KAFKA_BROKERS": "other:9092", "WONJANG_KAFKA_TLS": "false"})
		}
	}
}

func TestLongTheChartFitsThePrograms(t *testing.T) {
	var workloads []manifest
	var budgets, roles []string
	// The Secrets are the deployer's, with what the manual says to put in them.
	variablesIn := map[string][]string{
		"migrate": {"WONJANG_OWNER_DATABASE_URL"}, "write-service": {"WONJANG_DATABASE_URL", "WONJANG_REDIS_URL"}, "read-service": {"WONJANG_DATABASE_URL", "WONJANG_REDIS_URL"},
	}
	for _, m := range render(t, "--set", "secrets.tls=tls") {
		switch m.Kind {
		case "Deployment", "Job":
			workloads = append(workloads, m)
		case "PodDisruptionBudget":
			budgets = append(budgets, m.Metadata.Name)
		}
		for variable := range m.Data {
			variablesIn[m.Metadata.Name] = append(variablesIn[m.Metadata.Name], variable)
		}
	}

	for _, m := range workloads {
		require.Len(t, m.Spec.Template.Spec.Containers, 1)
		container := m.Spec.Template.Spec.Containers[0]
		program, _, _ := strings.Cut(filepath.Base(container.Image), ":")
		var variables []string
		for _, source := range container.EnvFrom {
			variables = append(variables, variablesIn[source["configMapRef"].Name+source["secretRef"].Name]...)
		}
		checkSettings(t, program, container.Args, variables)
		if m.Kind == "Deployment" {
			roles = append(roles, program+" "+container.Args[1])
			assert.Contains(t, budgets, m.Metadata.Name)
			assert.Contains(t, container.Rest, "readinessProbe")
			assert.Contains(t, container.Rest, "livenessProbe")
		}
	}
	assert.ElementsMatch(t, []string{
		"write-service --roles=api", "write-service --roles=ops", "write-service --roles=relay", "write-service --roles=worker",
		"read-service --roles=api", "read-service --roles=projector",
	}, roles)
}
