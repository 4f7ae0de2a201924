# From the repository's root: docker build -t hellapagos .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=dev
RUN GOARCH=$TARGETARCH make rootfs VERSION=$VERSION ROOTFS=/rootfs

# The NATS of deploy/compose, which checks its files before it starts.
FROM nats:2.15.4-alpine AS nats
COPY --from=build /rootfs/usr/local/bin/hellapagos /usr/local/bin/

FROM scratch
COPY --from=build /rootfs/usr /usr
COPY --from=build /rootfs/etc /etc
COPY --from=build --chown=65532:65532 /rootfs/state /
USER 65532:65532
ENV PATH=/usr/local/bin
EXPOSE 8080 9090
ENTRYPOINT ["/usr/local/bin/hellapagos"]
CMD ["serve", "--data=/data", "--listen=0.0.0.0:8080"]
