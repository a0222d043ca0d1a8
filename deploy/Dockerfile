# From the repository's root: docker build -f deploy/Dockerfile -t humaninv .
FROM python:3.11-slim-bookworm

RUN --mount=target=/source pip install --no-cache-dir /source \
    && useradd --system --uid 10001 --create-home humaninv \
    && install -d -m 700 -o humaninv /data

USER humaninv
ENV HUMANINV_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["humaninv"]
CMD ["serve", "--host", "0.0.0.0"]
