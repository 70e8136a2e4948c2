package toolbox

import (
	"context"
	"path/filepath"
)

// KeycloakVersion is the release of Keycloak that tests sign staff in through.
const KeycloakVersion = "26.4.7"

// Keycloak returns the path of java, and the folder of Keycloak, built to keep its data in memory.
func (t Toolbox) Keycloak(ctx context.Context) (java, home string, err error) {
	home = filepath.Join(t.Dir, "keycloak-"+KeycloakVersion)
	java, err = t.fetchWithMaven(ctx, "Keycloak "+KeycloakVersion, home, func(work string, maven func(...string) error, java string) (string, error) {
		if err := maven("dependency:copy", "-Dartifact=org.keycloak:keycloak-quarkus-dist:"+KeycloakVersion+":tar.gz", "-DoutputDirectory="+work); err != nil {
			return "", err
		}
		if err := run(ctx, "tar", "-xzf", filepath.Join(work, "keycloak-quarkus-dist-"+KeycloakVersion+".tar.gz"), "-C", work); err != nil {
			return "", err
		}
		fetched := filepath.Join(work, filepath.Base(home))
		return fetched, run(ctx, "env", "JAVA="+java, "JAVA_OPTS_APPEND=-XX:TieredStopAtLevel=1", filepath.Join(fetched, "bin", "kc.sh"), "build", "--db=dev-mem")
	})
	return java, home, err
}
