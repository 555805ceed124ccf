# From the project's root: docker build -f docker/Dockerfile -t batchgate .
# Debian's own packages follow its release, which is pinned.
# hadolint global ignore=DL3008

FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/batchgate && /opt/batchgate/bin/pip install --no-cache-dir --no-deps -r requirements.lock .

FROM debian:12-slim AS base
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates postgresql-client python3 slurm-client sudo \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 900 --home-dir /var/lib/batchgate --shell /usr/sbin/nologin batchgate \
    && install -d -o batchgate -m 700 /var/lib/batchgate \
    && groupadd --gid 901 batchgate-users
COPY docker/batchgate.sudoers /etc/sudoers.d/batchgate
RUN chmod 440 /etc/sudoers.d/batchgate
COPY --from=build /opt/batchgate /opt/batchgate
ENV BATCHGATE_HOME=/var/lib/batchgate PATH=/opt/batchgate/bin:$PATH
EXPOSE 8000
ENTRYPOINT ["batchgate"]
CMD ["serve", "--host", "0.0.0.0"]

# The next three are for compose.yaml. They share two users, whose uids must agree.
FROM base AS trial
RUN useradd --create-home --uid 1001 --groups batchgate-users alice \
    && useradd --create-home --uid 1002 --groups batchgate-users bob

FROM trial AS trial-slurm
RUN apt-get update && apt-get install -y --no-install-recommends munge slurmctld slurmd && rm -rf /var/lib/apt/lists/*
COPY docker/trial-slurm /usr/local/bin/trial-slurm
ENTRYPOINT ["trial-slurm"]
CMD []

FROM trial AS trial-gateway
COPY --chown=batchgate docker/trial.toml /var/lib/batchgate/batchgate.toml
USER 900

FROM base AS gateway
USER 900
VOLUME /var/lib/batchgate
