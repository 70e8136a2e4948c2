package toolbox

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
)

// KafkaVersion is the release of Apache Kafka that kafka-pom.xml names.
const KafkaVersion = "4.4.0"

//go:embed kafka-pom.xml
var kafkaPOM []byte

// ApacheKafka returns the path of java, and the class path of Apache Kafka.
func (t Toolbox) ApacheKafka(ctx context.Context) (java, classPath string, err error) {
	env := filepath.Join(t.Dir, "java")
	jdk := need{
		what: "Java 17 or later, with Maven", conda: []string{"openjdk=17", "maven"}, apt: []string{"default-jre-headless", "maven"}, env: env,
	}
	var maven string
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
	if java, err = t.ensure(ctx, jdk); err != nil {
		return "", "", err
	}
	libs := filepath.Join(t.Dir, "kafka-"+KafkaVersion)
	return java, filepath.Join(libs, "*"), t.fetchKafka(ctx, java, maven, libs)
}

func (t Toolbox) fetchKafka(ctx context.Context, java, maven, libs string) error {
	unlock, err := t.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Stat(libs); err == nil {
		return nil
	}
	fmt.Fprintf(t.Progress, "Fetching Apache Kafka %s with Maven into %s\n", KafkaVersion, libs)
	work, err := os.MkdirTemp(t.Dir, "maven")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	pom, fetched := filepath.Join(work, "pom.xml"), filepath.Join(work, "libs")
	if err := os.WriteFile(pom, kafkaPOM, 0o600); err != nil {
		return err
	}
	if err := run(ctx, "env", "JAVA_HOME="+filepath.Dir(filepath.Dir(java)), maven, "--batch-mode", "--quiet", "--file", pom,
		"dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory="+fetched); err != nil {
		return err
	}
	return os.Rename(fetched, libs) // only a whole set of libraries gets the name
}
