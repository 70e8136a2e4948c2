package migrations

var UpWith = up
