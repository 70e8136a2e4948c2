# Both services' images. `make images` builds them with buildah, which needs no engine and no
# other image: it gives the stage "build" as a folder. With Docker, from the top of the repository:
#   docker build -f deploy/containers/Dockerfile --target write-service -t wonjang/write-service .
#   docker build -f deploy/containers/Dockerfile --target read-service -t wonjang/read-service .

FROM golang:1.26 AS build
ARG VERSION=dev
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    make image-files IMAGE_FILES=/out VERSION=$VERSION

# There is no shell, and no other program.
FROM scratch AS base
COPY --from=build /out/base/ /
# A new volume takes its owner from the folder that it is mounted on.
COPY --from=build --chown=10001:10001 /out/volumes/ /var/lib/wonjang/
ENV PATH=/usr/local/bin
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
