scope: wonjang{{if .Restore}}-restored{{end}}
name: {{.Site.Name}}
restapi: {listen: "{{.Site.Address 8008}}", connect_address: "{{.Site.Address 8008}}"}
etcd3: {hosts: "{{join .Etcds ","}}"}
tags:
  nofailover: {{eq .Site .Cluster.Witness}}

bootstrap:
  dcs:
    # The shortest lease that Patroni allows. Most of a fail-over's time is spent waiting for it to end.
    ttl: 20
    loop_wait: 1
    retry_timeout: 6
    # Every commit waits for both standbys, so either has everything. One is enough while the other is away, and none never is.
    synchronous_mode: true
    synchronous_mode_strict: true
    synchronous_node_count: 2
    # A primary that has lost its standbys may never finish stopping. A session that had a temporary table,
    # as a statement's upload does, drops it as it ends, and that commit waits for a standby too.
    primary_stop_timeout: 10
    postgresql:
      use_pg_rewind: true
      parameters:
        max_connections: 500 # enough for the chart's pods, during an upgrade too
        wal_keep_size: 1GB # for pg_rewind
        # Commits wait until a standby that has fallen silent is given up.
        wal_sender_timeout: 5s
        wal_receiver_timeout: 5s
        # A new primary takes no commit until a standby has found it.
        wal_retrieve_retry_interval: 200ms
        archive_mode: "on"
        log_error_verbosity: terse # an error's detail quotes the row
  initdb: [{encoding: UTF8}, {locale: C}, data-checksums]
{{- if .Restore}}
  method: pgbackrest
  pgbackrest:
    command: {{.Programs.PgBackRest}} --config={{.Site.Dir}}/pgbackrest.conf --stanza=wonjang --type=time "--target={{.Restore.Target}}" --target-action=promote restore
    keep_existing_recovery_conf: true
    no_params: true
{{- end}}

postgresql:
  listen: "{{.Site.Address 5432}}"
  connect_address: "{{.Site.Address 5432}}"
  bin_dir: {{.Programs.Postgres}}
  data_dir: {{.Site.Dir}}/data/postgres
  pgpass: {{.Site.Dir}}/pgpass
  authentication:
    superuser: {username: owner, password: "{{.Cluster.OwnerPassword}}"}
    replication: {username: replicator, password: "{{.Cluster.OwnerPassword}}"}
  pg_hba:
    - local all owner trust # for pgBackRest
    - host all all 10.19.0.0/16 scram-sha-256
    - host replication replicator 10.19.0.0/16 scram-sha-256
  basebackup: {checkpoint: fast}
  parameters:
    # The same as Patroni's name, which is what synchronous_standby_names lists. Without it, no promotion can be proven.
    wonjang.server_name: {{.Site.Name}}
    unix_socket_directories: {{.Site.Dir}}
    archive_command: {{.Programs.PgBackRest}} --config={{.Site.Dir}}/pgbackrest.conf --stanza=wonjang archive-push %p
