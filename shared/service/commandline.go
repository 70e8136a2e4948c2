package service

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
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

	var logging struct {
		LogLevel slog.Level `default:"info" help:"debug, info, warn or error."`
	}
	command := kong.Parse(commands, kong.Name(name), kong.Description(description), kong.Embed(&logging),
		kong.DefaultEnvars("WONJANG"), kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run(telemetry.NewLogger(name, logging.LogLevel)))
}
