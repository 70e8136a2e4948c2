package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"

	"github.com/wonjang/wonjang/deploy/internal/simulator"
	"github.com/wonjang/wonjang/shared/service"
)

type networkCommand struct {
	Settings string `required:"" type:"path"`
}

func (c networkCommand) Run(ctx context.Context, log *slog.Logger) error {
	settings, err := os.ReadFile(c.Settings)
	if err != nil {
		return err
	}
	var config simulator.Config
	if err := json.Unmarshal(settings, &config); err != nil {
		return fmt.Errorf("%s: %w", c.Settings, err)
	}
	go service.TuneCollector(ctx)
	return simulator.Run(ctx, config, log)
}
