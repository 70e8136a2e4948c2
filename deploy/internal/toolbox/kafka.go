package toolbox

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
)

// KafkaVersion is the release of Apache Kafka that kafka-pom.xml names.
const KafkaVersion = "4.4.0"

//go:embed kafka-pom.xml
var kafkaPOM []byte

// ApacheKafka returns the path of java, and the class path of Apache Kafka.
func (t Toolbox) ApacheKafka(ctx context.Context) (java, classPath string, err error) {
	libs := filepath.Join(t.Dir, "kafka-"+KafkaVersion)
	java, err = t.fetchWithMaven(ctx, "Apache Kafka "+KafkaVersion, libs, func(work string, maven func(...string) error, _ string) (string, error) {
		pom, fetched := filepath.Join(work, "pom.xml"), filepath.Join(work, "libs")
		if err := os.WriteFile(pom, kafkaPOM, 0o600); err != nil {
			return "", err
		}
		return fetched, maven("--file", pom, "dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory="+fetched)
	})
	return java, filepath.Join(libs, "*"), err
}
