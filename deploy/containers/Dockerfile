# Both services' images. From the top of the repository:
#   docker build -f deploy/containers/Dockerfile --target write-service -t wonjang/write-service .
#   docker build -f deploy/containers/Dockerfile --target read-service -t wonjang/read-service .

FROM golang:1.26 AS build
ARG VERSION=dev
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    make install PREFIX=/out VERSION=$VERSION

# Alpine, for its certificate authorities and for the wget that a health check needs.
FROM alpine:3.22 AS base
# A new volume takes its owner from the folder that it is mounted on.
RUN install -d -o 10001 -g 10001 -m 700 /var/lib/wonjang/keys /var/lib/wonjang/public /var/lib/wonjang/checkpoints
USER 10001:10001

# The listeners are on loopback here too, until a deployment says otherwise.
FROM base AS read-service
COPY --from=build /out/bin/read-service /usr/local/bin/
EXPOSE 8081 9081
ENTRYPOINT ["read-service"]
CMD ["serve"]

FROM base AS write-service
COPY --from=build /out/bin/write-service /usr/local/bin/
EXPOSE 8080 8082 8083 9080
ENTRYPOINT ["write-service"]
CMD ["serve"]
