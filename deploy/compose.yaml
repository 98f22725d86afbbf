# One machine: two replicas of each service behind Caddy, one NATS node and Redis. README.md says how to start it.
name: inktable

x-hardened: &hardened
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-settings: &settings
  INKTABLE_HOST: 0.0.0.0
  INKTABLE_METRICS_PORT: "9090"
  INKTABLE_PUBLIC_URL: ${SITE:+https://${SITE}}
  INKTABLE_SIGNING_KEY: ${INKTABLE_SIGNING_KEY:?run deploy/make-secrets.sh, and pass --env-file deploy/secrets/compose.env}
  INKTABLE_OTHER_SIGNING_KEYS: ${INKTABLE_OTHER_SIGNING_KEYS:-}
  INKTABLE_NATS_URL: nats://inktable:${NATS_PASSWORD:?}@nats:4222
  INKTABLE_NATS_MAX_STORE: &max-store ${NATS_MAX_STORE:-10GB}
  INKTABLE_BLOCKLIST: /etc/blocklist/blocklist.txt
  INKTABLE_RATED_GAMES: ${RATED_GAMES:-seated}

x-redis: &redis
  INKTABLE_REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0

x-service: &service
  <<: *hardened
  image: inktable
  pull_policy: never
  deploy: {replicas: 2}
  # The folder is mounted, because a mounted file would not follow an editor that replaces it.
  volumes: ["./base/blocklist:/etc/blocklist:ro"]
  tmpfs: [/tmp]
  stop_grace_period: 30s
  depends_on:
    nats: {condition: service_healthy}
    redis: {condition: service_started}
  healthcheck:
    test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8080); c.request('GET', '/readyz'); assert c.getresponse().status == 200"]
    interval: 15s
    timeout: 5s
    start_period: 60s

services:
  gateway:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile}
    pull_policy: build
    command: [inktable, service, gateway]
    environment:
      <<: *settings
      INKTABLE_TRUSTED_PROXIES: &network 172.29.86.0/24
      INKTABLE_LOBBY_ADDRESS: lobby:50051
      INKTABLE_RULES_ADDRESS: rules:50051
      INKTABLE_SCORING_ADDRESS: scoring:50051
      INKTABLE_TOURNAMENT_ADDRESS: tournament:50051
      INKTABLE_EMBED_ORIGINS: ${INKTABLE_EMBED_ORIGINS:-}
      INKTABLE_BRAND_NAME: ${INKTABLE_BRAND_NAME:-}
      INKTABLE_BRAND_LOGO: ${INKTABLE_BRAND_LOGO:-}
      INKTABLE_BRAND_BACKGROUND: ${INKTABLE_BRAND_BACKGROUND:-}
      INKTABLE_BRAND_ACCENT: ${INKTABLE_BRAND_ACCENT:-}
      INKTABLE_RETURN_URL: ${INKTABLE_RETURN_URL:-}
      INKTABLE_OIDC_ISSUER: ${INKTABLE_OIDC_ISSUER:-}
      INKTABLE_OIDC_AUDIENCE: ${INKTABLE_OIDC_AUDIENCE:-}
      INKTABLE_OIDC_JWKS_URL: ${INKTABLE_OIDC_JWKS_URL:-}
      INKTABLE_OIDC_NAME_CLAIMS: ${INKTABLE_OIDC_NAME_CLAIMS:-}
      INKTABLE_OIDC_REFERENCE_CLAIM: ${INKTABLE_OIDC_REFERENCE_CLAIM:-}
      INKTABLE_OIDC_BARE_USER_IDS: ${INKTABLE_OIDC_BARE_USER_IDS:-}
      INKTABLE_OIDC_TOKEN_LIFETIME_S: ${INKTABLE_OIDC_TOKEN_LIFETIME_S:-}
      INKTABLE_OIDC_PERMISSIONS: ${INKTABLE_OIDC_PERMISSIONS:-}
  lobby:
    <<: *service
    command: [inktable, service, lobby]
    environment: {<<: [*settings, *redis]}
  rules:
    <<: *service
    command: [inktable, service, rules]
    environment: {<<: [*settings, *redis]}
  timer:
    <<: *service
    command: [inktable, service, timer]
    environment: *settings
  scoring:
    <<: *service
    command: [inktable, service, scoring]
    environment: {<<: [*settings, *redis]}
  tournament:
    <<: *service
    command: [inktable, service, tournament]
    environment:
      <<: [*settings, *redis]
      INKTABLE_LOBBY_ADDRESS: lobby:50051
      INKTABLE_RULES_ADDRESS: rules:50051
  bots:
    <<: *service
    command: [inktable, service, bots]
    environment:
      <<: *settings
      INKTABLE_GATEWAY_ADDRESS: gateway:50051

  nats:
    <<: *hardened
    image: nats:2.15-alpine
    command: [nats-server, --config, /etc/nats/nats.conf]
    environment:
      NATS_PASSWORD: ${NATS_PASSWORD:?}
      NATS_MAX_STORE: *max-store
    volumes: ["./base/nats.conf:/etc/nats/nats.conf:ro", "log:/data"]
    stop_signal: SIGUSR2
    stop_grace_period: 60s
    healthcheck:
      # After a write has failed on a full disk, only a restart revives the stream. Docker restarts only a container
      # that has stopped, so this check stops a NATS that has started and has a failed stream.
      test:
        - CMD-SHELL
        - >-
          wget -q -O /dev/null 'http://127.0.0.1:8222/healthz?js-server-only=true' || exit 1;
          wget -q -O /dev/null http://127.0.0.1:8222/healthz || { kill 1; exit 1; }
      interval: 5s
      start_period: 10m
  redis:
    <<: *hardened
    image: redis:8-alpine
    user: "999:999"
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?}", --save, "", --maxmemory, 768mb, --maxmemory-policy, volatile-lru]
  proxy:
    <<: *hardened
    image: caddy:2-alpine
    cap_add: [NET_BIND_SERVICE]
    environment:
      SITE: ${SITE:-:80}
    ports: ["80:80", "443:443"]
    volumes: ["./compose/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    tmpfs: [/config]
    depends_on: [gateway]

  prometheus:
    <<: *hardened
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./monitoring:/etc/prometheus:ro", "metrics:/prometheus"]
  grafana:
    <<: *hardened
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?}
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./compose/grafana-datasources.yaml:/etc/grafana/provisioning/datasources/inktable.yaml:ro
      - ./compose/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/inktable.yaml:ro
      - ./monitoring/dashboard.json:/etc/dashboards/inktable.json:ro
      - grafana:/var/lib/grafana
    tmpfs: [/tmp]

networks:
  default:
    ipam: {config: [{subnet: *network}]}

volumes:
  log:
  certificates:
  metrics:
  grafana:
