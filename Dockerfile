FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w -X github.com/nodegate/nodegate/internal/cli.releaseVersion=$VERSION" -o /nodegate .

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /nodegate /nodegate
USER 65532:65532
ENTRYPOINT ["/nodegate"]
