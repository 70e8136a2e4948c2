# One of everything, on one machine. Only the APIs are published, and only on loopback.
# Before the first start, put your own OWNER_PASSWORD, WRITE_PASSWORD and READ_PASSWORD,
# of letters and digits, in a file named .env beside this one.
name: wonjang

x-hardened: &hardened
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-write-image: &write-image
  <<: *hardened
  build: {context: ../.., dockerfile: deploy/containers/Dockerfile, target: write-service}

x-health: &health {interval: 2s, timeout: 10s, retries: 60}

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_DB: wonjang
      POSTGRES_USER: wonjang_owner
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:-owner}
      WRITE_PASSWORD: ${WRITE_PASSWORD:-write}
      READ_PASSWORD: ${READ_PASSWORD:-read}
    command: [postgres, -c, shared_buffers=512MB, -c, max_wal_size=4GB, -c, log_error_verbosity=terse]
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./logins.sql:/docker-entrypoint-initdb.d/logins.sql:ro
    healthcheck: {<<: *health, test: [CMD, pg_isready, --host, 127.0.0.1, --username, wonjang_owner, --dbname, wonjang]}

  # Neither Redis nor Kafka holds anything that the ledger cannot give again.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --maxmemory-policy, noeviction]

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0

  migrate:
    <<: *write-image
    command: [migrate]
    environment:
      WONJANG_OWNER_DATABASE_URL: postgres://wonjang_owner:${OWNER_PASSWORD:-owner}@postgres/wonjang
    depends_on:
      postgres: {condition: service_healthy}

  # Makes the keys that are missing.
  keys:
    <<: *write-image
    command: [init]
    environment: &writer
      WONJANG_DATABASE_URL: postgres://bank_write:${WRITE_PASSWORD:-write}@postgres/wonjang
      WONJANG_KEYS_DIR: /var/lib/wonjang/keys
    volumes: ["keys:/var/lib/wonjang/keys", "public-key:/var/lib/wonjang/public"] # mounting the second gives it its owner

  # Gives the read service the public key alone.
  public-key:
    <<: *hardened
    image: busybox:1.37
    user: "10001:10001"
    command: [cp, /keys/token-public.pem, /public/]
    volumes: ["keys:/keys:ro", "public-key:/public"]
    depends_on:
      keys: {condition: service_completed_successfully}

  write-service:
    <<: *write-image
    restart: unless-stopped
    stop_grace_period: 25s
    environment:
      <<: *writer
      WONJANG_CHECKPOINTS_DIR: /var/lib/wonjang/checkpoints
      WONJANG_KAFKA_BROKERS: kafka:9092
      WONJANG_REDIS_URL: redis://redis:6379
      WONJANG_LISTEN: 0.0.0.0:8080
      WONJANG_OPS_LISTEN: 0.0.0.0:8082
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:8082:8082"]
    volumes: ["keys:/var/lib/wonjang/keys", "checkpoints:/var/lib/wonjang/checkpoints"]
    healthcheck: {<<: *health, test: [CMD, write-service, probe, "http://127.0.0.1:9080/readyz"]}
    depends_on: &prepared
      migrate: {condition: service_completed_successfully}
      public-key: {condition: service_completed_successfully}

  read-service:
    <<: *hardened
    build: {context: ../.., dockerfile: deploy/containers/Dockerfile, target: read-service}
    restart: unless-stopped
    stop_grace_period: 25s
    environment:
      WONJANG_DATABASE_URL: postgres://bank_read:${READ_PASSWORD:-read}@postgres/wonjang
      WONJANG_TOKEN_PUBLIC_KEY: /var/lib/wonjang/public/token-public.pem
      WONJANG_REDIS_URL: redis://redis:6379
      WONJANG_KAFKA_BROKERS: kafka:9092
      WONJANG_LISTEN: 0.0.0.0:8081
    ports: ["127.0.0.1:8081:8081"]
    volumes: ["public-key:/var/lib/wonjang/public:ro"]
    healthcheck: {<<: *health, test: [CMD, read-service, probe, "http://127.0.0.1:9081/readyz"]}
    depends_on: *prepared

volumes:
  postgres:
  keys:
  public-key:
  checkpoints:
