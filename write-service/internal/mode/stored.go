package mode

// Columns are the terms' columns in mode_in_force.
const Columns = ` mode, transfers_per_second, inquiring, open `

// Fields returns where Columns are scanned to.
func (t *Terms) Fields() []any { return []any{&t.Mode, &t.TransfersPerSecond, &t.Inquiring, &t.Open} }
