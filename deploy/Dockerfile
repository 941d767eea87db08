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
# The image gets torch's CPU build, which is gigabytes smaller, unless GPU is set or the index does not answer.
ARG GPU="" TORCH_CPU_INDEX=""
COPY requirements.txt /tmp/
COPY deploy/install_torch.py /tmp/deploy/
RUN if [ -z "$GPU" ]; then PIP_NO_CACHE_DIR=1 python /tmp/deploy/install_torch.py; fi \
    && pip install --no-cache-dir --requirement /tmp/requirements.txt
COPY --from=wheel /wheels /wheels
RUN pip install --no-cache-dir --no-deps /wheels/*.whl \
    && useradd --create-home --uid 1000 sketchweb \
    && install --directory --owner sketchweb /data /backups
USER 1000
# So that `sketchweb backup monday.zip` can write.
WORKDIR /backups
ENV SKETCHWEB_DATA=/data SKETCHWEB_LOG_FORMAT=json PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["sketchweb"]
CMD ["serve", "--host", "0.0.0.0"]
