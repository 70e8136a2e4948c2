package toolbox

import (
	"bytes"
	"context"
	"os/exec"
	"path/filepath"
)

// Kubectl returns the path of kubectl.
func (t Toolbox) Kubectl(ctx context.Context) (string, error) {
	env, packages := filepath.Join(t.Dir, "kubectl"), []string{"kubernetes-client"}
	return t.ensure(ctx, need{what: "kubectl", conda: packages, apt: packages, env: env, find: first("kubectl", env)})
}

// Helm returns the path of helm, which Debian does not package.
func (t Toolbox) Helm(ctx context.Context) (string, error) {
	return t.fromConda(ctx, "helm", "helm", "kubernetes-helm")
}

// KubernetesServer returns the folder of kube-apiserver and kube-controller-manager, which Debian does not package.
func (t Toolbox) KubernetesServer(ctx context.Context) (string, error) {
	server, err := t.fromConda(ctx, "kube-apiserver", "kubernetes", "kubernetes-server")
	return filepath.Dir(server), err
}

// Buildah returns the path of buildah. conda-forge's lacks the helpers that it needs.
func (t Toolbox) Buildah(ctx context.Context) (string, error) {
	env, packages := filepath.Join(t.Dir, "buildah"), []string{"buildah"}
	return t.ensure(ctx, need{what: "buildah", apt: packages, env: env, find: first("buildah", env)})
}

// Compose returns the path of the program behind `docker compose`, which needs no engine to read a file.
func (t Toolbox) Compose(ctx context.Context) (string, error) {
	env, packages := filepath.Join(t.Dir, "compose"), []string{"docker-compose"}
	return t.ensure(ctx, need{what: "Docker Compose 2 or later", conda: packages, apt: packages, env: env, find: func() (string, bool) {
		for _, compose := range candidates("docker-compose", env, "/usr/lib*/docker/cli-plugins/docker-compose") {
			// conda-forge's build has no version number, but only version 1 calls itself "docker-compose".
			if version, _ := exec.CommandContext(ctx, compose, "--version").Output(); bytes.HasPrefix(version, []byte("Docker Compose")) {
				return compose, true
			}
		}
		return "", false
	}})
}
