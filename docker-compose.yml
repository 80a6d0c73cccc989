# The demo on the full set of services: `docker compose up`, then open http://localhost:3000.
# Mail that it sends lands in the inbox at http://localhost:8025.
#
# The demo's passwords are public and the services have no TLS, so only the two web ports are
# published, and only on loopback.
name: almanac

x-settings: &settings
  HOST: 0.0.0.0
  PORT: '3000'
  PUBLIC_URL: http://localhost:3000
  # Inside a container the server must listen beyond loopback to be reached at all.
  DEMO_EXPOSED: '1'
  SECRET_KEY: ${SECRET_KEY:-the-demo-key-is-public-and-protects-nothing}
  EXPORT_DIR: /exports
  AUTO_CLEANUP: '1'
  TIME_ZONE: ${TIME_ZONE:-UTC}
  EVENTSTORE_URL: esdb://eventstore:2113?tls=false
  MONGODB_URL: mongodb://mongodb:27017/almanac
  KAFKA_BROKERS: kafka:9092
  WAREHOUSE_URL: postgres://almanac:almanac@postgres:5432/warehouse
  SMTP_URL: smtp://mailpit:1025

x-role: &role
  build: .
  environment: *settings
  # The api role tests a folder destination, and the mailer writes to it.
  volumes: ['exports:/exports']
  init: true
  restart: unless-stopped
  # Time to finish the work in hand.
  stop_grace_period: 60s
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  depends_on:
    eventstore: { condition: service_healthy }
    mongodb: { condition: service_healthy }
    kafka: { condition: service_healthy }
    postgres: { condition: service_healthy }
    mailpit: { condition: service_healthy }

x-check: &check
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 60s

services:
  api:
    <<: *role
    command: [start, --demo, --only, api]
    ports: ['127.0.0.1:3000:3000']

  projections:
    <<: *role
    command: [start, --demo, --only, projections]

  mailer:
    <<: *role
    command: [start, --demo, --only, mailer]

  eventstore:
    image: eventstore/eventstore:24.10.14
    # This image is built for x86 alone.
    platform: linux/amd64
    restart: unless-stopped
    environment:
      EVENTSTORE_CLUSTER_SIZE: '1'
      EVENTSTORE_INSECURE: 'true'
      EVENTSTORE_TELEMETRY_OPTOUT: 'true'
    volumes: ['eventstore:/var/lib/eventstore']
    healthcheck:
      <<: *check
      test: [CMD, curl, --fail, --silent, 'http://localhost:2113/health/live']

  mongodb:
    image: mongo:8.0.20
    restart: unless-stopped
    command: [--quiet]
    environment:
      # The image sets this to 0, with which MongoDB 8 crashes or refuses to start on Linux 6.19+.
      GLIBC_TUNABLES: glibc.pthread.rseq=1
    volumes: ['mongodb:/data/db']
    healthcheck:
      <<: *check
      test: [CMD, mongosh, --quiet, --eval, 'db.runCommand({ ping: 1 })']

  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: '1'
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: '1'
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: '1'
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: '1'
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: '0'
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ['kafka:/var/lib/kafka/data']
    healthcheck:
      <<: *check
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, 'kafka:9092']

  postgres:
    image: postgres:17.6
    restart: unless-stopped
    environment:
      POSTGRES_USER: almanac
      POSTGRES_PASSWORD: almanac
      POSTGRES_DB: warehouse
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      <<: *check
      # Over TCP, because the server that sets up a new volume answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=almanac, --dbname=warehouse]

  mailpit:
    image: axllent/mailpit:v1.27.10
    restart: unless-stopped
    environment:
      MP_DATABASE: /data/mail.db
      MP_DISABLE_VERSION_CHECK: 'true'
    ports: ['127.0.0.1:8025:8025']
    volumes: ['mailpit:/data']
    healthcheck:
      <<: *check
      test: [CMD, /mailpit, readyz]

volumes:
  exports:
  eventstore:
  mongodb:
  kafka:
  postgres:
  mailpit:
