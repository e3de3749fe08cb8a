ARG GO_IMAGE=golang:1.26-bookworm
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG COMMIT
RUN make build COMMIT="${COMMIT}"

# Debian's yt-dlp is too old for YouTube. The deno extra brings the JavaScript runtime that it needs.
FROM ${BASE_IMAGE} AS yt-dlp
RUN apt-get update \
 && apt-get install -y --no-install-recommends python3-venv ca-certificates
ARG YT_DLP=">=2026.8.19"
RUN python3 -m venv /opt/yt-dlp \
 && /opt/yt-dlp/bin/pip install --no-cache-dir "yt-dlp[default,deno]${YT_DLP}"

FROM ${BASE_IMAGE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends ffmpeg python3 ca-certificates \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 benchcut \
 && install -d -o benchcut -g benchcut /data
COPY --from=yt-dlp /opt/yt-dlp /opt/yt-dlp
RUN ln -s /opt/yt-dlp/bin/yt-dlp /opt/yt-dlp/bin/deno /usr/local/bin/
COPY --from=build /src/bin/benchcut /usr/local/bin/benchcut
USER benchcut
ENV BENCHCUT_CACHE=/data/.benchcut-cache
WORKDIR /data
ENTRYPOINT ["benchcut"]
CMD ["--help"]
