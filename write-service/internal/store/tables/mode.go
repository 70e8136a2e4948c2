package tables

import (
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
)

// Terms is the view of the operating mode that is in force. Every batch reads it, and none changes it.
var Terms = describe("mode_in_force", "mode", nil,
	text("mode", func(t *mode.Terms) *mode.Mode { return &t.Mode }),
	plain("transfers_per_second", "integer", func(t *mode.Terms) *int { return &t.TransfersPerSecond }),
	plain("inquiring", "text[]", func(t *mode.Terms) *[]string { return &t.Inquiring }),
	plain("open", "text[]", func(t *mode.Terms) *[]string { return &t.Open }),
	plain("since", "timestamptz", func(t *mode.Terms) *time.Time { return &t.Since }),
)
