# Copy env.example to .env, fill it in, and run: docker compose up --build --detach
name: sketchweb

x-app: &app
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      TORCH_CPU_INDEX: ${TORCH_CPU_INDEX:-}
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgresql://sketchweb:${POSTGRES_PASSWORD:?Set it in .env}@postgres/sketchweb
    REDIS_URL: redis://redis:6379/0
    SKETCHWEB_URL: https://${DOMAIN:?Set it in .env}
    SKETCHWEB_SECRET_KEY: ${SECRET_KEY:?Set it in .env}
    SKETCHWEB_METRICS_TOKEN: ${METRICS_TOKEN:-}
    # No port of a web process is published, so only the proxy can reach one.
    SKETCHWEB_PROXIES: "*"
  # Any other setting, such as SKETCHWEB_HOSTS, goes into .env under its own name.
  env_file: .env
  volumes:
    - backups:/backups
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [web]

  web:
    <<: *app
    deploy:
      replicas: 2

  # Strokes have a worker to themselves, so that no diagram is ever ahead of one.
  strokes:
    <<: *app
    command: [worker, --queues, strokes]

  diagrams:
    <<: *app
    command: [worker, --queues, diagrams]
    deploy:
      replicas: 2

  training:
    <<: *app
    command: [worker, --queues, training]

  # docker compose --profile gpu up --build --detach --scale training=0
  training-gpu:
    <<: *app
    profiles: [gpu]
    command: [worker, --queues, training]
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        GPU: "1"
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: sketchweb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sketchweb]
      interval: 5s
      retries: 12

  # It holds nothing that must survive a restart.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  backups:
  certificates:
  database:
