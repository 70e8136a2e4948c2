package cluster

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/wonjang/wonjang/deploy/internal/part"
)

// nobody is who PostgreSQL and its tools run as, since they refuse root.
const nobody = 65534

//go:embed settings
var settingsFiles embed.FS

var settings = template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).ParseFS(settingsFiles, "settings/*"))

// Site is one data centre, with one host.
type Site struct {
	Name, Host string
	Number     int
	// Patroni's part includes its PostgreSQL. The witness has no Redis.
	Etcd, Patroni, Kafka, Redis, Sentinel *part.Part
	// Services are the bank's own, which start and stop with the site.
	Services []*part.Part

	cluster *Cluster
}

func (c *Cluster) newSite(name string, number int) *Site {
	s := &Site{Name: name, Number: number, cluster: c}
	s.Host = s.inSubnet(2)
	return s
}

// Address returns a port's address at the site.
func (s *Site) Address(port int) string { return net.JoinHostPort(s.Host, strconv.Itoa(port)) }

// Dir holds the site's settings, and has its disk mounted as "data".
func (s *Site) Dir() string { return filepath.Join(root, s.Name) }

func (s *Site) dataDir() string { return filepath.Join(s.Dir(), "data") }

func (s *Site) parts() []*part.Part {
	return slices.DeleteFunc(append([]*part.Part{s.Etcd, s.Patroni, s.Kafka, s.Redis, s.Sentinel}, s.Services...), func(p *part.Part) bool { return p == nil })
}

// Start starts whatever of the site is not running.
func (s *Site) Start(ctx context.Context) error {
	return each(s.parts(), func(p *part.Part) error { return p.Start(ctx) })
}

func (s *Site) kill() {
	_ = each(s.parts(), func(p *part.Part) error { p.Kill(); return nil })
}

// Enter changes a command so that it runs in the site's network.
func (s *Site) Enter(cmd *exec.Cmd) *exec.Cmd {
	cmd.Args = append([]string{"nsenter", "--net=" + s.namespace(), cmd.Path}, cmd.Args[1:]...)
	path, err := exec.LookPath("nsenter")
	cmd.Path, cmd.Err = path, errors.Join(cmd.Err, err)
	return cmd
}

// command returns a command that runs at the site, with none of the user's settings for PostgreSQL and the rest.
func (s *Site) command(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = s.Dir(), []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8", "TZ=UTC", "HOME=" + s.Dir()}
	return s.Enter(cmd)
}

func asNobody(argv ...string) []string {
	return append([]string{"setpriv", fmt.Sprint("--reuid=", nobody), fmt.Sprint("--regid=", nobody), "--clear-groups"}, argv...)
}

// describe returns a part that is ready once it listens on a port. Whether it has joined its peers is a matter of the cluster's health.
func (s *Site) describe(ctx context.Context, name string, port int, argv ...string) *part.Part {
	name = s.Name + "-" + name
	return &part.Part{
		Name: name, Address: s.Address(port), LogPath: filepath.Join(s.cluster.Dir, "logs", name+".log"),
		Command: func() *exec.Cmd { return s.command(context.WithoutCancel(ctx), argv...) },
		Ready: func(ctx context.Context) error {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.Address(port))
			if err != nil {
				return err
			}
			return conn.Close()
		},
	}
}

// configure writes one of the files in the folder "settings" for the site, and returns its path.
func (s *Site) configure(name string) (path string, err error) {
	c := s.cluster
	var text bytes.Buffer
	if err := settings.ExecuteTemplate(&text, name, map[string]any{
		"Site": s, "Cluster": c, "Etcds": c.addresses(etcdPort), "Programs": c.programs, "Repository": repository, "Restore": c.restore,
	}); err != nil {
		return "", err
	}
	path = filepath.Join(s.Dir(), name)
	return path, errors.Join(os.WriteFile(path, text.Bytes(), 0o600), os.Chown(path, nobody, nobody))
}
