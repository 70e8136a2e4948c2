-- +goose Up

ALTER TABLE operating_mode ADD set_by uuid; -- the admin who last set it; NULL if the bank did so itself
