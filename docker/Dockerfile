# From the repository's root: docker build -f docker/Dockerfile -t longline .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -tags=nomsgpack -ldflags='-s -w' -o out/longline ./cmd/longline && mkdir out/state && go run ./cmd/notices >out/NOTICES.txt

FROM scratch
COPY --from=build /src/out/longline /src/out/NOTICES.txt /
COPY --from=build --chown=65532:65532 /src/out/state /state
USER 65532:65532
# Beyond loopback the server needs LONGLINE_TOKEN, or LONGLINE_ALLOW_ANONYMOUS=true.
ENV LONGLINE_ADDR=0.0.0.0:8642 LONGLINE_STATE_DIR=/state
VOLUME /state
EXPOSE 8642
HEALTHCHECK --interval=15s --timeout=5s CMD ["/longline", "health"]
ENTRYPOINT ["/longline"]
CMD ["serve"]
