# A gateway on PostgreSQL, with a small Slurm cluster to try it on. docs/install.md says how.
name: batchgate

services:
  gateway:
    build: {context: .., dockerfile: docker/Dockerfile, target: trial-gateway}
    init: true
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:-trial}
    ports: ["127.0.0.1:8000:8000"]
    networks: [cluster, store]
    volumes: ["state:/var/lib/batchgate", "slurm:/srv/slurm", "homes:/home"]
    depends_on:
      database: {condition: service_healthy}
      slurm: {condition: service_healthy}

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: batchgate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-trial}
    networks: [store]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=batchgate]
      interval: 2s
      retries: 30

  slurm:
    build: {context: .., dockerfile: docker/Dockerfile, target: trial-slurm}
    init: true
    hostname: slurm
    environment:
      SLURM_CONF: /srv/slurm/slurm.conf
    networks: [cluster]
    volumes: ["slurm:/srv/slurm", "homes:/home"]
    healthcheck:
      test: [CMD, sinfo]
      interval: 2s
      retries: 30

networks:
  cluster:
  store: {internal: true}  # Jobs cannot reach the database.

volumes:
  database:
  homes:
  slurm:
  state:
