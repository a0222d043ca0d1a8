# Needs POSTGRES_PASSWORD, HUMANINV_SECRET_KEY and HUMANINV_PUBLIC_URL: see docs/deployment.md.
name: humaninv

x-humaninv: &humaninv
  image: humaninv
  pull_policy: never
  restart: unless-stopped
  init: true
  # A worker takes up to 15 seconds to finish the document in hand.
  stop_grace_period: 20s
  cap_drop: [ALL]
  environment:
    HUMANINV_DATABASE_URL: postgresql://humaninv:${POSTGRES_PASSWORD:?}@postgres/humaninv
    HUMANINV_BROKER_URL: redis://redis/0
    HUMANINV_SECRET_KEY: ${HUMANINV_SECRET_KEY:?}
    HUMANINV_PUBLIC_URL: ${HUMANINV_PUBLIC_URL:?}
    HUMANINV_METRICS_TOKEN: ${HUMANINV_METRICS_TOKEN:-}
  depends_on:
    migrate: {condition: service_completed_successfully}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: humaninv
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, humaninv]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only wake-up calls, which the sweeper sends again.
    command: [redis-server, --save, ""]

  migrate:
    <<: *humaninv
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *humaninv
    command: [web, --host, 0.0.0.0]
    # For the TLS proxy on this host.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 15s

  worker:
    <<: *humaninv
    command: [worker]

  # Each worker sweeps too. This one keeps fetching from the LMS while no worker runs.
  sweeper:
    <<: *humaninv
    command: [worker, --extractors, "0", --scorers, "0"]

volumes:
  database:
