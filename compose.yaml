# Steadfact on PostgreSQL. docs/serving.md says how to start it.
services:
  steadfact:
    build: .
    restart: unless-stopped
    environment:
      STEADFACT_API_KEY: ${STEADFACT_API_KEY:?set it to a random key, as from openssl rand -hex 24}
      STEADFACT_DATABASE_URL: postgresql://steadfact@postgres/steadfact
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a random password}
    ports:
      - 127.0.0.1:8000:8000  # it speaks plain HTTP, so put a proxy with TLS between it and other machines
    volumes:
      - models:/models
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    # A write-ahead log file that is done with is removed. By default it is kept for reuse, deleted text and all.
    command: [postgres, -c, wal_recycle=off]
    environment:
      POSTGRES_USER: steadfact
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a random password}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=steadfact]
      interval: 2s
      retries: 30

volumes:
  models:
  postgres:
