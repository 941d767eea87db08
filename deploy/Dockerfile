# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.12-slim-bookworm AS wheel
WORKDIR /source
COPY . .
RUN pip wheel --no-deps --wheel-dir /wheels .

FROM python:3.12-slim-bookworm
# For `sketchweb backup` and `restore`. Its version must not be below the server's in compose.yaml.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-15 \
    && rm -rf /var/lib/apt/lists/*
# An index with one build of torch, such as the CPU's, which is gigabytes smaller. Empty means pip's own choice.
ARG TORCH_INDEX=""
COPY requirements.txt /tmp/
RUN pip install --no-cache-dir ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} "$(grep '^torch==' /tmp/requirements.txt)" \
    && pip install --no-cache-dir --requirement /tmp/requirements.txt
COPY --from=wheel /wheels /wheels
RUN pip install --no-cache-dir --no-deps /wheels/*.whl \
    && useradd --create-home --uid 1000 sketchweb \
    && install --directory --owner sketchweb /data
USER 1000
ENV SKETCHWEB_DATA=/data SKETCHWEB_LOG_FORMAT=json PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["sketchweb"]
CMD ["serve", "--host", "0.0.0.0"]
