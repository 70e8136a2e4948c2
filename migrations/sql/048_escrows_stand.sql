-- +goose Up

ALTER TABLE device_details
    ADD escrows_stand boolean NOT NULL DEFAULT false; -- only its customer has revoked it, so its escrows are still paid
GRANT UPDATE (escrows_stand) ON device_details TO wonjang_writer;
