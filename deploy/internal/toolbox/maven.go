package toolbox

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// fetcher fills a folder inside work, and returns it.
type fetcher func(work string, maven func(args ...string) error, java string) (fetched string, err error)

// fetchWithMaven makes a folder unless it is there, and returns the path of java.
func (t Toolbox) fetchWithMaven(ctx context.Context, what, folder string, fetch fetcher) (java string, err error) {
	java, maven, err := t.javaAndMaven(ctx)
	if err != nil {
		return "", err
	}
	unlock, err := t.lock(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	if _, err := os.Stat(folder); err == nil {
		return java, nil
	}
	fmt.Fprintf(t.Progress, "Fetching %s with Maven into %s\n", what, folder)
	work, err := os.MkdirTemp(t.Dir, "maven")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	fetched, err := fetch(work, func(args ...string) error {
		return run(ctx, append([]string{"env", "JAVA_HOME=" + filepath.Dir(filepath.Dir(java)), maven, "--batch-mode", "--quiet"}, args...)...)
	}, java)
	if err != nil {
		return "", err
	}
	return java, os.Rename(fetched, folder) // only a whole folder gets the name
}

func (t Toolbox) javaAndMaven(ctx context.Context) (java, maven string, err error) {
	env := filepath.Join(t.Dir, "java")
	jdk := need{
		what: "Java 17 or later, with Maven", conda: []string{"openjdk=17", "maven"}, apt: []string{"default-jre-headless", "maven"}, env: env,
	}
	jdk.find = func() (string, bool) {
		mavens := candidates("mvn", env)
		for _, java := range candidates("java", env) {
			if len(mavens) > 0 && majorVersion(ctx, java) >= 17 {
				maven = mavens[0]
				return java, true
			}
		}
		return "", false
	}
	java, err = t.ensure(ctx, jdk)
	return java, maven, err
}
