package service

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/wonjang/wonjang/shared/telemetry"
)

// Main parses the command line into commands, and runs the one that it names.
// Every flag is also a WONJANG_ environment variable. A command's Run may take
// a *slog.Logger, and a context.Context that ends on SIGINT, SIGTERM or SIGHUP.
func Main(name, description string, commands any) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	var common struct {
		LogLevel slog.Level       `default:"info" help:"debug, info, warn or error."`
		Version  kong.VersionFlag `env:"-" help:"Print the version."`
	}
	command := kong.Parse(commands, kong.Name(name), kong.Description(description), kong.Embed(&common), kong.Vars{"version": name + " " + versionText()},
		kong.DefaultEnvars("WONJANG"), kong.BindTo(ctx, (*context.Context)(nil)))
	log := telemetry.NewLogger(name, common.LogLevel)
	for _, variable := range unknownVariables(command.Model) {
		log.WarnContext(ctx, "this variable is none of the program's settings, and is ignored; --help lists them", "variable", variable)
	}
	command.FatalIfErrorf(command.Run(log))
}

// unknownVariables returns the WONJANG_ variables that no command reads. They are not
// an error, since both services may be given one file of settings.
func unknownVariables(program *kong.Application) (unknown []string) {
	var known []string
	_ = kong.Visit(program, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok {
			known = append(known, flag.Envs...)
		}
		return next(nil)
	})
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "WONJANG_") && !slices.Contains(known, name) {
			unknown = append(unknown, name)
		}
	}
	return unknown
}
